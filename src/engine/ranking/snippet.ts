import { withoutPinMark, type Entry } from "../../api/entry";
import { splitLink } from "../../api/place";
import type { Hit, TextSpan } from "../../api/search";
import { withoutFences, withoutLinks } from "../../platform/markdown";
import { TermFinder, type Found } from "../text/term-finder";
import type { SearchedTerm } from "./query";

const LENGTH = 200;
const LEAD_IN = 60;
const MOST_WORDS = 8;
const MOST_IN_A_STRETCH = 40;

export type Match = Found<SearchedTerm>;

/** One for each search. Its ranking, a hit's words and its snippet all ask about the same text. */
const finders = new WeakMap<SearchedTerm[], TermFinder<SearchedTerm>>();

export function matchesIn(text: string, terms: SearchedTerm[]): readonly Match[] {
  let finder = finders.get(terms);
  if (!finder) {
    const bySpelling = new Map(terms.flatMap((term) => term.spellings.map((spelling) => [spelling, term] as const)));
    finders.set(terms, (finder = new TermFinder(bySpelling)));
  }
  return finder.in(text);
}

/** The share of the query's weight that these matches cover. */
export function coverage(matches: readonly Match[]): number {
  return [...new Set(matches.map(({ term }) => term))].reduce((sum, { share }) => sum + share, 0);
}

/** For each match, what is covered by the stretch of so many characters that starts with it. */
export function coverageFromEach(matches: readonly Match[], characters: number): number[] {
  return matches.map(({ start }, from) => {
    const held: SearchedTerm[] = [];
    for (let at = from; at < Math.min(matches.length, from + MOST_IN_A_STRETCH); at++) {
      const { term, end } = matches[at];
      if (end <= start + characters && !held.includes(term)) held.push(term);
    }
    return held.reduce((sum, { share }) => sum + share, 0);
  });
}

/** Where the stretch of so many characters starts that covers most of the query. */
export function bestMatchIn(text: string, terms: SearchedTerm[], characters: number): number {
  const matches = matchesIn(text, terms);
  const worth = coverageFromEach(matches, characters);
  return matches[worth.indexOf(Math.max(...worth))]?.start ?? 0;
}

/** The first spelling in the text of each of the query's words. Of an address, only the segments that match. */
export function matchedWordsIn(text: string, terms: SearchedTerm[], matches = matchesIn(text, terms)): string[] {
  const firsts = new Map<string, string>();
  for (const [start, end] of highlightsOf(matches)) {
    const written = text.slice(start, end);
    const words = written.includes("://") ? written.split(/[:/]+/).filter((segment) => matchesIn(segment, terms).length > 0) : [written];
    for (const word of words) if (!firsts.has(word.toLowerCase())) firsts.set(word.toLowerCase(), word);
  }
  return [...firsts.values()].slice(0, MOST_WORDS);
}

/** The stretch of the text that covers most of the query, on one line. */
export function snippetOf({ text: written, endLine }: Entry, terms: SearchedTerm[]): Pick<Hit, "snippet" | "highlights" | "matchLine"> {
  // Fences and the targets of links are no help in one line, unless the match is there. Line breaks stay, for `matchLine`.
  const text = withLabelsForLinks(withoutFences(withoutPinMark(written)), terms);
  const anchor = bestMatchIn(text, terms, LENGTH - LEAD_IN);
  const lineStart = text.slice(0, anchor).lastIndexOf("\n") + 1;
  const start = anchor - lineStart <= LEAD_IN || text.length - lineStart <= LENGTH ? lineStart : wordEdge(text, anchor - LEAD_IN / 2);
  const end = text.length - start <= LENGTH ? text.length : wordEdge(text, start + LENGTH - 15);
  const snippet = (start > lineStart ? "…" : "") + text.slice(start, end).replace(/\s+/g, " ").trim() + (end < text.length ? "…" : "");
  return { snippet, highlights: highlightsOf(matchesIn(snippet, terms)), matchLine: endLine - (text.slice(anchor).split("\n").length - 1) };
}

function withLabelsForLinks(text: string, terms: SearchedTerm[]): string {
  const isAskedFor = (target: string): boolean => splitLink(target).startLine === undefined && matchesIn(target, terms).length > 0;
  return withoutLinks(text, (label, target) => (isAskedFor(target) ? `${label} (${target})` : label));
}

function highlightsOf(matches: readonly Match[]): TextSpan[] {
  // Single characters of Chinese words match all over the place.
  const words = matches.filter(({ term }) => term.kind !== "letter");
  const spans: TextSpan[] = [];
  for (const { start, end } of words.length > 0 ? words : matches) {
    const last = spans.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else spans.push([start, end]);
  }
  return spans;
}

/** The next space if one is near, and never the middle of a surrogate pair. */
function wordEdge(text: string, at: number): number {
  const space = text.slice(at, at + 15).search(/\s/);
  return space >= 0 ? at + space : at + Number(/[\udc00-\udfff]/.test(text[at]));
}
