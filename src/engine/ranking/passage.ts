import { withoutCitations } from "../../api/citations";
import { EVIDENCE_LINES, headingsOver, withoutPinMark, type Entry } from "../../api/entry";
import { withoutFences } from "../../platform/markdown";
import { cutAtStops } from "../text/sentences";
import type { SearchedTerm } from "./query";
import { coverage, matchesIn } from "./snippet";

/** About as much as the reranker reads. */
const MOST_CHARACTERS = 600;
/** Of the turn before, and of the one before that. */
const LEAD_IN_CHARACTERS = [170, 130];
const MOST_WITH_LEAD_IN = 320;

/**
 * An entry as the reranker reads it: its headings and the stretch that holds most of the query. A short turn comes after the ends of
 * those before it, nearest first in `before`, since "I had them for three years" makes no sense alone.
 */
export function passageOf(entry: Entry, terms: SearchedTerm[], before: Entry[] = []): string {
  const own = headed(entry, bestStretch(wordsOf(entry), terms));
  if (own.length > MOST_WITH_LEAD_IN) return own;
  const leadIn = before.map((turn, at) => headed(turn, endOf(wordsOf(turn), LEAD_IN_CHARACTERS[at])));
  return [...leadIn.reverse(), own].join("\n");
}

function headed(entry: Entry, words: string): string {
  const title = headingsOver(entry);
  return title ? `${title}: ${words}` : words;
}

function endOf(text: string, characters: number): string {
  return text.length > characters ? text.slice(-characters).replace(/^\S*\s/, "") : text;
}

function wordsOf({ text, layer }: Entry): string {
  const said = layer === "insights" ? text.replace(EVIDENCE_LINES, "") : text;
  return withoutFences(withoutPinMark(withoutCitations(said))).trim();
}

function bestStretch(text: string, terms: SearchedTerm[]): string {
  if (text.length <= MOST_CHARACTERS) return text;
  const matches = matchesIn(text, terms);
  let read = 0;
  const starts = cutAtStops(text).map(({ length }) => (read += length) - length);
  const worth = starts.map((from) => coverage(matches.filter(({ start, end }) => start >= from && end <= from + MOST_CHARACTERS)));
  const best = starts[worth.indexOf(Math.max(...worth))];
  return text.slice(best, best + MOST_CHARACTERS);
}
