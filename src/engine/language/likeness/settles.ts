import { TO_DO } from "../../../api/insights";
import { anyOf } from "../../shell/any-of";
import { ASKS } from "../../text/sentences";
import { MAYBE } from "../cues";
import { fillOneFrame } from "./paraphrase";
import { TO_DO_MARK } from "../open-items";
import type { Claim } from "../claims/claim";
import { SETTING_FAMILY, termOf } from "../claims/lexicon";
import { quantitiesClash } from "../claims/quantities";
import { areOpposed, readClaim, termsOnlyIn, type Reading } from "../claims/reading";
import { TermIndex } from "../claims/term-index";

const UNKNOWN = anyOf(/\b(?:whether|unclear|unsure|not sure|unknown)\b|是否|不确定|不清楚/i, ASKS);
const OPEN_POINT = anyOf(UNKNOWN, /\b(?:why|uncertain|check if)\b|为什么/);
const WHY = /\bwhy\b|\bwhat (?:is )?caus|\b(?:cause|reason)\b|为什么|为何|原因/i;
const HOW_MUCH = /\bhow (?:many|much|long|often|big|large)\b|多少|多久|多大/i;
const WHICH = /\b(?:what|which|who|where|when|how)\b|什么|哪|谁|如何|怎么/i;
const ENQUIRY = new RegExp(
  String.raw`^(?:${TO_DO_MARK})?(?:(?:check|verify|confirm|investigate|find out|figure out|decide|measure)\b|确认|验证|调查|排查)`,
  "i",
);
const UNSETTLED = anyOf(
  UNKNOWN,
  MAYBE,
  new RegExp(TO_DO),
  /\b(?:will|going to|plan(?:s|ned)? to|(?:not|n['’]t) (?:\w+ ){0,4}yet|yet to|still|probably|should|decided to|agreed to)\b/,
  /\b(?:tried|trying|started|working on|failed to|could ?n[o'’]t|unable to|postponed|blocked)\b|尚未|还没|仍|待|应该|决定|计划|将要|正在|尝试/,
);
const WANTED = /\b(?:must|needs? to|ha(?:s|ve) to)\b|需要|建议/i;
const WRITES = new RegExp(String.raw`(?<=^(?:${TO_DO_MARK})?|\b(?:to|I|we) )(?:write|wrote)\b`, "i");
const DONE = /\b(?:\w{2,}ed|done|wrote|written|built|made|ran|sent|now|rewrote|set up|split|took)\b|已|完成|了/i;
/** These frame a question or a task, and its answer need not repeat them. */
const FRAMING = new Set(
  "todo unclear unsure sure unknown uncertain whether know yet next step need check investigate find figure measure long often 确定 清楚 调查 排查 待办 下一步 后续 建议"
    .split(" ")
    .map(termOf),
);

/** For each open question or action item that is settled, the positions in `later` of the statements that settle it. */
export function findSettled(open: Claim[], later: Claim[]): Map<number, number[]> {
  const settled = new Map<number, number[]>();
  if (open.length === 0) return settled;
  const statements = later.map(({ text }) => readTask(text));
  const index = new TermIndex(statements.map(({ text, terms }) => (UNSETTLED.test(text) ? [] : terms)));
  open.forEach(({ text }, at) => {
    const item = readTask(text);
    const subject = new Set(termsOnlyIn(item.main, FRAMING));
    const settling = subject.size < 2 ? [] : index.candidates(subject).filter((candidate) => settles(statements[candidate], item, subject));
    if (settling.length > 0)
      settled.set(
        at,
        settling.sort((one, other) => one - other),
      );
  });
  return settled;
}

function settles(statement: Reading, item: Reading, subject: Set<string>): boolean {
  const missing = termsOnlyIn(subject, statement.terms);
  if (missing.length > subject.size / 4 || missing.some((term) => item.names.has(term)) || statement.text === item.text) return false;
  // A missing word with another in its place is another subject: the template cache, not the session cache.
  if (missing.some((term) => SETTING_FAMILY.has(term)) || (missing.length > 0 && fillOneFrame({ ...item, terms: subject }, statement)))
    return false;
  if (!OPEN_POINT.test(item.text) && !ENQUIRY.test(item.text)) return reportsDone(statement, item, missing);
  const news = termsOnlyIn(statement.terms, item.terms).length;
  if (WHY.test(item.text)) return statement.givesCause && news > 0;
  if (HOW_MUCH.test(item.text)) return statement.quantities.length > 0;
  return !WHICH.test(item.text) || news + statement.quantities.length > 0;
}

function reportsDone(statement: Reading, task: Reading, missing: string[]): boolean {
  // The task's own verb must be there: a test that failed again is not a test fixed.
  const [deed] = termsOnlyIn(task.main, FRAMING);
  if (missing.includes(deed) || !DONE.test(statement.text) || WANTED.test(statement.text)) return false;
  return !areOpposed(task, statement) && !quantitiesClash(task.quantities, statement.quantities);
}

/** One who is to write a test reports having added it. */
function readTask(text: string): Reading {
  return readClaim({ text: text.replace(WRITES, "add") });
}
