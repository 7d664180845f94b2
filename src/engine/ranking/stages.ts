import type { Entry } from "../../api/entry";
import type { Filter } from "../index/filters";
import type { QueryVector } from "../index/embeddings";
import type { Item } from "../index/item";
import type { ChatQuestion } from "../models/chat/make-call";
import type { Graph } from "./indexes/graph";
import type { Tiers } from "./indexes/tiers";
import type { Candidate, EdgeType, ItemSummary, Neighbour, Vitals } from "./item-facts";
import type { Configurable, Options } from "./options";
import type { Query, Retrieved } from "./query";

export interface Searchable {
  retrieve(query: Query): Retrieved;
  /** The newest items that pass a filter. */
  latest(filter: Filter, limit: number): number[];
  /** The items most like this one, best first, from a bounded number of comparisons. */
  similar(item: Item | number, most: number): Neighbour[];
  /** The items that an edge, or a shared name, leads to. Each score is the strength of the tie. */
  linked(slot: number, types: readonly EdgeType[]): Candidate[];
  /** Personalised PageRank from these items, scaled to its best. */
  pageRank(seeds: Candidate[]): Map<number, number>;
  item(slot: number): Item;
  summary(slot: number): ItemSummary;
  vitals(slot: number): Vitals;
  /** Sorts by score, with ties in an order that never depends on the index's history. */
  sorted(this: void, candidates: Candidate[]): Candidate[];
  /** Sorted by these new scores. What earlier steps found out about a candidate stays. */
  reweighed(candidates: Candidate[], scoreOf: (candidate: Candidate, at: number) => number): Candidate[];
}

/** A policy over the collection. */
export interface Structure extends Searchable {
  /** The items that it would hold for this one. They are embedded before `insert`. */
  shape(item: Item): Item[];
  /** 0 when there is no room for it. */
  insert(item: Item): number;
  remove(slot: number): void;
  /** Removes an item in favour of another, which is shown with its entry if `absorbed`, and instead of it if `replaced`. */
  retire(slot: number, by: number, how: "absorbed" | "replaced"): void;
  has(slot: number): boolean;
  size(): number;
  living(): number[];
  /** Counts, such as of items, edges and each tier. */
  status(): Record<string, number>;
  optimize(): void;
  readonly graph?: Graph;
  readonly tiers?: Tiers;
}

/** Gives nothing when there is no chat model, no usable reply or an empty one, and the strategy then uses its rules. The trace says which ran. */
export type Ask = <Value extends object>(question: Pick<ChatQuestion<Value>, "request" | "validate">) => Promise<Value | undefined>;

/** Unit vectors for comparing short texts, or nothing without a model. */
export type Compare = (texts: string[]) => Promise<{ vectors: (Float32Array | undefined)[]; relatedCosine: number } | undefined>;

/** The cross-encoder. */
export interface PassageJudge {
  isReady(): boolean;
  /** How well each passage answers the query, as log odds. Nothing when the model fails. */
  score(query: string, passages: string[]): Promise<number[] | undefined>;
}

/** Where an insertion stands in time. */
export interface InsertionTime {
  /** The time of the newest entry taken in. An old memory is replayed as it happened, and an idle one does not age. */
  now: number;
  /** Comes at the end of a run, and ever more rarely within one. Work that reads every item waits for it. */
  atPause: boolean;
  isOpen: (session: string | undefined) => boolean;
}

/** What each stage's strategies take and give back, and all that they may touch. */
export interface Stages {
  "pre-insert": { value: Item[]; context: { entry: Entry; memory: Searchable; ask: Ask } };
  /** The value is the new items that are still there. */
  "post-insert": {
    value: number[];
    context: InsertionTime & { memory: Structure; ask: Ask; compare: Compare; embed: (item: Item) => Promise<void> };
  };
  /** `model` is a preset. Without one, it is the model in use. */
  "pre-retrieval": { value: Query; context: { embed: (query: Query, model?: string) => Promise<QueryVector | undefined>; ask: Ask } };
  /** What is reported as `used` is strengthened after the query ends. */
  "post-retrieval": {
    value: Candidate[];
    context: { query: Query; retrieved: Retrieved; memory: Searchable; reranker?: PassageJudge; used: (slots: number[]) => void };
  };
}

export type StrategyStage = keyof Stages;

/** What a profile must have for a strategy to work. */
export type Need = "a graph" | "tiers" | "a graph or hybrid structure" | "an embedded query";

export interface Strategy<Stage extends StrategyStage, Own extends Options = Options> extends Configurable<Own> {
  needs?: Need;
  /** Says what is wrong with options that are each valid but do not fit together. */
  check?(options: Own): string | undefined;
  /** The presets that it embeds queries with, so that the items get those vectors too. */
  models?(options: Own): string[];
  run(
    value: Stages[Stage]["value"],
    context: Stages[Stage]["context"],
    options: Own,
  ): Stages[Stage]["value"] | Promise<Stages[Stage]["value"]>;
}

export type Strategies = { [Stage in StrategyStage]: Record<string, Strategy<Stage>> };
