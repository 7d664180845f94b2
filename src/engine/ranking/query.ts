import type { Filter } from "../index/filters";
import type { QueryVector } from "../index/embeddings";
import type { Tier } from "../index/item";
import type { Correction } from "../index/spelling";
import { queryTerms, type QueryTerm } from "../text/query-terms";
import type { Candidate } from "./item-facts";

export const INDEXES = ["text", "vector", "graph"] as const;
export type IndexName = (typeof INDEXES)[number];

/** A span of time that a query names, in milliseconds. */
export interface NamedPeriod {
  since: number;
  until: number;
  /** It names nothing else, as in "what did we do yesterday". */
  alone: boolean;
  /** Its other terms, less those that only ask what happened. */
  subject: string[];
  /** In lower case. In an entry that holds one of these, the words are the subject and no time: "last 7 days chart". */
  phrases: string[];
}

export interface Query {
  text: string;
  limit: number;
  filter: Filter;
  now: Date;
  typing: boolean;
  embedding?: QueryVector;
  /** Looked up in place of the words of `text`. */
  keywords?: string[];
  /** Words that may stand for the query's own, and count for less. */
  related?: { words: string[]; weight: number };
  period?: NamedPeriod;
  /** The caller chooses for itself among the copies of a fact. */
  keepRepeats?: boolean;
  /** Asked besides `text`. */
  subQueries?: Query[];
  /** Why memory is not asked at all. */
  skipped?: string;
  /** With none of these, the structure decides. */
  hints?: { indexes?: IndexName[]; tierWeights?: Record<Tier, number>; embeddings?: [embedding: QueryVector, weight: number][] };
}

/** A query's word as it was looked up, with its share of the whole query's weight. */
export type SearchedTerm = QueryTerm & { share: number };

/** For where no index says which words are rare. */
export function evenTerms(text: string): SearchedTerm[] {
  return queryTerms(text).map((term, _, all) => ({ ...term, share: 1 / all.length }));
}

export interface Retrieved {
  /** Best first. */
  candidates: Candidate[];
  terms: SearchedTerm[];
  corrections: Correction[];
  /** The largest share of the query's word weight that one of the best keyword hits holds. */
  coverage: number;
  /** The structure's score for any item, candidate or not. 0 when it does not match or is filtered out. */
  scoreOf(this: void, slot: number): number;
  /** What an item would gain if the words of these others also counted as its own, each by its weight. */
  gainFrom(slot: number, lenders: [slot: number, weight: number][]): number;
  isAllowed(slot: number): boolean;
  cosineOf(slot: number): number;
}
