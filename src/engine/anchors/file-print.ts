import type { CodeText } from "./code-text";
import { packHashes, sampleOf, unpackHashes } from "./samples";

/** Runs of two tokens would be shared by any two files in one language. */
const RUN = 3;
const FORM = /^1\.([0-9a-f]{6})\.(\d{1,9})\.([\w-]{0,128})$/;

/** What is kept of a whole file. */
export interface FilePrint {
  hash: string;
  tokens: number;
  samples: number[];
}

/** A file that is too large or not text has a print that only says that it was there. */
export function printFile(code: CodeText | undefined): string {
  return code ? `1.${code.hash}.${code.tokens.length}.${packHashes(sampleOf(code.shingles(RUN)))}` : "1.000000.0.";
}

/** Nothing for a damaged print, or one from a later release. */
export function readFilePrint(text: string | undefined): FilePrint | undefined {
  const match = FORM.exec(text ?? "");
  return match ? { hash: match[1], tokens: Number(match[2]), samples: unpackHashes(match[3]) } : undefined;
}

/** The share of the printed text that this one still has, from 0 to 1. */
export function survivingShare({ hash, samples }: FilePrint, code: CodeText): number {
  if (hash === code.hash) return 1;
  const missing = new Set(samples);
  for (const shingle of code.shingles(RUN)) missing.delete(shingle);
  return samples.length === 0 ? 0 : 1 - missing.size / samples.length;
}
