import { CODE_SPAN, FENCED_BLOCK, LINE_MARK, withoutBold, withoutFences } from "../../platform/markdown";
import { clip, firstChars, lastChars, oneLine, UNSPACED } from "../../platform/strings";
import { planIn } from "./headline";
import { openItemsAt } from "./open-items";
import { paragraphsOf, typedWordsOf } from "./own-words";
import { linesOf } from "../shell/output-lines";

/** In characters. A shorter heading, such as "Error", opens a part of a message and does not name the whole. */
const TELLING_HEADING = 20;
const PLAIN_WORD = new RegExp(String.raw`^[("“']?[\p{L}\p{M}'’-]+[)"”.,:;!?]{0,3}$|[${UNSPACED}]`, "u");

/** Without code, rules, emphasis and blank lines. */
export function proseIn(markdown: string): string {
  return withoutBold(markdown.replace(FENCED_BLOCK, (code) => (code.length > 160 ? "[code]" : withoutFences(code))))
    .replace(/^#{1,6} +/gm, "")
    .split("\n")
    .filter((line) => /[\p{L}\p{N}]/u.test(line))
    .map((line) => line.trimEnd())
    .join("\n");
}

/** A long reply keeps its start, which says what was done, and its open items or else its end, which says what comes next. */
export function shortReply(reply: string, longest: number): string {
  const text = proseIn(reply);
  if (text.length <= longest) return text;
  const [open, tailRoom] = [openItemsAt(text), Math.floor(longest * 0.6)];
  const lastLines = text.indexOf("\n", text.length - tailRoom) + 1 || text.length - tailRoom;
  const from = open >= 0 ? open : lastLines;
  const tail = clip(lastChars(text, text.length - from), Math.max(tailRoom, longest - from));
  const head = firstChars(text, from).replace(/\s$/, "");
  return `${clip(head, Math.max(2, longest - tail.length))}\n${tail}`.trim();
}

/** A plan says what it wants at its start. Anything else may say so at its end too, as after a pasted log. */
export function shortRequest(request: string, longest: number): string {
  const text = requestText(request);
  if (text.length <= longest || titleOf(request)) return clip(text, longest);
  const tail = lastChars(text, Math.ceil(longest / 3)).replace(/^\S{0,30}\s+/, "");
  return `${clip(text, longest - tail.length - 1)} ${tail}`;
}

/** A plan stays whole. */
export function withoutPastedOutput(request: string): string {
  if (titleOf(request)) return request;
  const paragraphs = paragraphsOf(request).filter((each) => !isOutput(each.trim()));
  return paragraphs.join("\n").trim();
}

/** A program's output has few plain words, or several lines that include a report. */
function isOutput(paragraph: string): boolean {
  const tokens = paragraph.replace(LINE_MARK, "").replace(CODE_SPAN, " ").match(/\S+/g) ?? [];
  const share = tokens.filter((token) => PLAIN_WORD.test(token)).length / Math.max(tokens.length, 1);
  if (!paragraph.includes("\n")) return tokens.length > 8 && share < 0.5;
  return share < 0.7 || linesOf(paragraph).some(({ kind }) => kind === "error" || kind === "failure" || kind === "frame");
}

/** How a recorded request is shown in one line. `requestIn` names its task instead, and may find none. */
export function requestLineOf(request: { text: string }, longest: number): string {
  return requestGistOf(typedWordsOf(request) || request.text, longest);
}

/** The same for words that were taken out of a request already, to be masked. A plan goes by its title. */
export function requestGistOf(request: string, longest: number): string {
  return oneLine(titleOf(request) ?? requestText(request), longest);
}

function titleOf(request: string): string | undefined {
  const plan = planIn(request);
  return plan && plan.heading.length >= TELLING_HEADING ? plan.title : undefined;
}

/** One that is little but a pasted error keeps it. */
function requestText(request: string): string {
  const prose = proseIn(request);
  return prose.replaceAll("[code]", "").trim().length < 40 ? oneLine(withoutFences(request)) : prose;
}
