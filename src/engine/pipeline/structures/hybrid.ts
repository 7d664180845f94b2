import type { Collection } from "../../index/collection";
import { byRecency, type Allowed, type Ranking } from "../../index/ranking";
import { ROLES } from "../../index/roles";
import { completeLastWord, correctSpelling } from "../../index/spelling";
import { queryTerms, type QueryTerm } from "../../text/query-terms";
import type { Candidate, Query, Retrieved, SearchedTerm, Structure, Tuning } from "../stages";
import { fuseByRank, fuseByScore } from "./fusion";

export const HYBRID_DEFAULTS = {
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

const USUAL_COVERAGE = 0.6;

/** BM25 and vectors over the same items, fused. */
export function createHybrid(collection: Collection, options: typeof HYBRID_DEFAULTS & Tuning): Structure {
  const { table } = collection;
  const sorted = (candidates: Candidate[]): Candidate[] =>
    candidates.toSorted((one, other) => other.score - one.score || byRecency(table, one.slot, other.slot) || byPlace(one.slot, other.slot));
  const byPlace = (one: number, other: number): number => (table.item(one).entry.id < table.item(other).entry.id ? -1 : 1);

  function retrieve({ text, limit, filter, typing, meaning }: Query): Retrieved {
    const typed = typing ? completeLastWord(collection, queryTerms(text)) : queryTerms(text);
    const { terms, corrections } = correctSpelling(collection, typed);
    const byRank = options.fusion === "rrf";
    const depth = Math.max(limit * options.prefetch, byRank ? 0 : options.depth);
    const keyword = collection.searchKeywords(terms, { k: options.k1, b: options.b }, filter, depth);
    const vector: Ranking | undefined = meaning && collection.searchVectors(meaning.vector, meaning.matrix, filter, depth);
    const shared = withShares(collection, terms);
    const words = collection.bm25.lookUp(terms, { k: options.k1, b: options.b });
    const covered = keyword.top
      .slice(0, 10)
      .map((slot) => words.countsIn(slot).reduce((sum, count, at) => sum + (count && shared[at].share), 0));
    const swayed = options.keyword_weight + options.coverage_sway * (Math.max(0, ...covered) - USUAL_COVERAGE);
    const keywordWeight = !vector ? 1 : meaning?.understood ? swayed : options.unfamiliar_keyword_weight;
    let allowed: Allowed | undefined;
    const scoreOf = byRank ? fuseByRank(vector ? [keyword, vector] : [keyword], options.k) : fuseByScore(keyword, vector, keywordWeight);
    const slots = new Set([...keyword.top, ...(vector?.top ?? [])]);
    return {
      candidates: sorted(Array.from(slots, (slot) => ({ slot, score: scoreOf(slot) })).filter(({ score }) => score > 0)),
      terms: shared,
      corrections,
      scoreOf,
      gainFrom(slot, lenders) {
        const own = words.countsIn(slot);
        const pooled = own.map((count, at) => lenders.reduce((sum, [lender, weight]) => sum + weight * words.countsIn(lender)[at], count));
        return keyword.top.length === 0
          ? 0
          : (keywordWeight * (words.scoreOf(slot, pooled) - words.scoreOf(slot, own))) / keyword.scores[keyword.top[0]];
      },
      isAllowed: (slot) => (allowed ??= collection.allowed(filter))[slot] === 1,
      cosineOf: (slot) => vector?.scores[slot] ?? 0,
    };
  }

  return {
    retrieve,
    sorted,
    latest(filter, limit) {
      const allowed = collection.allowed(filter);
      return sorted(table.living().flatMap((slot) => (allowed[slot] ? [{ slot, score: 0 }] : [])))
        .slice(0, limit)
        .map(({ slot }) => slot);
    },
    insert: (item) => collection.insert(item),
    remove: (slot) => collection.remove(slot),
    status: () => ({ items: table.count }),
    item: (slot) => table.item(slot),
    summary(slot) {
      const { time, terms, role, asking, previous, next } = table.columns;
      return {
        time: time[slot],
        terms: terms[slot],
        role: ROLES[role[slot]],
        asking: asking[slot],
        previous: previous[slot],
        next: next[slot],
      };
    },
  };
}

function withShares({ bm25 }: Collection, terms: QueryTerm[]): SearchedTerm[] {
  // A word that no entry has counts as a rare one, not as infinitely telling.
  const weights = terms.map(({ spellings, weight }) => weight * bm25.idf(Math.max(1, bm25.frequency(spellings))));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return terms.map((term, at) => ({ ...term, share: weights[at] / total }));
}
