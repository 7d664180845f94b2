import { MemoryError } from "../platform/errors";

const KB = 1024;
const MB = KB * KB;

export const LIMITS = {
  noteBytes: 16 * MB,
  frontMatterBytes: 64 * KB,
  eventBytes: 16 * MB,
  queryBytes: 32 * KB,
  backupBytes: 1024 * MB,
  /** Of a file of code that notes are tied to, or that `why` reads. */
  sourceBytes: MB,
  entries: 500_000,
  /** Of the project's docs, which are read unasked. */
  docs: 1000,
  docBytes: MB,
  allDocsBytes: 5 * MB,
} as const;

/** How many of the latest are listed, unless a request says. */
export const USUAL_LIMITS = { timeline: 200, given: 20 } as const;

export function formatBytes(bytes: number): string {
  if (bytes < KB) return `${bytes} B`;
  return bytes < MB ? `${Math.round(bytes / KB)} KB` : `${Number((bytes / MB).toFixed(1))} MB`;
}

export function assertCount(name: string, given: number): void {
  if (!Number.isInteger(given) || given < 1)
    throw new MemoryError("usage", `The ${name} must be a whole number of 1 or more, not ${given}.`);
}

/** How many characters of an entry a list shows of what is to be erased, and of what was given. */
export const SHOWN = { erased: 160, given: 300 };
