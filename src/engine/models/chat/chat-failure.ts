/** How a call can go wrong. `unsupported` is a parameter that the server lacks, and `too-long` a text that this model cannot take. */
export type FailureKind = "rate-limited" | "server-error" | "refused" | "unreachable" | "timeout" | "nonsense" | "unsupported" | "too-long";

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
