/** `usage` is the caller's mistake; the others are the world's. Each front end translates these once. */
export type ErrorCode = "usage" | "not_found" | "limit" | "storage" | "model" | "cancelled" | "disabled";

/** An error whose message is one plain sentence, fit to show to a person. */
export class MemoryError extends Error {
  /** What a person can do about it, which ends the message. An agent has no command line, and is told only the `problem`. */
  readonly advice?: string;

  constructor(
    readonly code: ErrorCode,
    readonly problem: string,
    options?: ErrorOptions & { advice?: string },
  ) {
    super(options?.advice ? `${problem} ${options.advice}` : problem, options);
    this.advice = options?.advice;
    this.name = "MemoryError";
  }
}

/** Trouble that stops nothing else. */
export interface Warning {
  path: string;
  message: string;
  /** For one that opening the file at `path` would not mend. */
  kind?: "settings" | "chat model" | "reranker" | "archivist" | "vanished" | "inaccessible";
}

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the disk is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  ENOENT: "it does not exist",
  ENOTDIR: "a file stands where a folder should be",
  EEXIST: "a file is in the way",
  EISDIR: "a folder stands where a file should be",
  ELOOP: "its symbolic links form a loop",
};

export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

/** Why something failed, in one line. */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  // JSON is parsed to any depth, but whatever then walks the value runs out of stack.
  if (error instanceof RangeError && message.includes("call stack")) return "it is nested too deeply";
  return SYSTEM_CAUSES[systemCode(error) ?? ""] ?? message.split("\n")[0];
}

export function cancellation(): MemoryError {
  return new MemoryError("cancelled", "Cancelled.");
}

/** A hook gave up waiting. Its remedy differs from that of a failure. */
export class TimedOut extends Error {}
