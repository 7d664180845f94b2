import { joinedForms, joinedTiming, type Forms, type StageTrace } from "../../api/profiles";
import type { Hit } from "../../api/search";
import type { Status } from "../../api/status";
import type { Question } from "./suite";

export const MEASURES = ["recall@5", "recall@10", "any@10", "mrr@10", "context_tokens"] as const;
export type Scores = Record<(typeof MEASURES)[number], number>;

export interface Spread {
  mean: number;
  min: number;
  max: number;
  /** The mean of the workspaces' last checkpoints. */
  final: number;
}

export function score({ gold }: Question, hits: Hit[], contextTokens: number): Scores {
  const ranks = gold.map(
    ({ path, start, end }) => hits.findIndex((hit) => hit.path === path && hit.startLine >= start && hit.startLine <= end) + 1 || Infinity,
  );
  const recall = (depth: number): number => ranks.filter((rank) => rank <= depth).length / ranks.length;
  const best = Math.min(...ranks);
  return {
    "recall@5": recall(5),
    "recall@10": recall(10),
    "any@10": Number(best <= 10),
    "mrr@10": 1 / best,
    context_tokens: contextTokens,
  };
}

export function meanScores(all: Scores[]): Scores & { questions: number } {
  const means = MEASURES.map((measure) => [measure, mean(all.map((scores) => scores[measure]))]);
  return { questions: all.length, ...(Object.fromEntries(means) as Scores) };
}

/** One search's trace, as one run of each of its stages. */
export function timingsOf(steps: StageTrace[]): Status["timings"] {
  const timings: Status["timings"] = {};
  for (const { stage, ms } of steps) {
    const total = ms + (timings[stage]?.total ?? 0);
    timings[stage] = { count: 1, total, mean: total, min: total, max: total };
  }
  return timings;
}

/** By strategy, for those that have both forms. */
export function formsOf(steps: StageTrace[]): Record<string, Forms> {
  const sums: ReturnType<typeof formsOf> = {};
  for (const { step, forms } of steps) if (forms) sums[step] = joinedForms(sums[step], forms);
  return sums;
}

/** In milliseconds. `total` is the sum of the stages. */
export function timingSummary(runs: Status["timings"][]): { stages: Status["timings"]; total: number } {
  const stages: Status["timings"] = {};
  for (const [stage, timing] of runs.flatMap((timings) => Object.entries(timings))) stages[stage] = joinedTiming(stages[stage], timing);
  return { stages, total: sum(Object.values(stages).map(({ total }) => total)) };
}

/** Takes each workspace's checkpoints, in order. */
export function memorySummary(workspaces: Record<string, number>[][]): Record<string, Spread> {
  const spreads = Object.keys(workspaces[0][0]).map((key) => {
    const values = workspaces.flat().map((sizes) => sizes[key]);
    const final = mean(workspaces.map((checkpoints) => checkpoints[checkpoints.length - 1][key]));
    return [key, { mean: mean(values), min: Math.min(...values), max: Math.max(...values), final }] as const;
  });
  return Object.fromEntries(spreads);
}

export function mean(values: number[]): number {
  return sum(values) / values.length;
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
