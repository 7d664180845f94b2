import type { Collection } from "../../index/collection";
import type { ItemTable } from "../../index/item-table";
import { completeLastWord, correctSpelling } from "../../index/spelling";
import { topSlots, type Allowed, type Ranking } from "../../index/top-slots";
import { languageOf, LANGUAGES, type Language } from "../../text/language";
import { queryTerms, type QueryTerm } from "../../text/query-terms";
import type { ItemStore } from "../item-store";
import type { Tuning } from "../options";
import type { Query, Retrieved, SearchedTerm } from "../query";
import type { Searchable, Structure } from "../stages";
import { baseStructure } from "./base";
import { fuseByRank, fuseByScore, scaledCosines } from "./fusion";

export const LOOK_UP_DEFAULTS = {
  fusion: "weighted",
  k1: 1.2,
  b: 0.75,
  keyword_weight: 0.45,
  /** Keywords count for more when some entry holds most of the query, and for less when none does. */
  coverage_sway: 0.3,
  /** For a query in a language that the model does not know. */
  unfamiliar_keyword_weight: 0.9,
  /** `weighted` reads at least this deep, since later stages reorder freely. */
  depth: 60,
};
export const LOOK_UP_CHOICES = { fusion: ["weighted", "rrf"] };

export type LookUpOptions = typeof LOOK_UP_DEFAULTS & Tuning & { indexes?: string[] };

const USUAL_COVERAGE = 0.6;

/** BM25 and vectors over the same items, fused. Without a vector for the query, text answers whatever was asked for. */
export function lookUp(collection: Collection, query: Query, options: LookUpOptions, sorted: Searchable["sorted"]): Retrieved {
  const { filter, hints } = query;
  const indexes = hints?.indexes ?? options.indexes ?? ["text", "vector"];
  const embedding = indexes.includes("vector") ? query.embedding : undefined;
  const { terms, corrections } = termsOf(collection, query);
  const [byRank, relevance, depth] = [options.fusion === "rrf", { k: options.k1, b: options.b }, depthOf(query, options)];
  const keyword = collection.searchKeywords(indexes.includes("text") || !embedding ? terms : [], relevance, filter, depth);
  const nearest = embedding && collection.searchVectors(embedding.vector, embedding.matrix, filter, depth);
  const unknown = embedding?.understood && indexes.includes("text") ? embedding.unknown : undefined;
  const cosines = nearest && unknown ? withoutUnknown(collection.table, nearest, unknown, depth) : nearest;
  const vector = cosines && hints?.embeddings ? blended(collection, query, depth) : cosines;
  const shared = withShares(collection, terms);
  const words = collection.bm25.lookUp(terms, relevance);
  const covered = keyword.top
    .slice(0, 10)
    .map((slot) => words.countsIn(slot).reduce((sum, count, at) => sum + (count && shared[at].share), 0));
  const coverage = Math.max(0, ...covered);
  const swayed = options.keyword_weight + options.coverage_sway * (coverage - USUAL_COVERAGE);
  const keywordWeight = !vector ? 1 : !indexes.includes("text") ? 0 : embedding?.understood ? swayed : options.unfamiliar_keyword_weight;
  let allowed: Allowed | undefined;
  const rankings = [...(keywordWeight > 0 ? [keyword] : []), ...(vector ? [vector] : [])];
  const isForeign = embedding?.matchWords && outOfReach(collection.table, query.text, keyword);
  const scoreOf = byRank ? fuseByRank(rankings, options.k) : fuseByScore(keyword, vector, keywordWeight, isForeign);
  const slots = new Set([...keyword.top, ...(vector?.top ?? [])]);
  return {
    candidates: sorted(Array.from(slots, (slot) => ({ slot, score: scoreOf(slot) })).filter(({ score }) => score > 0)),
    terms: shared,
    corrections,
    coverage,
    scoreOf,
    gainFrom(slot, lenders) {
      const own = words.countsIn(slot);
      const pooled = own.map((count, at) => lenders.reduce((sum, [lender, weight]) => sum + weight * words.countsIn(lender)[at], count));
      return keyword.top.length === 0
        ? 0
        : (keywordWeight * (words.scoreOf(slot, pooled) - words.scoreOf(slot, own))) / keyword.scores[keyword.top[0]];
    },
    isAllowed: (slot) => (allowed ??= collection.allowed(filter))[slot] === 1,
    cosineOf: (slot) =>
      cosines?.scores[slot] ?? query.embedding?.matrix.cosine(query.embedding.vector, collection.table.columns.vectorKey[slot]) ?? 0,
  };
}

export function depthOf({ limit }: Query, options: LookUpOptions): number {
  return Math.max(limit * options.prefetch, options.fusion === "rrf" ? 0 : options.depth);
}

/** The same answer with other scores. What the filter shuts out is dropped. */
export function rescored(retrieved: Retrieved, scores: Map<number, number>, depth: number, sorted: Searchable["sorted"]): Retrieved {
  const scoreOf = (slot: number): number => (retrieved.isAllowed(slot) ? (scores.get(slot) ?? 0) : 0);
  const candidates = Array.from(scores.keys(), (slot) => ({ slot, score: scoreOf(slot) })).filter(({ score }) => score > 0);
  return { ...retrieved, scoreOf, candidates: sorted(candidates).slice(0, depth) };
}

function termsOf(collection: Collection, { text, keywords, related, typing }: Query): ReturnType<typeof correctSpelling> {
  const written = queryTerms(keywords?.join(" ") ?? text);
  const { terms, corrections } = correctSpelling(collection, typing ? completeLastWord(collection, written) : written);
  if (!related) return { terms, corrections };
  const isNew = ({ spellings }: QueryTerm): boolean =>
    collection.bm25.frequency(spellings) > 0 && !terms.some((term) => term.spellings.includes(spellings[0]));
  const more = queryTerms(related.words.join(" ")).filter(isNew);
  return { terms: [...terms, ...more.map((term) => ({ ...term, weight: term.weight * related.weight }))], corrections };
}

/** Several models' cosines, each scaled to its own band and weighted. */
function blended(collection: Collection, { hints, filter }: Query, depth: number): Ranking {
  const scores = new Float32Array(collection.table.last + 1);
  for (const [{ vector, matrix }, weight] of hints?.embeddings ?? []) {
    const ranking = collection.searchVectors(vector, matrix, filter, depth);
    const scaled = scaledCosines(ranking);
    ranking.scores.forEach((cosine, slot) => cosine && (scores[slot] += weight * scaled(slot) + Number.EPSILON));
  }
  return { scores, top: topSlots(collection.table, scores, depth) };
}

function withShares({ bm25 }: Collection, terms: QueryTerm[]): SearchedTerm[] {
  // A word that no entry has counts as a rare one, not as infinitely telling.
  const weights = terms.map(({ spellings, weight }) => weight * bm25.idf(Math.max(1, bm25.frequency(spellings))));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return terms.map((term, at) => ({ ...term, share: weights[at] / total }));
}

/** Text in a language that the model does not know lies near every query, so those items are left to their keywords. */
function withoutUnknown(table: ItemTable, ranking: Ranking, unknown: Language[], depth: number): Ranking {
  const { language } = table.columns;
  const codes = unknown.map((each) => LANGUAGES.indexOf(each)).filter((code) => language.includes(code));
  if (codes.length === 0) return ranking;
  const scores = ranking.scores.map((cosine, slot) => (codes.includes(language[slot]) ? 0 : cosine));
  return { scores, top: topSlots(table, scores, depth) };
}

/** Tells the items that keywords cannot reach, being in another language than the query. Nothing if no keyword hit has that advantage over them. */
function outOfReach(table: ItemTable, query: string, keyword: Ranking): ((slot: number) => boolean) | undefined {
  const code = LANGUAGES.indexOf(languageOf(query));
  const isForeign = (slot: number): boolean => table.columns.language[slot] !== code;
  return keyword.top.every(isForeign) ? undefined : isForeign;
}

export function byTextAndVectors(holdings: ItemStore, options: Parameters<typeof lookUp>[2]): Structure {
  const base = baseStructure(holdings);
  return { ...base, retrieve: (query) => lookUp(holdings.collection, query, options, base.sorted) };
}
