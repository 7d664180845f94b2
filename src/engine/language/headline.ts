import { firstChars } from "../../platform/strings";
import { withoutFullStop } from "../text/sentences";
import { readClaim } from "./claims/reading";
import { wordsIn } from "./claims/words";
import { withoutCourtesy, withoutOpener } from "./courtesy";
import { markdownSentencesOf, type Sentence } from "./markdown-sentences";
import { HOST_NOTICE, withoutForeignText, withoutHostText } from "./own-words";

const MOST_WORDS = 30;
const MOST_CHARACTERS = 300;
/** A sentence shorter than this takes the next along. */
const TERSE = 8;
const ASIDE =
  /\blet me (?:know|summari)|^would you like|^(?:now |first,? )?(?:let me|I['’]ll|here(?:['’]s| is| are) (?:a |the |what))\b|^(?:now I (?:have|see)|I see\W*$)|^<.*>$|^(?:[$❯] |\[\d)|^(?:让我|我来|我先)/i;
const OPENS_A_LIST = /(?: including)?[:：]\\?$/;
const REFERS_BACK = /\b(?:it|those|these|them)\b|\b(?:this|that)\W*$/i;
export const REQUEST = /\b(?:please|can you|could you|would you|we should|I (?:want|need|would like)|I['’]d like)\b|请|帮我/i;

/** A document alone, or after one line that hands it over. */
const TITLE = /^(?:[^\n]{1,200}[:：]\s*\n)?\s*#{1,3} +((?:(?:\w+ )?plan ?[:：—–-] *|[计計][划劃畫][:：] *)?([^\n]+))/i;
const SECTION = /^(?:context|summary|overview|background|goal|problem|plan|(?:your )?task)\W*$/i;

/** The plan that a message is. `title` is its `heading` without a label such as "Plan:", unless that only names a section. */
export function planIn(message: string): { heading: string; title?: string; body: string } | undefined {
  const [lead, heading, title] = TITLE.exec(message) ?? [];
  if (!lead) return undefined;
  return { heading, title: SECTION.test(title) ? undefined : title.replaceAll("**", "").trim(), body: message.slice(lead.length) };
}

/** What a person's message asks for. A pasted plan goes by its title. */
export function requestIn(message: string): string | undefined {
  const text = withoutForeignText(withoutHostText(message)).trim();
  const plan = planIn(text);
  if (!plan) return headlineOf(text.replace(/^[^\n]{0,60}\b(?:following|this) plan:\s*\n/i, ""));
  return plan.title === undefined ? headlineOf(plan.body) : shorten(plan.title);
}

/** One line for what a request wants or a final reply reports. A message that only agrees or thanks has none. */
export function headlineOf(text: string): string | undefined {
  // A message that opens with a tag is a tool's, not a person's.
  if (/^\s*<[\w-]+>/.test(text)) return undefined;
  const sentences = markdownSentencesOf(text.slice(0, 5000));
  const telling = sentences.map((sentence) => sentence.text).filter(saysSomething);
  if (telling.length === 0) return undefined;
  const request = Math.max(
    0,
    telling.slice(0, 3).findIndex((said) => REQUEST.test(said)),
  );
  if (request > 0 && REFERS_BACK.test(telling[request])) return shorten(`${withoutOpener(telling[request - 1])} ${telling[request]}`);
  const first = withoutOpener(telling[request]);
  const both = [first, ...telling.slice(request + 1, request + 2)].join(" ");
  const joins = wordsIn(first).length < TERSE && /[.?!。？！]$/.test(first);
  const line = joins ? both : first;
  const list = listAfter(telling[joins ? request + 1 : request] ?? "", sentences);
  return shorten(list ? `${line} ${list}` : line.replace(OPENS_A_LIST, ""));
}

/** A short lead-in, such as "The README now:", says nothing without its list. */
function listAfter(lead: string, sentences: Sentence[]): string {
  if (!OPENS_A_LIST.test(lead) || wordsIn(lead).length >= TERSE) return "";
  const items = sentences.filter(({ listed, heading }) => listed && heading === lead);
  return items.map(({ text }) => withoutFullStop(text)).join("; ");
}

function saysSomething(sentence: string): boolean {
  // "Fix the build" has little to it, and is a whole request. "Fix 4" only points into a list.
  const enough = /^\S+ (?:the |a )?(?!#?\d+\W*$)\S+$/.test(sentence) && !/[:：]$/.test(sentence) ? 1 : 2;
  return !ASIDE.test(sentence) && !HOST_NOTICE.test(sentence) && readClaim({ text: withoutCourtesy(sentence) }).terms.size >= enough;
}

function shorten(line: string): string {
  const end = Math.min(wordsIn(line)[MOST_WORDS]?.start ?? Infinity, MOST_CHARACTERS - 1);
  const cut = firstChars(line, end).trim().split(" ").slice(0, MOST_WORDS).join(" ");
  return cut === line ? line : `${cut}…`;
}
