import { withoutAddresses } from "../../platform/markdown";
import { queryLiterals } from "../text/query-terms";
import { EMPTY_WORDS } from "../text/stop-words";
import { tokenize } from "../text/tokenizer";

/** Strategies read no more of a text than this. */
export const LONGEST_TEXT = 4000;

/** With the words of asking and of small talk. */
export const FILLER = termsOf(
  `${EMPTY_WORDS} tell show know remember recall mention say said talk ask think thought want need like took stuff kind type sort lot
   thanks thank hey hi hello yeah yes wow oh great good nice cool awesome amazing sure glad sound maybe likely well after before`,
);

/** The stems of its words, without stop words. */
export function termsOf(text: string, longest = LONGEST_TEXT): Set<string> {
  return new Set(tokenize(text.slice(0, longest)).flatMap(({ term, kind }) => (kind === "word" || kind === "part" ? term : [])));
}

/** The stems of the words that say something. */
export function distinctiveTermsOf(text: string, longest?: number): Set<string> {
  return new Set([...termsOf(text, longest)].filter((term) => !FILLER.has(term)));
}

/** The identifiers, paths, versions and short quotations of a text. A date, an address or "e.g." names nothing. */
export function literalsOf(text: string): string[] {
  const lines = withoutAddresses(text.slice(0, LONGEST_TEXT)).split("\n");
  const isName = (literal: string): boolean => literal.length <= 80 && /\p{L}{2}|\d\.\d/u.test(literal);
  return [...new Set(lines.flatMap(queryLiterals))].filter(isName);
}
