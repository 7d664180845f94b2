import { distance } from "fastest-levenshtein";
import type { QueryTerm } from "../text/query-terms";
import { fold, stem, tokenize } from "../text/tokenizer";
import type { Collection } from "./collection";
import { keywordText } from "./item";
import { COUNT_BITS } from "./postings";

export interface Correction {
  word: string;
  tried: string;
}

const MOST_COMPLETIONS = 24;
const MOST_CORRECTIONS = 8;
const MOST_TERMS_TRIED = 5;
const LETTERS_FOR = { wrongLetter: 6, slipAndPlural: 8, twoSlips: 11 };
const CORRECTED_WEIGHT = 0.7;

/** Lets the last word match the words that it may become. */
export function completeLastWord(collection: Collection, terms: QueryTerm[]): QueryTerm[] {
  return terms.map((term) => {
    const typed = fold(term.word);
    if (!term.last || typed.length < 2 || term.spellings[0] !== stem(typed)) return term;
    const longer = commonest(collection, collection.postings.startingWith(typed)).slice(0, MOST_COMPLETIONS);
    // "connecti" has run past the stem of "connection".
    const stems = [1, 2, 3, 4].map((cut) => typed.slice(0, -cut)).filter((start) => start.length >= 5);
    return { ...term, spellings: [...new Set([...term.spellings, ...longer, ...commonest(collection, stems).slice(0, 1)])] };
  });
}

/** Adds the closest spelling of each word that the index lacks. */
export function correctSpelling(collection: Collection, terms: QueryTerm[]): { terms: QueryTerm[]; corrections: Correction[] } {
  const corrections: Correction[] = [];
  let attempts = 0;
  const corrected = terms.map((term) => {
    const typed = fold(term.word);
    const isSpelled = /^\p{L}{5,40}$/u.test(typed) && term.spellings[0] === stem(typed);
    if (!isSpelled || collection.bm25.frequency(term.spellings) > 0 || attempts++ >= MOST_CORRECTIONS) return term;
    for (const closest of closestTerms(collection, typed)) {
      const tried = writtenForm(collection, closest, (word) => mayBeMeant(fold(word), typed));
      if (!tried) continue;
      corrections.push({ word: term.word, tried });
      return { ...term, spellings: [...term.spellings, closest], weight: term.weight * CORRECTED_WEIGHT };
    }
    return term;
  });
  return { terms: corrected, corrections };
}

function closestTerms(collection: Collection, typed: string): string[] {
  const stemmed = stem(typed);
  const shortened = [...typed].map((_, at) => typed.slice(0, at) + typed.slice(at + 1));
  // People seldom get the first letter wrong, which spares a scan of the whole vocabulary.
  const similar = collection.postings.startingWith(typed[0]).filter((term) => term.length >= 4 && term.length <= typed.length + 2);
  // A slip in the ending leaves the ending on the stem.
  const edits = (term: string): number => Math.min(distance(term, stemmed), distance(term, typed.slice(0, term.length)) + 1);
  const within = (count: number): string[] =>
    commonest(
      collection,
      similar.filter((term) => edits(term) === count),
    );
  const undone = commonest(collection, [...swapsOf(typed), ...shortened].map(stem));
  return [...new Set([...undone, ...within(1), ...within(2)])].slice(0, MOST_TERMS_TRIED);
}

/**
 * Most words that a memory lacks are spelled well, and "bread" is no slip for "reads". The shorter a word, the more real words are near it.
 * This guesses among all words, so it is stricter than `isSlip`, which has the word that an edit replaced.
 */
function mayBeMeant(word: string, typed: string): boolean {
  if (swapsOf(typed).includes(word)) return true;
  if (word[0] !== typed[0]) return false;
  const slips = distance(word, typed);
  if (slips === 1) return word.length !== typed.length || typed.length >= LETTERS_FOR.wrongLetter;
  const singulars = [word, typed].map((each) => each.replace(/s$/, ""));
  return (
    (slips === 2 && typed.length >= LETTERS_FOR.twoSlips) ||
    (distance(singulars[0], singulars[1]) === 1 && typed.length >= LETTERS_FOR.slipAndPlural)
  );
}

function swapsOf(word: string): string[] {
  return [...word.slice(1)].map((letter, at) => word.slice(0, at) + letter + word[at] + word.slice(at + 2));
}

function commonest(collection: Collection, terms: string[]): string[] {
  return [...new Set(terms)]
    .map((term) => ({ term, frequency: collection.bm25.frequency([term]) }))
    .filter(({ frequency }) => frequency > 0)
    .sort((one, other) => other.frequency - one.frequency || (one.term < other.term ? -1 : 1))
    .map(({ term }) => term);
}

/** The index holds stems, which are no words to show. */
function writtenForm({ postings, table, hidden }: Collection, term: string, fits: (word: string) => boolean): string | undefined {
  const slots = Array.from(postings.of(term).subarray(-20), (posting) => posting >>> COUNT_BITS);
  for (const slot of slots.filter((each) => table.columns.alive[each] && !hidden.has(each))) {
    const text = keywordText(table.item(slot));
    const words = tokenize(text).flatMap((token) => (token.term === term ? text.slice(token.start, token.end).split(/\P{L}+/u) : []));
    const word = words.find((each) => stem(fold(each)) === term && fits(each));
    if (word) return word;
  }
  return undefined;
}
