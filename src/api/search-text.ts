import { count } from "../platform/strings";
import { MISSES, type Miss, type SearchResult } from "./search";

export const UNKNOWN_LANGUAGE = "The model in use does not know this language.";

/** The most telling reason, if no folder has a good hit. */
export function missAcross(results: Pick<SearchResult, "miss">[]): Miss | undefined {
  return results.every(({ miss }) => miss) ? MISSES.find((kind) => results.some(({ miss }) => miss === kind)) : undefined;
}

export function searchedIn(results: Pick<SearchResult, "searched">[]): string {
  const searched = results.reduce((sum, result) => sum + result.searched, 0);
  return count(searched, "entry", "entries");
}

/** Why the search was less than whole. Where there was nothing to search, that made no difference, and goes unsaid. */
export function degradedBy({ reason, searched }: Pick<SearchResult, "reason" | "searched">): string | undefined {
  return searched > 0 ? reason : undefined;
}

/** Where several folders were searched, `prefix` says whose result it is. */
type FolderResult = SearchResult & { prefix?: string };

export function overviewsOf(results: FolderResult[]): string[] {
  return results.flatMap(({ prefix = "", overview }) => (overview ? `${prefix} ${overview}`.trim() : []));
}

/** All that is to be said when no folder has a good hit. What to try next depends on the reader. */
export function describeMiss(results: FolderResult[], nextStep = ""): string {
  const miss = missAcross(results);
  const overviews = miss === "weak" ? overviewsOf(results) : [];
  const why = results.every(({ skipped }) => skipped) ? [] : overviews.length > 0 ? overviews : [whyNothing(miss, results), nextStep];
  const isolation =
    miss !== "isolated" && results.some(({ isolated }) => isolated) && "memory.isolateBySession hides what other sessions recorded.";
  return [...why, ...new Set(results.map(({ profileNote }) => profileNote)), isolation].filter(Boolean).join(" ");
}

function whyNothing(miss: Miss | undefined, results: SearchResult[]): string {
  if (miss === "empty") return "Memory has no entries yet.";
  if (miss === "filtered") return "The filters leave none of the entries.";
  if (miss === "isolated") return "Memory holds only what other sessions recorded, which memory.isolateBySession hides.";
  if (results.every(({ searched }) => searched === 0)) return "Nothing matches.";
  return `Nothing matches${results.some(({ hits }) => hits.length > 0) ? " well" : ""} among ${searchedIn(results)}.`;
}

/** Whether searching one more folder of Markdown could help. */
export function mayBeElsewhere(results: SearchResult[]): boolean {
  const miss = missAcross(results);
  return (miss === "weak" || miss === "empty") && !results.some(({ overview, narrowed }) => overview ?? narrowed);
}

/** "Also tried “pool” for “pol”.", where that search found something. */
export function describeCorrections(results: SearchResult[]): string | undefined {
  const corrections = results.flatMap((result) => (result.miss ? [] : result.corrections));
  const pairs = new Set(corrections.map(({ word, tried }) => `“${tried}” for “${word}”`));
  return pairs.size > 0 ? `Also tried ${[...pairs].join(", ")}.` : undefined;
}
