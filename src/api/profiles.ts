import type { Warning } from "../platform/errors";
import { count } from "../platform/strings";

export interface StageTrace {
  stage: string;
  step: string;
  ms: number;
  input: string;
  output: string;
  /** What it changed, without the ids, scores and query that its output repeats. */
  brief: string;
  /** For a step that can use a chat model: how often the model's answer was used, and how often the rules'. */
  forms?: { chat: number; rules: number };
  /** Set when the step failed and was passed over. */
  error?: string;
}

/** The others build the index. */
export function isOfSearch({ stage }: StageTrace): boolean {
  return stage.endsWith("retrieval");
}

/** In milliseconds. */
export type Timing = Record<"count" | "total" | "mean" | "min" | "max", number>;

/** What the index holds, in its saved form. */
export type Footprint = Record<"entries" | `${"text" | "vector" | "metadata" | "index" | "total"}_bytes`, number>;

export interface ProfileList {
  /** `path` is the file of one of the workspace's own. `leavesOut` is a sentence, for one that forgets entries or holds only part of them. */
  profiles: { name: string; structure: string; description: string; leavesOut?: string; active: boolean; path?: string }[];
  /** Each is about the file of the profile that it names. */
  warnings: (Warning & { name: string })[];
}

export interface ProfileHoldings {
  structure: string;
  /** `items`, and whatever its structure has: tiers, things, edges, buckets or keys. */
  counts: Record<string, number>;
  /** How many of the memory's entries it can find. No commit is among them, and no recorded question to memory or answer. */
  entries: number;
  /** Entries that it has yet to take in. */
  pending: number;
  /** What the insertion stages have done since its index was begun. */
  steps: StageTrace[];
}

/** What holds for every profile but `default`, whatever it leaves out. */
export const STILL_FOUND = "No file changes, and default answers where it misses a note or a commit.";

export function describeReach({ entries }: Pick<ProfileHoldings, "entries">, total: number): string {
  return `${entries.toLocaleString("en")} of ${count(total, "entry", "entries")}`;
}

const STAGE_NAMES: Record<string, string | undefined> = {
  "pre-insert": "Preparing entries",
  insert: "Storing entries",
  "post-insert": "Tidying up",
  "pre-retrieval": "Reading the question",
  retrieval: "Finding matches",
  "post-retrieval": "Ordering the results",
};

/** What a stage of the pipeline does, for someone who has not written a profile. */
export function describeStage(stage: string): string {
  return STAGE_NAMES[stage] ?? stage;
}

export function describeForms({ chat, rules }: NonNullable<StageTrace["forms"]>): string {
  return chat === 0 ? "by rules" : rules === 0 ? "by the chat model" : `${chat} by the chat model, ${rules} by rules`;
}

export function describeCounts({ counts }: Pick<ProfileHoldings, "counts">): string {
  const named = (name: string, amount: number): string =>
    (amount === 1 ? name.replace(/ies$/, "y").replace(/s$/, "") : name).replace("_", " ").replace(/^(short|mid|long)$/, "$1-term");
  return Object.entries(counts)
    .map(([name, amount]) => `${amount.toLocaleString("en")} ${named(name, amount)}`)
    .join(", ");
}

export function describeFailure(step: string, error: string): string {
  return `${step} failed and was passed over: ${error}`;
}
