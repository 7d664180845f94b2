import { inDigits } from "../../archivist/claims/quantities";
import { queryLiterals } from "../../text/query-terms";
import { tokenize } from "../../text/tokenizer";

/** Strategies read no more of a text than this. */
export const LONGEST_TEXT = 4000;

/** Not stop words, since a search may turn on them, but never what a text is about. */
const FILLER = termsOf(
  `tell show know remember recall mention say said talk ask think thought want need like get got go went make made take took thing stuff kind
   type sort way lot really actually please thanks thank hey hi hello yeah yes wow oh great good nice cool awesome amazing sure glad sound
   maybe likely anything something everything ever still also well after before instead`,
);
const WORDS = new Intl.Segmenter("zh", { granularity: "word" });
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]{1,200}/gu;

/** The stems of its words, without stop words. */
export function termsOf(text: string): Set<string> {
  return new Set(tokenize(text.slice(0, LONGEST_TEXT)).flatMap(({ term, kind }) => (kind === "word" || kind === "part" ? term : [])));
}

export function tellingTermsOf(text: string): string[] {
  return [...termsOf(text)].filter((term) => !FILLER.has(term));
}

/** The cosine of two sets. */
export function overlap(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  return Math.sqrt(shareIn(one, other) * shareIn(other, one));
}

/** How much of `part` is in `whole`. */
export function shareIn(part: ReadonlySet<string>, whole: ReadonlySet<string>): number {
  return part.size && [...part].filter((term) => whole.has(term)).length / part.size;
}

/** In digits, however they are written. */
export function numbersIn(text: string): string[] {
  return inDigits(text.slice(0, LONGEST_TEXT).normalize("NFKC")).match(/\d+(?:[.,]\d+)*/g) ?? [];
}

/** The identifiers, paths, versions and short quotations of a text. A date, an address or "e.g." names nothing. */
export function literalsOf(text: string): string[] {
  const lines = text
    .slice(0, LONGEST_TEXT)
    .replace(/\bhttps?:\/\/\S+/g, " ")
    .split("\n");
  const isName = (literal: string): boolean => literal.length <= 80 && /\p{L}{2}|\d\.\d/u.test(literal);
  return [...new Set(lines.flatMap(queryLiterals))].filter(isName);
}

/** As they are written, best first: identifiers, then words that recur, are names or are long. */
export function keywordsOf(text: string, most: number): string[] {
  const read = text.slice(0, LONGEST_TEXT).replace(/\bhttps?:\/\/\S+/g, " ");
  const words = new Map<string, { word: string; score: number }>();
  const meet = (term: string, word: string, bonus: number): void => {
    const known = words.get(term) ?? { word, score: Math.min(word.length, 10) / 10 + bonus };
    words.set(term, { ...known, score: known.score + 1 });
  };
  const spaced = read.replace(UNSPACED, " ");
  for (const { term, kind, start, end } of tokenize(spaced)) {
    const word = spaced.slice(start, end);
    const isName = /^\p{Lu}/u.test(word) && /[^\s.!?:>*-] +$/.test(spaced.slice(Math.max(0, start - 3), start));
    if (kind === "word" && !FILLER.has(term)) meet(term, word, Number(isName) / 2);
  }
  // The index takes these scripts as pairs of characters, and half of those are no words.
  for (const run of read.match(UNSPACED) ?? []) {
    for (const { segment } of WORDS.segment(run))
      if (segment.length > 1 && !/^\p{sc=Hiragana}+$/u.test(segment) && termsOf(segment).size > 0) meet(segment, segment, 0.3);
  }
  const best = [...words.values()].sort((one, other) => other.score - one.score).map(({ word }) => word);
  const dates = read.match(/\b\d{4}-\d\d-\d\d\b/g) ?? [];
  return [...new Set([...literalsOf(read), ...best, ...dates])].slice(0, most);
}
