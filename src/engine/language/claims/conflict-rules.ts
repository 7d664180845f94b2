import { anyOf } from "../../shell/any-of";
import { ASKS } from "../../text/sentences";
import { EXAMPLE, SUPPOSED, USES } from "../cues";
import { nearness, type Closeness } from "./claim";
import { RIVAL_FAMILY, SETTING_FAMILY } from "./lexicon";
import { quantitiesClash } from "./quantities";
import { areOpposed, termsOnlyIn, type Reading } from "./reading";

export type ConflictReason = "number" | "name" | "negation";

/** True of one moment only, so a later report that differs is news. */
const REPORT =
  /\b(?:took|ran|passed|failed|fixed|processed|found|finished|completed?|done|added|removed|deleted|wrote|spent|merged|closed|reviewed|measured|reached|scored|got|saw|was|were|so far|remain(?:s|ing)?|left|progress|coverage is|accuracy|score|usage is|count is|total|today|yesterday|tonight|this (?:week|morning|run|time)|last (?:week|night|run)|there (?:is|are)|0 +(?:out )?of +0|0 +(?:\w+ ){0,2}(?:pass|fail)\w*)\b|完成|进度|覆盖率|准确率|耗时|用了|花了|处理了|修复了|通过了?|今天|今日|昨天|本周|本次|剩|累计|共|新增/i;
const HEDGED = anyOf(SUPPOSED, EXAMPLE, ASKS, /\b(?:also|too(?=\W*$)|either|option)\b|也|还/);
const ARTICLE = String.raw`(?: (?:now|still|always|only|the|an?))*\s*$`;
const CHOSEN = new RegExp(
  String.raw`(?:\b(?:${USES}|(?:mov|switch|migrat|chang|renam|standardi[sz])\w+(?: \S+){0,3} +(?:to|on))|用|选择|换成|改[成为]|[移换]到)${ARTICLE}`,
  "i",
);
const ASSIGNED = new RegExp(
  String.raw`(?:\b(?:is|be|called|named|set to|defaults? to|(?:stored|kept|saved|hosted|written|lives?|located|owned|maintained) (?:in|on|at|by|under))|^[^=+]{3,40}=|是|为|叫|[放存]在)${ARTICLE}`,
  "i",
);
const MEANS = new RegExp(String.raw`(?:\b(?:with|by|via|in|on|to|are|every)|每|在)${ARTICLE}`, "i");
const SEVERAL = /\b(?:supports?|works?|compatible|tested|fails?|available|installed)\b|支持|兼容/i;
/** "Node 18 is supported": the number is part of the subject. */
const NUMBERED_SUBJECT = /^(?:the )?\S+ +0 +(?:\S+ )?(?:is|are|has|have|does|was)\b/i;
/** A setting has words that lead up to its amount. */
const LEADS_TO_AMOUNT =
  /(?:\b(?:is|are|be|to|at|of|in|on|for|every|after|within|under|over|than|only|least|port|version|max\w*|min\w*|limit|timeout|size|needs?|requires?|allows?|holds?|keeps?|lasts?|gets?|waits?|accepts?|retr\w+(?: \w+){0,2}|(?:us(?:e|es|ing)|needs?|requires?|targets?|runs?|on|to|is|with)(?: \S+)?)|[是为到成用]|需要|保留|限制|超时|最多|最少|至少|上限|端口|重试|每|默认)[ :=]+0|^[^\d:=]{3,40}[:=] *0 *\.?$/i;
/** Fragments such as "27 unit tests" and "Errors: no warnings" have no subject of their own. */
const TALLY = /^\P{L}*0|: no |\b0 +(?:\w+ )?(?:tests?|files?|lines?|commits?|errors?|warnings?)\b|0 *(?:新|单测|测试|文件|行)/iu;
/** Checks go red and green all day. */
const OUTCOME =
  /\b(?:tests?|suite|build|ci|lint\w*|checks?|pipeline)\b.*\b(?:pass|fail|succeed|broke)|\byet\b|(?:测试|构建|编译).*(?:通过|失败|成功)|尚未|还没/i;
const COMMIT_HASH = /^(?=.*\d)[\da-f]{7,}$/;

/** Why two statements cannot both hold, if the words show it. */
export function conflictBetween(one: Reading, other: Reading, closeness?: Closeness): ConflictReason | undefined {
  const [onlyOne, onlyOther] = [termsOnlyIn(one.main, other.terms), termsOnlyIn(other.main, one.terms)];
  if (onlyOne.length + onlyOther.length > 4) return undefined;
  const shared = one.main.size - onlyOne.length;
  const clash = quantitiesClash(one.quantities, other.quantities);
  let reason: ConflictReason | undefined;
  if (areOpposed(one, other)) {
    if (!clash && (denies(one, other, closeness) || denies(other, one, closeness))) reason = "negation";
  } else if (one.negated && other.negated) {
    // Two things can both be unused, and two amounts both wrong.
    return undefined;
  } else if (clash) {
    if (onlyOne.length + onlyOther.length === 0 && shared >= 1 && [one, other].every(statesASetting)) reason = "number";
  } else if (namesCompete(one, onlyOne, other, onlyOther, shared)) reason = "name";
  return reason && !HEDGED.test(one.plain) && !HEDGED.test(other.plain) ? reason : undefined;
}

/** A denial also contradicts a statement that says a little more than it does, but not one that says less. */
function denies(denial: Reading, statement: Reading, closeness?: Closeness): boolean {
  const core = ({ denied, main, terms }: Reading): Set<string> => (denied === undefined || main.has(denied) ? main : terms);
  if (termsOnlyIn(core(denial), statement.terms).length > 0 || (statement.denied !== undefined && !denial.terms.has(statement.denied)))
    return false;
  const { size } = core(denial);
  const more = termsOnlyIn(core(statement), denial.terms);
  const spare = !denial.negated || size < 3 ? 0 : nearness(denial, statement, closeness) >= 0 ? 2 : 1;
  if (more.length > spare || more.some((term) => SETTING_FAMILY.has(term) || statement.poles.has(term))) return false;
  const lasting = [denial, statement].every(({ plain }) => !OUTCOME.test(plain) && !TALLY.test(plain));
  return lasting && (size >= 2 || denial.names.size > 0) && denial.dates.join() === statement.dates.join();
}

function statesASetting({ plain, quantities }: Reading): boolean {
  return (
    quantities.length <= 2 && LEADS_TO_AMOUNT.test(plain) && !TALLY.test(plain) && !REPORT.test(plain) && !NUMBERED_SUBJECT.test(plain)
  );
}

function namesCompete(one: Reading, onlyOne: string[], other: Reading, onlyOther: string[], shared: number): boolean {
  const [names, otherNames] = [onlyOne.filter((term) => one.names.has(term)), onlyOther.filter((term) => other.names.has(term))];
  if (names.length !== 1 || otherNames.length !== 1) return false;
  const [name, otherName] = [names[0], otherNames[0]];
  const leads = [one.names.get(name) ?? "", other.names.get(otherName) ?? ""];
  const follow = (...patterns: RegExp[]): boolean => leads.every((lead) => patterns.some((pattern) => pattern.test(lead)));
  const [rest, otherRest] = [onlyOne.filter((term) => term !== name), onlyOther.filter((term) => term !== otherName)];
  const rivals =
    (RIVAL_FAMILY.has(name) && RIVAL_FAMILY.get(name) === RIVAL_FAMILY.get(otherName)) ||
    one.rejected.has(otherName) ||
    other.rejected.has(name);
  if (rest.length + otherRest.length > 0) {
    // "We moved to pnpm" replaces npm for whatever it was used.
    const sweeping =
      shared === 0 &&
      (rest.length === 0 || otherRest.length === 0) &&
      leads.every((lead) => /^(?:we|the team|this project|我们)/i.test(lead));
    return rivals && sweeping && follow(CHOSEN) && ![...rest, ...otherRest].some((term) => SETTING_FAMILY.has(term));
  }
  if (SEVERAL.test(one.plain) || SETTING_FAMILY.has(name)) return false;
  if (rivals) return shared === 0 ? follow(CHOSEN) : follow(CHOSEN, ASSIGNED, MEANS);
  if (COMMIT_HASH.test(name) || one.terms.size > 8 || /[+,、]/.test(one.plain) || REPORT.test(one.plain) || REPORT.test(other.plain))
    return false;
  return (
    (shared >= 2 && follow(ASSIGNED)) ||
    (shared >= 1 && follow(CHOSEN, MEANS) && leads.some((lead) => /(?<!\bcan )\bnow\b/i.test(lead))) ||
    (shared >= 1 && follow(CHOSEN) && [one, other].every(({ plain }) => /^we\b.* (?:for|as) /i.test(plain)))
  );
}
