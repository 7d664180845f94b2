import { RECALL_HEADINGS } from "../../../api/context-text";
import { SOMEONE_ELSE } from "../../../api/events";
import { fenced, openingBlockOf } from "../../../platform/markdown";
import { headingFor, type SelfCondensingKind } from "./event-kind";

const LONGEST = 6000;
const SPEAKERS = new Map([
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["agent", "assistant"],
  ["model", "assistant"],
  ["system", "system"],
  [SOMEONE_ELSE.person, SOMEONE_ELSE.person],
  [SOMEONE_ELSE.agent, SOMEONE_ELSE.agent],
]);

/** The words of a text that opens with a message's fence. */
export function unfencedMessage(text: string): string | undefined {
  const block = openingBlockOf(text);
  return block?.language === "text" ? block.code + block.rest : undefined;
}

export const message: SelfCondensingKind<{ type: "message"; role: string; text: string; recalled: boolean }, "role" | "recalled"> = {
  inputs: { message: { "role!": "text", "text!": "text", recalled: "boolean" } },
  role: "turn",
  isStep: false,
  headings: {
    "User message": { role: "user", recalled: false },
    "Assistant message": { role: "assistant", recalled: false },
    "System message": { role: "system", recalled: false },
    "Someone else's message": { role: SOMEONE_ELSE.person, recalled: false },
    "Reply to someone else": { role: SOMEONE_ELSE.agent, recalled: false },
    "Other message": { role: "other", recalled: false },
    [RECALL_HEADINGS.question]: { role: "user", recalled: true },
    [RECALL_HEADINGS.answer]: { role: "assistant", recalled: true },
  },
  texts: ["text"],
  condense({ role, text: given, recalled = false }, { clean, shorten }) {
    const [text, speaker] = [shorten(clean(given), LONGEST), SPEAKERS.get(role.trim().toLowerCase()) ?? "other"];
    return text ? { type: "message", role: recalled && speaker !== "user" ? "assistant" : speaker, text, recalled } : "empty";
  },
  write: (event) => [headingFor(message.headings, event), fenced(event.text, "text")],
  read: ({ code }) => ({ text: code.text ?? "" }),
  timeline: ({ role, text }, agent) => ({
    kind: "message",
    text: `${role === agent ? "said" : `${role} said`}: ${text}`,
    mentions: [text],
  }),
};
