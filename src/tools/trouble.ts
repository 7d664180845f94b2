import { causeOf, MemoryError } from "../platform/errors";
import { oneLine } from "../platform/strings";

/** The engine's sentence, without the advice that is meant for a person. */
export function problemOf(error: unknown): string {
  return oneLine(causeOf(error instanceof MemoryError ? error.problem : error), 400);
}

export function isNotFound(error: unknown): boolean {
  return error instanceof MemoryError && error.code === "not_found";
}

export function isCallersFault(error: unknown): boolean {
  return error instanceof MemoryError && (error.code === "usage" || error.code === "limit");
}
