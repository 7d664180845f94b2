import type { Ranking } from "../../index/ranking";

type ScoreOf = (slot: number) => number;

/** Reciprocal rank fusion, scaled so that first place in every ranking scores 1. */
export function fuseByRank(rankings: Ranking[], k: number): ScoreOf {
  const scores = new Map<number, number>();
  for (const { top } of rankings) {
    top.forEach((slot, rank) => scores.set(slot, (scores.get(slot) ?? 0) + (k + 1) / (k + rank + 1) / rankings.length));
  }
  return (slot) => scores.get(slot) ?? 0;
}

/** BM25 over its best, and the cosine scaled from the query's mean to its best, because a model's cosines sit in a narrow band. */
export function fuseByScore(keyword: Ranking, vector: Ranking | undefined, keywordWeight: number): ScoreOf {
  const byKeyword: ScoreOf = (slot) => (keyword.scores[slot] ? keyword.scores[slot] / keyword.scores[keyword.top[0]] : 0);
  if (!vector || vector.top.length === 0) return byKeyword;
  const best = vector.scores[vector.top[0]];
  const floor = Math.min(meanOfPresent(vector.scores), best - LEAST_SPREAD);
  return (slot) => {
    // An entry that is still waiting for its vector must not sink for that.
    if (!vector.scores[slot]) return byKeyword(slot);
    return keywordWeight * byKeyword(slot) + (1 - keywordWeight) * Math.max(0, (vector.scores[slot] - floor) / (best - floor));
  };
}

/** Among a handful of entries the mean is next to the best, and scaling from it would blow a hair's difference up into a verdict. */
const LEAST_SPREAD = 0.06;

function meanOfPresent(scores: Float32Array): number {
  let [sum, count] = [0, 0];
  for (let slot = 0; slot < scores.length; slot++) {
    sum += scores[slot];
    if (scores[slot]) count++;
  }
  return sum / count;
}
