import { crc32 } from "node:zlib";
import { decodeText, splitLines } from "../../platform/decode-text";
import { attemptOf } from "../analysis/attempt";
import { EVENT_START, parseEvents } from "../records/record-format";
import type { Redactor } from "../redaction/redactor";
import { familiesOf } from "../shell/test-scope";
import { hashedSignature, type Signature } from "./error-signature";

/** A run's time, and for runs of one second, its place in the record. */
export type When = [time: number, order: number];

/** What a record's commands could prove, in hashes. */
export interface RunNotes {
  /** How much of the record they cover. */
  bytes: number;
  crc: number;
  failures: { key: number; when: When; signature: Signature }[];
  /** The latest pass of each family of commands. */
  passes: Record<number, When | undefined>;
}

/** Reads only what was appended, if that is all that has changed since `known`. */
export function noteRuns(bytes: Buffer, known: RunNotes | undefined, redact: Redactor): RunNotes {
  const isExtended =
    known &&
    crc32(bytes.subarray(0, known.bytes)) === known.crc &&
    bytes.toString("latin1", known.bytes, known.bytes + EVENT_START.length) === EVENT_START;
  const { bytes: from, failures, passes } = isExtended ? known : ({ bytes: 0, crc: 0, failures: [], passes: {} } as RunNotes);
  for (const { event: run, startLine } of parseEvents(splitLines(decodeText(bytes.subarray(from))))) {
    if (run.type !== "exec" || run.verdict === "unknown") continue;
    const masked = (text: string): string => redact(text, { keepContacts: true });
    const families = familiesOf(attemptOf({ command: masked(run.command), cwd: run.cwd }).key).map((each) => crc32(each));
    const when: When = [run.time, from + startLine];
    if (run.verdict === "failed") failures.push({ key: families[0], when, signature: hashedSignature(masked(run.output)) });
    else for (const proved of families) if (run.time >= (passes[proved]?.[0] ?? 0)) passes[proved] = when;
  }
  return { bytes: bytes.length, crc: crc32(bytes), failures, passes };
}
