import { fenced } from "../../../platform/markdown";
import { oneLine } from "../../../platform/strings";
import type { SelfCondensingKind } from "./event-kind";

const HEADING = "To-do list";
const MOST_ITEMS = 50;

/** An agent's own plan, whole each time. `text` has one `[ ] item` or `[x] item` a line. */
export const todo: SelfCondensingKind<{ type: "todo"; text: string }> = {
  inputs: { todo: { "open!": "texts", done: "texts" } },
  role: "action",
  isStep: false,
  headings: { [HEADING]: {} },
  texts: ["text"],
  condense({ open, done = [] }, { clean }) {
    const lines = (box: string, items: string[]): string[] =>
      items.slice(0, MOST_ITEMS).map((item) => `[${box}] ${oneLine(clean(item), 300)}`);
    return open.length + done.length > 0 ? { type: "todo", text: [...lines(" ", open), ...lines("x", done)].join("\n") } : "empty";
  },
  write: ({ text }) => [HEADING, fenced(text, "text")],
  read: ({ code }) => ({ text: code.text ?? "" }),
  timeline: ({ text }) => ({ kind: "message", text: `to-do list: ${text}`, mentions: [text] }),
};

export function openItemsOf({ text }: { text: string }): string[] {
  return text.match(/(?<=^\[ \] ).+/gm) ?? [];
}
