import type { Warning } from "../platform/errors";
import { count } from "../platform/strings";

/** The stages of the pipeline, in order. `title` is for someone who has not written a profile. */
const STAGE_FACTS = {
  "pre-insert": { title: "Preparing entries", isOfSearch: false },
  insert: { title: "Storing entries", isOfSearch: false },
  "post-insert": { title: "Tidying up", isOfSearch: false },
  "pre-retrieval": { title: "Reading the question", isOfSearch: true },
  retrieval: { title: "Finding matches", isOfSearch: true },
  "post-retrieval": { title: "Ordering the results", isOfSearch: true },
};
export type Stage = keyof typeof STAGE_FACTS;
export const STAGES = Object.keys(STAGE_FACTS) as Stage[];

export interface StageTrace {
  stage: Stage;
  step: string;
  ms: number;
  input: string;
  output: string;
  /** What it changed, without the ids, scores and query that its output repeats. */
  brief: string;
  /** For a step that can use a chat model: how often the model's answer was used, and how often the rules'. */
  forms?: Forms;
  /** Set when the step failed and was passed over. */
  error?: string;
}

export type Forms = Record<"chat" | "rules", number>;

/** The others build the index. */
export function isOfSearch({ stage }: StageTrace): boolean {
  return STAGE_FACTS[stage].isOfSearch;
}

/** In milliseconds. */
export type Timing = Record<"count" | "total" | "mean" | "min" | "max", number>;

export function joinedTiming(earlier: Timing | undefined, latest: Omit<Timing, "mean">): Timing {
  const [count, total] = [(earlier?.count ?? 0) + latest.count, (earlier?.total ?? 0) + latest.total];
  const { min, max } = earlier ?? latest;
  return { count, total, mean: total / count, min: Math.min(min, latest.min), max: Math.max(max, latest.max) };
}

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

/** Said before a profile that has a `leavesOut` is used. */
export function describePartial(name: string): string {
  return `The ${name} profile does not search everything.`;
}

export function describeReach({ entries }: Pick<ProfileHoldings, "entries">, total: number): string {
  return `${entries.toLocaleString("en")} of ${count(total, "entry", "entries")}`;
}

export function describeStage(stage: string): string {
  return STAGE_FACTS[stage as Stage]?.title ?? stage;
}

export function joinedForms(earlier: Forms | undefined, latest: Forms): Forms {
  return { chat: (earlier?.chat ?? 0) + latest.chat, rules: (earlier?.rules ?? 0) + latest.rules };
}

export function describeForms({ chat, rules }: Forms): string {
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
