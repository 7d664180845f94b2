import type { ReplyFault } from "../../../api/chat-model";

/** How a call can go wrong. `unsupported` is a parameter that the server lacks. */
export type FailureKind =
  "rate-limited" | "server-error" | "refused" | "unreachable" | "timeout" | "nonsense" | "unsupported" | "agent-failed" | UselessKind;

/** The model can be reached, but this answer is of no use. `rejected` is one that did not pass validation. */
type UselessKind = ReplyFault | "rejected";

export const USELESS: Record<UselessKind, string> = {
  rejected: "The model's reply was not in the form asked for",
  "cut-off": "The model's reply was cut off at its length limit",
  thinking: "The model spent its whole reply on thinking; choose one that thinks less in memory.llm.model",
  declined: "The model declined to answer",
  "tool-call": "The model called a tool, so its run was discarded",
  "too-long": "The model's context is too small for the text",
};

/** The message is shown and saved, so it never quotes the server: an error page may repeat the prompt or the key. */
export class ChatFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly retryAfter?: string,
  ) {
    super(message);
    this.name = "ChatFailure";
  }
}
