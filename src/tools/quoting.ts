import { contained, inFrame } from "../api/context-text";
import type { MarkedEntry } from "../api/entry";
import { cautionsOn } from "../api/labels";
import { oneLine } from "../platform/strings";

/** What the frame and our own remarks around the quotes may take. */
export const FRAME_BYTES = 360;
export const BYTES_A_TOKEN = 4;

/** Each quote starts at the margin, and nothing inside one can. Our remarks stand outside the frame. */
export function framed(quotes: string[], remarks: (string | false | undefined)[] = []): string {
  const frame = quotes.length > 0 ? [inFrame(quotes.map(contained))] : [];
  return [...frame, ...remarks.flatMap((remark) => (remark ? contained(oneLine(remark, 600)) : []))].join("\n");
}

/** What a quote takes inside the frame. */
export function quoteBytes(quote: string): number {
  return Buffer.byteLength(contained(quote)) + 1;
}

/** The first quotes that fit. */
export function fitting(quotes: string[], room: number): string[] {
  let used = 0;
  return quotes.filter((quote) => (used += quoteBytes(quote)) <= room);
}

export function cautionTags(entry: MarkedEntry, prefix: string): string[] {
  return cautionsOn(entry, prefix).map((caution) => `[${caution}]`);
}
