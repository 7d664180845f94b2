import { UNSPACED } from "../../../../platform/strings";
import { indexedText } from "../../../index/item";
import type { Strategy } from "../../stages";
import { inParts } from "./each-item";

const WORD = new RegExp(String.raw`[${UNSPACED}]\p{M}*\s*|[^\s${UNSPACED}]+\s*`, "gu");

/** Overlapping windows of so many words. In a script without spaces, each character counts as one. */
export const chunking: Strategy<"pre-insert", { words: number; overlap: number }> = {
  defaults: { words: 80, overlap: 20 },
  ranges: { words: [5, 10_000] },
  check: ({ words, overlap }) => (overlap > words / 2 ? "overlap can be at most half of words" : undefined),
  run: (items, _, { words: size, overlap }) =>
    items.flatMap((item) => {
      const words = indexedText(item).match(WORD) ?? [];
      const windows: string[] = [];
      for (let from = 0; from === 0 || from + overlap < words.length; from += size - overlap)
        windows.push(words.slice(from, from + size).join(""));
      return inParts(item, windows);
    }),
};
