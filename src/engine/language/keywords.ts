import { withoutAddresses } from "../../platform/markdown";
import { UNSPACED } from "../../platform/strings";
import { dictionaryWordsOf } from "../text/spaced-words";
import { tokenize } from "../text/tokenizer";
import { FILLER, literalsOf, LONGEST_TEXT, termsOf } from "./terms";

const UNSPACED_RUN = new RegExp(`[${UNSPACED}]{1,200}`, "gu");

/** As they are written, best first: identifiers, then words that recur, are names or are long. */
export function keywordsOf(text: string, most: number): string[] {
  const read = withoutAddresses(text.slice(0, LONGEST_TEXT));
  const words = new Map<string, { word: string; score: number }>();
  const meet = (term: string, word: string, bonus: number): void => {
    const known = words.get(term) ?? { word, score: Math.min(word.length, 10) / 10 + bonus };
    words.set(term, { ...known, score: known.score + 1 });
  };
  const spaced = read.replace(UNSPACED_RUN, " ");
  for (const { term, kind, start, end } of tokenize(spaced)) {
    const word = spaced.slice(start, end);
    const isName = /^\p{Lu}/u.test(word) && /[^\s.!?:>*-] +$/.test(spaced.slice(Math.max(0, start - 3), start));
    if (kind === "word" && !FILLER.has(term)) meet(term, word, Number(isName) / 2);
  }
  // The index takes these scripts as pairs of characters, and half of those are no words.
  for (const run of read.match(UNSPACED_RUN) ?? []) {
    for (const segment of dictionaryWordsOf(run))
      if (segment.length > 1 && !/^\p{sc=Hiragana}+$/u.test(segment) && termsOf(segment).size > 0) meet(segment, segment, 0.3);
  }
  const best = [...words.values()].sort((one, other) => other.score - one.score).map(({ word }) => word);
  const dates = read.match(/\b\d{4}-\d\d-\d\d\b/g) ?? [];
  return [...new Set([...literalsOf(read), ...best, ...dates])].slice(0, most);
}
