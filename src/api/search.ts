import type { Warning } from "../platform/errors";
import type { Filters } from "./archive";
import type { MarkedEntry } from "./entry";
import type { ProfileHoldings, StageTrace } from "./profiles";

export type Mode = "hybrid" | "keyword" | "markdown";

export interface ModeReport {
  mode: Mode;
  /** A sentence on why search is less than fully hybrid, and the remedy. */
  reason?: string;
}

export interface SearchRequest extends Filters {
  query: string;
  limit?: number;
  /** As for `fix`. It is no filter. */
  callerSession?: string;
  now?: string;
  /** The last word may be unfinished, and an answer now beats waiting for the model to load, or for the reranker. */
  typing?: boolean;
  /** Skip the look at the files, because the previous call has only just made it. */
  assumeCurrent?: boolean;
  explain?: boolean;
}

/** Offsets into a string, the end excluded. */
export type TextSpan = [start: number, end: number];

export interface Hit extends MarkedEntry {
  score: number;
  /** One line of the text around the best match. */
  snippet: string;
  /** Where the query's words are in `snippet`. */
  highlights: TextSpan[];
  /** The line of the file that `snippet` comes from. A hit is cited by it, unless its whole text is printed under the citation. */
  matchLine: number;
  /** Its text with only the matching rows of a long table. */
  abridged?: string;
  /** Among the top `retrieval.maxFullDocs`. */
  full: boolean;
  /** How much a front end shows unasked: the text, the snippet, or only where it is. */
  detail: "full" | "snippet" | "reference";
  matchedBy: ("keyword" | "meaning")[];
  /** The query's words that it holds, as it spells them. */
  matchedWords: string[];
  /** Neither its words nor its meaning are close to the query. */
  weak?: true;
  /** The profile added it as background, whatever the query. */
  standing?: true;
  /** It tells of a whole session, for a question about a period. Its id and lines are those of the entry where that begins. */
  recap?: true;
  /** The entry that matched, when this one is here because it replaces that. */
  supersedes?: string;
}

/** Entries were searched, the filters left none, `isolateBySession` left none, or there are none. The first says most. */
export const MISSES = ["weak", "filtered", "isolated", "empty"] as const;
export type Miss = (typeof MISSES)[number];

/**
 * What a reader is told. `reason` is about the search, whatever it found, and `degradedBy` says when to pass it on.
 * With good hits, `overview` heads them. Without, `miss` is set, and `describeMiss` tells the first that applies of
 * `skipped`, `overview` and `miss`, followed by `profileNote` and `isolated`. `advice` is that text, to be shown in place of them all.
 */
export interface SearchResult extends ModeReport {
  hits: Hit[];
  /** How many entries the filters let through. */
  searched: number;
  /** Words that the index lacks, with the spelling that was also tried. */
  corrections: { word: string; tried: string }[];
  /** Why there are no hits, or only weak ones. */
  miss?: Miss;
  /** With `miss`: filters were given. */
  narrowed?: true;
  /** With `miss`: `isolateBySession` hid other sessions' records. */
  isolated?: true;
  /** The profile chose not to ask memory, and `profileNote` says why. */
  skipped?: boolean;
  /** The miss as told to a person who searched this one folder, with what to try next. */
  advice?: string;
  /** For a question about a period: how that was read, and how many sessions it has. */
  overview?: string;
  /** With `miss`: why the profile may have missed what memory holds. */
  profileNote?: string;
  /** A preset to offer, when the model in use does not know the query's language. */
  suggestedModel?: "multilingual";
  explain?: StageTrace[];
  /** Settings or decisions that could not be applied. */
  warnings?: Warning[];
}

export interface TrialRequest extends Omit<SearchRequest, "explain" | "assumeCurrent" | "typing"> {
  profile: string;
}

export interface Trial {
  profile: string;
  structure: string;
  holdings?: ProfileHoldings;
  /** With `explain`. Missing while entries are pending. */
  result?: SearchResult;
  /** While entries are pending, what is amiss with the embedding model, which the profile may be waiting for. */
  waiting?: string;
}
