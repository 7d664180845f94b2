import { foldedText } from "../text/mapped-text";
import { searchForLiterals, type Search } from "./literals";
import { skip } from "./scan";

/** The literal pieces between the stars of a list item. */
export interface Wildcard {
  pieces: string[];
  openStart: boolean;
  openEnd: boolean;
}

const NON_SPACE = /\S*/y;
const SPACE = /\s/;

export function parseWildcard(item: string): Wildcard {
  return { pieces: item.split("*").filter(Boolean), openStart: item.startsWith("*"), openEnd: item.endsWith("*") };
}

/**
 * Reports matches that do not overlap. No regular expression is built from an item, and each piece's search only moves
 * forward, so an item costs one pass over the text for each piece.
 */
export function findWildcard(text: string, { pieces, openStart, openEnd }: Wildcard, report: (start: number, end: number) => void): void {
  if (pieces.length === 0 || !pieces.every((piece) => text.includes(piece))) return;
  const found = pieces.map(() => -1);
  const wordEnds = pieces.map(() => -1);
  const last = pieces.length - 1;

  /** The end of the first occurrence of a piece that a star starting at `from` can reach, or -1. */
  const reach = (index: number, from: number): number => {
    if (found[index] < from) {
      const at = text.indexOf(pieces[index], from);
      found[index] = at < 0 ? Infinity : at;
    }
    if (wordEnds[index] < from) wordEnds[index] = skip(text, NON_SPACE, from);
    return found[index] <= wordEnds[index] ? found[index] + pieces[index].length : -1;
  };

  let done = 0;
  for (let start = text.indexOf(pieces[0]); start >= 0;) {
    let end = start + pieces[0].length;
    for (let index = 1; index <= last && end >= 0; index++) end = reach(index, end);
    if (end < 0) {
      // A later start in the same word can only reach less.
      start = text.indexOf(pieces[0], Math.max(start + 1, wordEnds[1] - pieces[0].length + 1));
      continue;
    }
    if (openEnd) end = skip(text, NON_SPACE, end);
    else if (last > 0 && !SPACE.test(pieces[last])) for (let next = end; next >= 0; next = reach(last, end)) end = next;
    while (openStart && start > done && !SPACE.test(text[start - 1])) start--;
    report(start, end);
    done = end;
    start = text.indexOf(pieces[0], end);
  }
}

// A deny list can come from a repository, so what a list may cost is capped. Earlier items go first.
const MAX_ITEM_LENGTH = 4096;
const MAX_LIST_LENGTH = 65_536;
const MAX_WILDCARD_PIECES = 64;

/** Compiles an allow or deny list into one search, which sees no difference between characters that look the same. */
export function searchForItems(items: string[]): Search {
  const literals: string[] = [];
  const wildcards: Wildcard[] = [];
  let length = 0;
  let pieces = 0;
  for (const item of new Set(items.map((written) => foldedText(written).text.trim()))) {
    // A lone star or letter would match nearly everything.
    if (item.length > MAX_ITEM_LENGTH || item.replace(/[\s*]/g, "").length < 2) continue;
    if ((length += item.length) > MAX_LIST_LENGTH) break;
    const wildcard = parseWildcard(item);
    if (!item.includes("*")) literals.push(item);
    else if ((pieces += wildcard.pieces.length) <= MAX_WILDCARD_PIECES) wildcards.push(wildcard);
  }
  const findLiterals = searchForLiterals(literals);
  return (text, report) => {
    if (literals.length + wildcards.length === 0) return;
    const folded = foldedText(text);
    const reportFolded = (start: number, end: number): void => report(...folded.spanOf(start, end));
    findLiterals(folded.text, reportFolded);
    for (const wildcard of wildcards) findWildcard(folded.text, wildcard, reportFolded);
  };
}
