import { fenced } from "../../../platform/markdown";
import type { SelfCondensingKind } from "./event-kind";

const HEADING = "Compaction summary";
const LONGEST = 12_000;

export const summary: SelfCondensingKind<{ type: "summary"; text: string }> = {
  inputs: { summary: { "text!": "text" } },
  role: "turn",
  isStep: false,
  headings: { [HEADING]: {} },
  texts: ["text"],
  condense(given, { clean, shorten }) {
    const text = shorten(clean(given.text), LONGEST);
    return text ? { type: "summary", text } : "empty";
  },
  write: ({ text }) => [HEADING, fenced(text, "text")],
  read: ({ code }) => ({ text: code.text ?? "" }),
  timeline: ({ text }) => ({ kind: "message", text: `summarised the session so far: ${text}` }),
};
