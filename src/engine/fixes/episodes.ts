import { DAY_MS } from "../../platform/local-time";
import type { Attempt } from "../analysis/attempt";
import type { Happening } from "../analysis/happenings";
import type { RecordedEvent } from "../records/event-kinds";
import { errorLines } from "../shell/error-lines";
import { OpenFailures } from "../shell/open-failures";
import { isSameError } from "./error-signature";

export type Run = RecordedEvent<"exec">;
export type Edit = RecordedEvent<"file">;

/** One error of an episode. The numbers are places in the history: the runs that first showed it, last showed it, and showed it gone. */
export interface EpisodeError {
  failure: Run;
  first: number;
  last: number;
  end: number;
}

/** A command from its first failure to its pass, in one checkout. */
export interface Episode {
  attempt: Attempt;
  stages: EpisodeError[];
  proof: number;
}

export const LONGEST_WAIT_MS = 7 * DAY_MS;
/** With more than this between a failure and a pass, nobody can say what the cure was. */
export const MOST_HAPPENINGS = 400;
/** After this long, people have turned to other work. */
export const ATTENTION_MS = 60 * 60_000;
const MOST_STAGES = 20;

export function episodesOf(history: Happening[]): Episode[] {
  const episodes: Episode[] = [];
  const failing = new OpenFailures<Omit<Episode, "proof">>();
  history.forEach(({ event, attempt, checkout }, now) => {
    if (event.type !== "exec" || !attempt?.key || event.verdict === "unknown") return;
    // A pull is the very cure for a rejected push.
    const run = { key: attempt.key, places: attempt.isGit ? [] : [checkout] };
    const endedHere = (stages: EpisodeError[]): EpisodeError[] =>
      stages
        .map((stage, at) => (at === stages.length - 1 ? { ...stage, end: now } : stage))
        .filter(({ last }) => now - last <= MOST_HAPPENINGS && event.time - history[last].event.time <= LONGEST_WAIT_MS)
        .slice(-MOST_STAGES);

    if (event.verdict === "passed") {
      for (const episode of failing.pass(run)) {
        const stages = endedHere(episode.stages).sort((one, other) => one.first - other.first);
        if (stages.length > 0) episodes.push({ attempt: episode.attempt, stages, proof: now });
      }
      return;
    }
    failing.fail(run, (earlier) => {
      const stages = endedHere(earlier?.stages ?? []);
      // A run that was cut down to its summary gives no reason to think that the error has changed.
      const isMute = event.output !== "" && !errorLines(event.output).isExplained;
      const same = isMute ? stages.length - 1 : stages.findIndex(({ failure }) => isSameError(failure.output, event.output));
      const stage = same < 0 ? { failure: event, first: now, last: now } : stages.splice(same, 1)[0];
      // What was edited before a long break, with the error still there after it, was other work.
      if (event.time - history[stage.last].event.time > ATTENTION_MS) stage.first = now;
      return { attempt, stages: [...stages, { ...stage, last: now, end: now }] };
    });
  });
  return episodes;
}
