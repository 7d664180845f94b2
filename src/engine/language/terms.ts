import { withoutAddresses } from "../../platform/markdown";
import { queryLiterals } from "../text/query-terms";
import { EMPTY_WORDS } from "../text/stop-words";
import { tokenize } from "../text/tokenizer";
import { inDigits, quantitiesClash, takeQuantities } from "./claims/quantities";

/** Strategies read no more of a text than this. */
export const LONGEST_TEXT = 4000;
/** A lesson is held against all the passages that it cites. */
const LONGEST_EVIDENCE = 20_000;

/** With the words of asking and of small talk. */
export const FILLER = termsOf(
  `${EMPTY_WORDS} tell show know remember recall mention say said talk ask think thought want need like took stuff kind type sort lot
   thanks thank hey hi hello yeah yes wow oh great good nice cool awesome amazing sure glad sound maybe likely well after before`,
);

/** The stems of its words, without stop words. */
export function termsOf(text: string): Set<string> {
  return stemsOf(text, LONGEST_TEXT);
}

/** The stems of the words that say something. */
export function distinctiveTermsOf(text: string): string[] {
  return withoutFiller(termsOf(text));
}

/** The same for a lesson and its evidence. */
export function subjectTerms(text: string): Set<string> {
  return new Set(withoutFiller(stemsOf(text, LONGEST_EVIDENCE)));
}

function stemsOf(text: string, longest: number): Set<string> {
  return new Set(tokenize(text.slice(0, longest)).flatMap(({ term, kind }) => (kind === "word" || kind === "part" ? term : [])));
}

function withoutFiller(terms: Set<string>): string[] {
  return [...terms].filter((term) => !FILLER.has(term));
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
  return withDigits(text).match(/\d+(?:[.,]\d+)*/g) ?? [];
}

/** Amounts are compared with their units. A number that is no amount, as in a date or an address, counts as it is written. */
export function valuesDiffer(one: string, other: string): boolean {
  const read = [one, other].map((text) => takeQuantities(withDigits(text)));
  if (quantitiesClash(read[0].quantities, read[1].quantities)) return true;
  const [own, facing] = read.map(({ quantities, dates, rest }) => JSON.stringify([quantities, dates, numbersIn(rest)]));
  const [ours, theirs] = [one, other].map(numbersIn);
  return own !== facing && ours.some((number) => !theirs.includes(number)) && theirs.some((number) => !ours.includes(number));
}

function withDigits(text: string): string {
  return inDigits(text.slice(0, LONGEST_TEXT).normalize("NFKC"));
}

/** The identifiers, paths, versions and short quotations of a text. A date, an address or "e.g." names nothing. */
export function literalsOf(text: string): string[] {
  const lines = withoutAddresses(text.slice(0, LONGEST_TEXT)).split("\n");
  const isName = (literal: string): boolean => literal.length <= 80 && /\p{L}{2}|\d\.\d/u.test(literal);
  return [...new Set(lines.flatMap(queryLiterals))].filter(isName);
}
