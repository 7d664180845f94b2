import { keyedParts } from "../../capture/commands/command-key";
import { invocationsOf } from "../../capture/commands/invocation";
import { purposeOf } from "../../capture/commands/purpose";
import type { Recorded } from "../../capture/recorded";
import { isSameError } from "./error-signature";

type Run = Recorded<"exec">;

/** One error of an episode. The numbers are places in its history: where the error was first seen, last seen, and seen to be gone. */
export interface Stage {
  failure: Run;
  first: number;
  last: number;
  end: number;
  /** Edits shortly before the failure, since the command last passed. */
  before: Recorded<"file">[];
}

/** A command from its first failure to its pass. */
export interface Episode {
  stages: Stage[];
  proof: Run;
  /** The edits, bulk changes and steps in between. */
  history: Recorded[];
}

/** With more than this between a failure and a pass, nobody can say what the cure was. */
const MOST_CHANGES = 200;
const LONGEST_WAIT_MS = 7 * 24 * 3_600_000;
const MOST_STAGES = 20;
const SHORTLY_MS = 30 * 60_000;

export function episodesOf(events: Recorded[]): Episode[] {
  const episodes: Episode[] = [];
  const history: Recorded[] = [];
  const failing = new Map<string, { stages: Stage[]; latest: Run }>();
  const passedAt = new Map<string, number>();

  const openStages = (key: string, run: Run): Stage[] => {
    const open = failing.get(key);
    if (!open || run.time - open.latest.time > LONGEST_WAIT_MS) return [];
    // The same command with a new variable, or after an install in the same line, is its own step.
    const earlier = describe(open.latest).preparations;
    if (history.at(-1) !== run && describe(run).preparations.some((each) => !earlier.includes(each))) history.push(run);
    if (open.stages.length > 0) open.stages[open.stages.length - 1].end = history.length;
    return open.stages.filter(({ last }) => history.length - last <= MOST_CHANGES).slice(-MOST_STAGES);
  };
  const fail = (key: string, failure: Run): void => {
    const stages = openStages(key, failure);
    const now = history.length;
    const same = stages.findIndex((stage) => isSameError(stage.failure.output, failure.output));
    const recent = history.slice(Math.max(passedAt.get(key) ?? 0, now - 30));
    const before = recent.filter((event) => event.type === "file").filter(({ time }) => failure.time - time <= SHORTLY_MS);
    stages.push({ ...(same < 0 ? { failure, first: now, before } : stages.splice(same, 1)[0]), last: now, end: now });
    failing.set(key, { stages, latest: failure });
  };
  const pass = (key: string, proof: Run): void => {
    const stages = openStages(key, proof);
    failing.delete(key);
    passedAt.set(key, history.length);
    if (stages.length === 0) return;
    const start = Math.max(Math.min(...stages.map(({ first }) => first)), history.length - MOST_CHANGES);
    const placed = stages.map((stage) => ({ ...stage, first: Math.max(stage.first - start, 0), last: stage.last - start, end: stage.end - start }));
    episodes.push({ stages: placed.sort((a, b) => a.first - b.first), proof, history: history.slice(start) });
  };

  for (const event of events) {
    if (event.type === "file" || event.type === "bulk") history.push(event);
    if (event.type !== "exec") continue;
    const { keys, isStep } = describe(event);
    if (keys.length > 0 && event.verdict === "failed") fail(keys.join(" && "), event);
    if (keys.length > 0 && event.verdict === "passed") for (const key of new Set([keys.join(" && "), ...keys])) pass(key, event);
    if (isStep && event.verdict !== "failed" && history.at(-1) !== event) history.push(event);
  }
  return episodes;
}

/** `keys` name what the line tries, and `preparations` what it does first. */
function describe({ command, cwd }: Run): { keys: string[]; preparations: string[]; isStep: boolean } {
  const parts = keyedParts(command, cwd).filter(({ invocation }) => purposeOf(invocation) !== "read");
  const changing = parts.filter(({ invocation }) => purposeOf(invocation) === "change");
  const tried = changing.length === parts.length ? parts.slice(-1) : parts.filter(({ invocation }) => purposeOf(invocation) !== "change");
  const invocations = invocationsOf(command);
  const assignments = invocations.flatMap((invocation) => invocation.assignments);
  const preparing = parts.slice(0, parts.indexOf(tried[0])).map(({ key }) => key);
  const isStep = changing.length > 0 || (parts.length === 0 && assignments.length > 0);
  return { keys: tried.map(({ key }) => key), preparations: [...assignments, ...preparing], isStep };
}
