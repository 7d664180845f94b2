import { DAY_MS } from "../../platform/local-time";
import type { TranscriptLine } from "./transcript";

const MINUTE_MS = 60_000;

/**
 * For a transcript that tells at most the minute of each prompt. A line is dated by the last time before it, or else by `modified`,
 * and is given the span in which it happened, so that nothing from a pause gets in under another time.
 */
export function roughlyTimed(lines: TranscriptLine[], modified: number): TranscriptLine[] {
  const stated = lines.map(({ time }) => (typeof time === "number" && Number.isFinite(time) ? time : undefined));
  const next: (number | undefined)[] = [];
  for (let at = lines.length - 1; at >= 0; at--) next[at] = stated[at] ?? next[at + 1];
  let last: number | undefined;
  return lines.map((line, at) => {
    last = stated[at] ?? last;
    // Nothing in a file happened after it was written.
    const time = Math.min(last ?? next[at] ?? modified, modified);
    const latest = Math.min((next[at] ?? Infinity) + MINUTE_MS, modified);
    return { ...line, time, earliest: last === undefined ? time - DAY_MS : time, latest: Math.max(time, latest) };
  });
}
