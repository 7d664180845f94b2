import { hash } from "node:crypto";
import type { MemoryEvent, MessageEvent, SummaryEvent } from "../api/events";
import { oneLine } from "../platform/strings";

/** `system` is any machine that writes in the person's place: a scheduler, a parent agent, another session or the host. */
export type Speaker = "user" | "assistant" | "system";

export interface Prompt {
  text: string;
  speaker: Speaker;
}

/**
 * Tags that hosts are known to add, which are never recorded. Any other may be the person's own markup, so it is recorded.
 * One starts a line or follows another tag: inside a sentence, someone is writing about it.
 */
const INJECTED = new RegExp(
  `<(?<=(?:^|[\\n>])[ \\t]{0,40}<)(${[
    "system-reminder|command-(?:message|name|args)|local-command-\\w+|task-notification|user-prompt-submit-hook|hook_output",
    "ide_(?:opened_file|selection|diagnostics)|environment_context|user_instructions|turn_aborted",
  ].join("|")})\\b[^>]{0,200}>[^]*?(?:</\\1>|$)`,
  "g",
);

/** Between calls, an agent mostly says what it will do next. With this much else, it is explaining something. */
const SHORTEST_ASIDE = 240;
const NARRATION = /\b(let me|let's|I'll|I will|I'm going to|I need to)\b[^]*?([.:](\s|$)|$)|(让我|我来|接下来)[^。：]*/gi;

/** Around what a hook adds to a prompt or to a tool's result. */
export const HOOK_CONTEXT = { open: "<hook_context>", close: "</hook_context>" };

/** Its id comes from its words, so that a hook and a later import agree that it is one message. Words said twice in a session are kept once, unless they end another turn. */
export function messageEvents(role: Speaker, said: string | undefined): MessageEvent[] {
  const text = said?.replace(INJECTED, "").trim();
  return text ? [{ type: "message", role, text, id: idOfWords(role, text) }] : [];
}

/** Whether text that a call follows is too slight to keep. */
export function isNarration(text: string): boolean {
  return text.replace(NARRATION, "").length < SHORTEST_ASIDE;
}

/** Words that were taken back need a new id when they are said again. `since` is the time of the first prompt that was taken back. */
export function idAfterRewind(id: string | undefined, since: string): string {
  return `${id} after ${since}`;
}

/** Of a subagent, only the work is kept. A message that one of its calls brings is the person's answer. */
export function ofSubagent(events: MemoryEvent[], { isCall }: { isCall: boolean }): MemoryEvent[] {
  return events.filter(
    (event) => event.type === "exec" || event.type === "tool" || "path" in event || (isCall && event.type === "message"),
  );
}

/** A tool's result, without what a hook added to its end. */
export function withoutHookContext(output: string): string {
  const at = output.endsWith(HOOK_CONTEXT.close) ? output.lastIndexOf(`\n\n${HOOK_CONTEXT.open}`) : -1;
  return at < 0 ? output : output.slice(0, at);
}

export function summaryEvents(said: string | undefined): SummaryEvent[] {
  const text = said?.trim();
  return text ? [{ type: "summary", text, id: idOfWords("summary", text) }] : [];
}

/** The person's answer to the agent, with the question that it needs to stand alone. */
export function answerText(question: string, answer: string): string {
  // As one quotation within one sentence, the agent's words cannot pass for the person's.
  const asked = oneLine(question, 200)
    .replace(/["“”]/g, "'")
    .replace(/[.!?]['’)]?\s+|[。！？](?=.)/g, "; ")
    .replace("？", "?");
  const chosen = answer.replaceAll(" (Recommended)", "").trim();
  return chosen && `Asked "${asked}", I chose: ${chosen}`;
}

export function answerEvents(question = "", answer = ""): MessageEvent[] {
  return messageEvents("user", answerText(question, answer));
}

export function idOfWords(kind: string, text: string): string {
  return hash("sha256", `${kind} ${text.trim().replace(/\s+/g, " ")}`, "hex");
}
