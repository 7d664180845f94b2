import { decodeText } from "../core/decode-text";
import { MemoryError } from "../core/errors";
import { LIMITS } from "../core/limits";
import { placeOf } from "./place";

const HEADING = /^(?: {0,3}#{1,6}(?:[ \t]|$)|=+$)/gm;
const HEADING_OR_BULLET = new RegExp(`${HEADING.source}|^ ?(?:[-*+]|\\d{1,9}[.)])(?:[ \\t]|$)`, "gm");

/** Parsing millions of tiny bullets would take half a minute and a gigabyte, only to refuse them. Counting them takes a moment. */
export function refuseTooManyEntries(path: string, bytes: Buffer): void {
  if (bytes.length <= LIMITS.entries * 2 || /\.ya?ml$/i.test(path)) return;
  const starts = decodeText(bytes).matchAll(placeOf(path).byBullet ? HEADING_OR_BULLET : HEADING);
  for (let count = 1; !starts.next().done; count++) {
    if (count > LIMITS.entries) throw new MemoryError("limit", `it is over the limit of ${LIMITS.entries.toLocaleString("en")} entries`);
  }
}
