import { crc32 } from "node:zlib";
import { EVENT_TIME } from "../../api/entry";
import { decodeText, splitLines } from "../../platform/decode-text";
import { attemptOf } from "../analysis/attempt";
import { headingFor } from "../records/events/event-kind";
import { exec } from "../records/events/exec";
import { parseEvent } from "../records/record-format";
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

const VERDICT_HEADINGS = (["passed", "failed"] as const).map((verdict) => headingFor(exec.headings, { verdict }));
/** Looser than Markdown, and blind to fences: to take text for a run only costs a look-up. */
const RUN_HEADING = new RegExp(`(?:${VERDICT_HEADINGS.join("|")})${EVENT_TIME.source}`);

/** Reads only what was appended, if that is all that has changed since `known`. */
export function noteRuns(bytes: Buffer, known: RunNotes | undefined, redact: Redactor): RunNotes {
  const isExtended =
    known && crc32(bytes.subarray(0, known.bytes)) === known.crc && bytes.toString("latin1", known.bytes, known.bytes + 4) === "\n## ";
  const { bytes: from, failures, passes } = isExtended ? known : ({ bytes: 0, crc: 0, failures: [], passes: {} } as RunNotes);
  const lines = splitLines(decodeText(bytes.subarray(from)));
  lines.forEach((line, at) => {
    const heading = RUN_HEADING.exec(line)?.[0];
    const run = heading && parseEvent(heading, lines, at + 1);
    if (!run || run.type !== "exec") return;
    const masked = (text: string): string => redact(text, { keepContacts: true });
    const families = familiesOf(attemptOf({ command: masked(run.command), cwd: run.cwd }).key).map((each) => crc32(each));
    const when: When = [run.time, from + at];
    if (run.verdict === "failed") failures.push({ key: families[0], when, signature: hashedSignature(masked(run.output)) });
    else for (const proved of families) if (run.time >= (passes[proved]?.[0] ?? 0)) passes[proved] = when;
  });
  return { bytes: bytes.length, crc: crc32(bytes), failures, passes };
}
