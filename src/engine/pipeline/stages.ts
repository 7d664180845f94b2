import type { Entry } from "../core/entry";
import type { Filter } from "../index/collection";
import type { Item } from "../index/item";
import type { Role } from "../index/roles";
import type { Correction } from "../index/spelling";
import type { VectorMatrix } from "../index/vector-matrix";
import type { QueryTerm } from "../text/query-terms";

export interface Query {
  text: string;
  limit: number;
  filter: Filter;
  now: Date;
  typing: boolean;
  meaning?: QueryMeaning;
  /** A span of time that the text names, in milliseconds. `alone` when it names nothing else, as in "what did we do yesterday". */
  period?: { since: number; until: number; alone: boolean };
  /** The caller chooses for itself among the copies of a fact. */
  keepRepeats?: boolean;
  /** Asked besides `text`. */
  subQueries?: Query[];
}

export interface QueryMeaning {
  vector: Float32Array;
  matrix: VectorMatrix;
  /** Under this cosine, an entry is probably about something else. */
  relatedCosine: number;
  /** False when the model does not know the query's language. */
  understood: boolean;
}

export interface Candidate {
  slot: number;
  score: number;
}

/** A query's word as it was looked up, with its share of the whole query's weight. */
export type SearchedTerm = QueryTerm & { share: number };

export interface Retrieved {
  /** Best first. */
  candidates: Candidate[];
  terms: SearchedTerm[];
  corrections: Correction[];
  /** The structure's score for any item, candidate or not. 0 when it does not match or is filtered out. */
  scoreOf(slot: number): number;
  /** What an item would gain if the words of these others also counted as its own, each by its weight. */
  gainFrom(slot: number, lenders: [slot: number, weight: number][]): number;
  isAllowed(slot: number): boolean;
  cosineOf(slot: number): number;
}

/** What ranking may know of an item without decoding it. */
export interface ItemSummary {
  time: number;
  terms: number;
  role: Role;
  /** The share of a raw entry's text that is questions. */
  asking: number;
  /** The neighbours' slots in its file, or 0. */
  previous: number;
  next: number;
}

export interface Searchable {
  retrieve(query: Query): Retrieved;
  /** The newest items that pass a filter. */
  latest(filter: Filter, limit: number): number[];
  item(slot: number): Item;
  summary(slot: number): ItemSummary;
  /** Sorts by score, with ties in an order that never depends on the index's history. */
  sorted(candidates: Candidate[]): Candidate[];
}

/** A policy over the collection. */
export interface Structure extends Searchable {
  insert(item: Item): number;
  remove(slot: number): void;
  status(): { items: number };
}

/** What each stage's strategies take and give back, and all that they may touch. */
export interface Stages {
  "pre-insert": { value: Item[]; context: { entry: Entry; memory: Searchable } };
  "post-insert": { value: number[]; context: { memory: Structure } };
  "pre-retrieval": { value: Query; context: { embed: (query: Query) => Promise<QueryMeaning | undefined> } };
  "post-retrieval": { value: Candidate[]; context: { query: Query; retrieved: Retrieved; memory: Searchable } };
}

export type StrategyStage = keyof Stages;
export type Options = Record<string, number | string | boolean>;

/** What the `memory.retrieval.*` settings decide, whatever the profile. */
export interface Tuning {
  k: number;
  prefetch: number;
}

/** The most that a profile may give a numeric option. */
export const LARGEST_OPTION = 10_000;

/** A structure or strategy, as a profile sees it. */
export interface Configurable<Own extends Options = Options> {
  defaults: Own;
  /** For the options that take one of a few words. */
  choices?: Record<string, readonly string[] | undefined>;
}

export interface Strategy<Stage extends StrategyStage, Own extends Options = Options> extends Configurable<Own> {
  run(
    value: Stages[Stage]["value"],
    context: Stages[Stage]["context"],
    options: Own,
  ): Stages[Stage]["value"] | Promise<Stages[Stage]["value"]>;
}
