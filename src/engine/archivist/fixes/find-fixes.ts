import type { Recorded } from "../../capture/recorded";
import { type Episode, episodesOf, type Stage } from "./episodes";
import { tellingError } from "./error-signature";
import { rankEdits, rankSteps } from "./rank-changes";
import { revertedEdits } from "./reverted-edits";
import { isRoutine } from "./routine";

export { isWorthAnAction } from "./routine";

export interface FlakyRun {
  failure: Recorded<"exec">;
  proof: Recorded<"exec">;
  error: string;
}

export interface ProvenFix extends FlakyRun {
  /** The most related file first, and each file's edits in order. */
  changes: Recorded<"file">[];
  /** In the order in which they ran. The proof is one if it set a variable or prepared something that the failure did not. */
  steps: Recorded<"exec">[];
  bulk: Recorded<"bulk">[];
  /** An ordinary red-green cycle: worth finding again, but no insight. */
  routine: boolean;
}

/** `events` are those of all agents, in time order. */
export function findFixes(events: Recorded[]): { fixes: ProvenFix[]; flaky: FlakyRun[] } {
  const fixes: ProvenFix[] = [];
  const flaky: FlakyRun[] = [];
  for (const episode of episodesOf(events)) {
    const { proof, stages, history } = episode;
    for (const stage of stages) {
      const run = { failure: stage.failure, proof, error: tellingError(stage.failure.output) };
      const sinceLastFailure = history.slice(stage.last);
      const undone = revertedEdits(editsIn(sinceLastFailure));
      if (sinceLastFailure.every((event) => event.type === "file" && undone.has(event)) && editsIn(history.slice(stage.first, stage.last)).length * undone.size === 0) flaky.push(run);
      else {
        const cure = cureOf(stage, episode);
        if (cure) fixes.push({ ...run, ...cure });
      }
    }
  }
  return { fixes, flaky };
}

function cureOf({ failure, first, last, end, before }: Stage, { history }: Episode): Omit<ProvenFix, keyof FlakyRun> | undefined {
  if (end === last) return undefined;
  const reverted = revertedEdits(editsIn(history.slice(first)));
  const standing = (to?: number): Recorded[] => history.slice(first, to).filter((event) => event.type !== "file" || !reverted.has(event));
  // If what ended this error was undone, then what came later is its cure.
  const own = standing(end).length > 0 ? standing(end) : standing();
  if (own.length === 0) return undefined;
  const lastTry = new Set(history.slice(last));
  const changes = rankEdits(editsIn(own), failure, (edit) => lastTry.has(edit));
  const steps = rankSteps(own.filter((event) => event.type === "exec"), failure);
  const bulk = own.filter((event) => event.type === "bulk");
  return { changes, steps, bulk, routine: isRoutine(failure, before, changes) };
}

function editsIn(events: Recorded[]): Recorded<"file">[] {
  return events.filter((event) => event.type === "file");
}
