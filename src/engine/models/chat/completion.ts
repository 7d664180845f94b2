import type { ChatReply } from "../../../api/chat-model";

/** What a completion's message holds, and likewise each piece of a streamed one. */
interface Said {
  content?: unknown;
  refusal?: unknown;
  tool_calls?: unknown;
}

/** A whole one has a `message`, and each piece of a streamed one has a `delta`. */
export interface Completion {
  choices?: ({ message?: Said; delta?: Said | null; finish_reason?: unknown } | null)[];
  usage?: { prompt_tokens?: number; completion_tokens?: number } | null;
  error?: unknown;
}

export function tokenUsageOf(usage: Completion["usage"]): Pick<ChatReply, "promptTokens" | "completionTokens"> {
  return { promptTokens: usage?.prompt_tokens, completionTokens: usage?.completion_tokens };
}

/** Some servers give a list of parts, with the thinking among them. */
export function textIn({ content }: Said = {}): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  const parts = content as ({ type?: unknown; text?: unknown } | null)[];
  return parts.map((part) => (typeof part?.text === "string" && !/think|reason/.test(String(part.type)) ? part.text : "")).join("");
}

/** `text` is the reply so far. Thinking that comes in a field of its own, or not at all, leaves it empty. */
export function replyFaultIn(said: Said, finishReason: unknown, text: string): ChatReply["fault"] {
  if (Array.isArray(said.tool_calls) && said.tool_calls.length > 0) return "tool-call";
  if (said.refusal || finishReason === "content_filter") return "declined";
  if (finishReason !== "length") return undefined;
  return text.trim() ? "cut-off" : "thinking";
}
