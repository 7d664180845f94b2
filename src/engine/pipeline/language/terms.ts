import { queryLiterals } from "../../text/query-terms";
import { tokenize } from "../../text/tokenizer";

/** Strategies read no more of a text than this. */
export const LONGEST_TEXT = 4000;

/** Not stop words, since a search may turn on them, but never what a text is about. */
const FILLER = termsOf(
  `tell show know remember recall mention say said talk ask think thought want need like get got go went make made take took thing stuff kind
   type sort way lot really actually please thanks thank hey hi hello yeah yes wow oh great good nice cool awesome amazing sure glad sound
   maybe likely anything something everything ever still also well`,
);
const SENTENCES = new Intl.Segmenter("en", { granularity: "sentence" });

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

/** As they are written, best first: identifiers, then words that recur, are names or are long. */
export function keywordsOf(text: string, most: number): string[] {
  const read = text.slice(0, LONGEST_TEXT);
  const words = new Map<string, { word: string; score: number }>();
  for (const { term, kind, start, end } of tokenize(read)) {
    if (kind !== "word" || FILLER.has(term)) continue;
    const word = read.slice(start, end);
    const known = words.get(term) ?? { word, score: Math.min(word.length, 10) / 10 + Number(/^\p{Lu}/u.test(word) && start > 0) / 2 };
    words.set(term, { ...known, score: known.score + 1 });
  }
  const best = [...words.values()].sort((one, other) => other.score - one.score).map(({ word }) => word);
  return [...new Set([...queryLiterals(read), ...best])].slice(0, most);
}

/** With the space after each, so that they join up to the text. */
export function sentencesOf(text: string): string[] {
  return Array.from(SENTENCES.segment(text), ({ segment }) => segment);
}
