import type { Entry } from "../core/entry";
import { withoutCitations, withoutStamp } from "../index/bare-text";
import type { SearchedTerm } from "../pipeline/query";
import { coverage, matchesIn } from "./snippet";

/** About as much as the reranker reads. */
const MOST_CHARACTERS = 600;
const LEAD_IN_CHARACTERS = 200;
const SENTENCE_START = /^|(?<=[.!?] |\n)/g;

/**
 * An entry as the reranker reads it: its headings and the stretch that holds most of the query. A short reply comes after the end of
 * the question, without which it may make no sense.
 */
export function passageOf(entry: Entry, terms: SearchedTerm[], before?: Entry): string {
  const [title, text] = [withoutStamp(entry.title), bestStretch(wordsOf(entry), terms)];
  const own = title && entry.title !== entry.text ? `${title}: ${text}` : text;
  if (!before || own.length + LEAD_IN_CHARACTERS > MOST_CHARACTERS) return own;
  const earlier = wordsOf(before);
  return `${earlier.length > LEAD_IN_CHARACTERS ? earlier.slice(-LEAD_IN_CHARACTERS).replace(/^\S*\s/, "") : earlier}\n${own}`;
}

function wordsOf({ text }: Entry): string {
  return withoutCitations(text)
    .replace(/^ *`{3,}\w*$/gm, "")
    .trim();
}

function bestStretch(text: string, terms: SearchedTerm[]): string {
  if (text.length <= MOST_CHARACTERS) return text;
  const matches = matchesIn(text, terms);
  const starts = Array.from(text.matchAll(SENTENCE_START), ({ index }) => index);
  const worth = starts.map((from) => coverage(matches.filter(({ start, end }) => start >= from && end <= from + MOST_CHARACTERS)));
  const best = starts[worth.indexOf(Math.max(...worth))];
  return text.slice(best, best + MOST_CHARACTERS);
}
