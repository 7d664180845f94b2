import type { Source } from "../../api/archive";
import { toTheMinute } from "../../api/entry";
import type { CitedLines, Page } from "../../api/memory";
import { MemoryError } from "../../platform/errors";
import { withoutFences } from "../../platform/markdown";
import { clip } from "../../platform/strings";
import { evenTerms, type SearchedTerm } from "../ranking/query";
import { bestMatchIn, coverage, matchesIn } from "../ranking/snippet";
import { readPage, type PageOptions } from "./page";

const MOST_LINES = 5;
const LINE_LENGTH = 420;
const LEAD_IN = 100;

export async function readCitedLines(source: Source, about: string, options: PageOptions): Promise<CitedLines> {
  try {
    return citedLines(await readPage(`${source.path}:${source.startLine}`, options), source, about);
  } catch (error) {
    if (error instanceof MemoryError && error.code === "not_found") return { lines: [], isPartial: false };
    throw error;
  }
}

/** An event can run to pages, so this keeps the lines that share most words with `about`. `page` starts at the source's first line. */
export function citedLines({ text }: Pick<Page, "text">, { startLine, endLine }: Source, about: string): CitedLines {
  const terms = evenTerms(about);
  const all = withoutFences(text)
    .split("\n")
    .map((each, at) => ({ line: startLine + at, text: each }))
    .filter((each) => each.line <= endLine && each.text.trim() !== "");
  const heading = /^#+ (.+)/.exec(all.at(0)?.text ?? "")?.[1];
  const scored = all.slice(heading ? 1 : 0).map((each) => ({ ...each, score: coverage(matchesIn(each.text, terms)) }));
  const best = scored.toSorted((one, other) => other.score - one.score).slice(0, MOST_LINES);
  const isShown = (each: (typeof best)[number]): boolean => scored.length <= MOST_LINES || each.score * 3 >= best[0].score;
  const lines = scored
    .filter((each) => best.includes(each) && isShown(each))
    .map(({ line, text }) => ({ line, text: nearest(text, terms) }));
  return { heading: heading && toTheMinute(heading), lines, isPartial: lines.length < scored.length };
}

/** The stretch of a long line that has most of the words. */
function nearest(text: string, terms: SearchedTerm[]): string {
  if (text.length <= LINE_LENGTH) return text;
  const start = Math.max(0, bestMatchIn(text, terms, LINE_LENGTH - LEAD_IN) - LEAD_IN);
  return `${start > 0 ? "…" : ""}${clip(text.slice(start), LINE_LENGTH)}`;
}
