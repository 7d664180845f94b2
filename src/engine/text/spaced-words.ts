import { UNSPACED } from "../../platform/strings";

const CHARACTER_OR_WORD = new RegExp(String.raw`[${UNSPACED}]|[[\p{L}\p{N}]--[${UNSPACED}]]{1,100}`, "gv");

let segmenter: Intl.Segmenter | undefined;

/** With a space on each side of every word, and no marks, so that "always" is not found in "hallways". */
export function spacedWords(text: string): string {
  return ` ${text.toLowerCase().match(CHARACTER_OR_WORD)?.join(" ") ?? ""} `;
}

/** The words of a run of Chinese or Japanese. */
export function dictionaryWordsOf(run: string): string[] {
  return Array.from((segmenter ??= new Intl.Segmenter("zh", { granularity: "word" })).segment(run), ({ segment }) => segment);
}
