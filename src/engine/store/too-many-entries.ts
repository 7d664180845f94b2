import { decodeText } from "../core/decode-text";
import { MemoryError } from "../core/errors";
import { LIMITS } from "../core/limits";
import { placeOf } from "./place";

const HEADING = /^ {0,3}#{1,6}(?:[ \t]|$)|^(?<=[^\s=-]\r?\n)[=-]+$/;
const BULLET = /(?:[-*+]|\d{1,9}[.)])(?:[ \t]|$)/;

/** Parsing millions of tiny bullets would take half a minute and a gigabyte, only to refuse them. Counting them takes a moment. */
export function refuseTooManyEntries(path: string, bytes: Buffer): void {
  if (bytes.length <= LIMITS.entries * 2 || /\.ya?ml$/i.test(path)) return;
  const text = decodeText(bytes);
  const starts = text.matchAll(new RegExp(placeOf(path).byBullet ? `${HEADING.source}|${topBullet(text)}` : HEADING, "gm"));
  for (let count = 1; !starts.next().done; count++) {
    if (count > LIMITS.entries) throw new MemoryError("limit", `it is over the limit of ${LIMITS.entries.toLocaleString("en")} entries`);
  }
}

/** One that is two spaces further in than the first is nested. */
function topBullet(text: string): string {
  const indent = new RegExp(`^( {0,3})${BULLET.source}`, "m").exec(text)?.[1].length ?? 0;
  return `^ {0,${indent + 1}}${BULLET.source}`;
}
