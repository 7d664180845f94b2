import { ACTION_LABEL, NEXT_STEPS, TO_DO } from "../../api/insights";
import { FENCED_BLOCK } from "../../platform/markdown";
import { anyOf } from "../shell/any-of";
import { markdownSentencesOf, type Sentence } from "./markdown-sentences";

/** Before one thing to do. */
export const TO_DO_MARK = `(?:${TO_DO}) ?[:：]? ?`;
/** With a hyphen it takes a colon, or else it is a noun, as in "To-do lists are stored here". */
const MARKED = /^(?:todo|to-dos? ?[:：]|fixme|tbd|待[办辦])/i;
const NOTED = new RegExp(`^(?:${TO_DO}) ?[:：] ?(.{4,300})$`, "i");
const MENTIONS_ONE = new RegExp(TO_DO, "i");

const LEFT = String.raw`(?:${NEXT_STEPS}|(?:still (?:open|to do)|left(?: to do)?|remaining|next|not (?:yet )?done)\b)`;
/** How a reply brings up what is left: by a heading, by a label or a box, or in passing. */
const OPEN_ITEMS = anyOf(
  new RegExp(String.raw`^\W*(?:(?:what['’]s )?${LEFT}|open (?:items|questions)\b)[^.\n]{0,30}(?:[:：]|$)`, "im"),
  new RegExp(String.raw`[.!] ${LEFT}:|^\W*\[ \] `),
  /\b(?:still needs?|not yet|have(?: not|n['’]t) (?:yet|run|tested))\b|下一步|待[办辦]|尚未|[还還]需/,
);

/** Whether it says what is or was to be done, and not what holds. */
export function isActionItem({ text, checkbox, heading }: Sentence): boolean {
  return checkbox !== undefined || ACTION_LABEL.test(heading.toLowerCase()) || MARKED.test(text);
}

/** What a message itself notes down as "TODO: …". */
export function todosIn(markdown: string): string[] {
  if (!MENTIONS_ONE.test(markdown)) return [];
  return markdownSentencesOf(markdown).flatMap(({ text, checkbox }) => (checkbox === "done" ? [] : (NOTED.exec(text)?.[1] ?? [])));
}

/** Where the line starts in which a reply comes to its open items, or -1. */
export function openItemsAt(reply: string): number {
  const at = reply.replace(FENCED_BLOCK, (code) => " ".repeat(code.length)).search(OPEN_ITEMS);
  return at < 0 ? at : reply.lastIndexOf("\n", at) + 1;
}
