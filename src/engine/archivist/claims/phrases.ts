import { stem } from "../../text/tokenizer";
import { LIGHT_WORDS, NEGATING, POLES, RIVAL_FAMILY } from "./lexicon";
import { wordsIn, type Word } from "./words";

export interface Phrase {
  /** As written. */
  name: string;
  /** The same for every inflection. */
  key: string;
  parts: string[];
  /** How well it would name a topic. */
  weight: number;
}

const LONGEST_PHRASE = 3;

/** The noun phrases and identifiers of a statement, found as runs of words between those that cannot be in one. */
export function phrasesIn(statement: string): Phrase[] {
  const text = statement.slice(0, 600);
  const words = wordsIn(text);
  const phrases: Phrase[] = [];
  for (let first = 0; first < words.length; first++) {
    for (let last = first; last < Math.min(words.length, first + LONGEST_PHRASE) && isNounLike(words[last]); last++) {
      if (last > first && text.slice(words[last - 1].end, words[last].start).trim() !== "") break;
      const run = words.slice(first, last + 1);
      const parts = run.map(({ lower }) => stem(lower));
      const name = text.slice(run[0].start, words[last].end).replaceAll("`", "");
      const weight = run.length > 1 ? 2 : run[0].named || RIVAL_FAMILY.has(parts[0]) ? 1.5 : 0.7;
      if (name.length >= 2) phrases.push({ name, key: parts.join(" "), parts, weight });
    }
  }
  return phrases;
}

function isNounLike({ lower, named }: Word): boolean {
  return !LIGHT_WORDS.has(lower) && !NEGATING.has(lower) && !POLES.has(stem(lower)) && !/^[\d#]|['’]/.test(lower) && (named || !/..(?:[^e]ed|ly)$/.test(lower));
}
