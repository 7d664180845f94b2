import type { RecordedEvent } from "../records/event-kinds";
import { keyedParts, keyOfParts, type KeyedPart } from "../shell/command-key";
import { gitActionOf } from "../shell/git-command";
import { invocationsOf, isIncomplete } from "../shell/invocation";
import { purposeOf, type Purpose } from "../shell/purpose";

export type Part = KeyedPart & { purpose: Purpose };

/** A command line, taken apart: `CI=1 npm ci && npm test` tries `npm test` after two preparations. */
export interface Attempt {
  /** Empty if the line only reads, or was not recorded whole. */
  key: string;
  /** Without those that only read. */
  parts: Part[];
  /** Where in `parts` the first one that is tried stands. */
  firstTried: number;
  preparations: string[];
  /** What it changes will outlast the line. */
  changesState: boolean;
  /** It is git's own work that is tried, and not that of the hooks of a commit. */
  isGit: boolean;
}

/** In an agent's shell these last for one line, so before another command they are no step for later ones. */
const SHELL_SETTINGS = /^(?:source|\.|unset|ulimit|nvm|conda)$/;

export function attemptOf({ command, cwd }: Pick<RecordedEvent<"exec">, "command" | "cwd">): Attempt {
  const parts = keyedParts(command, cwd)
    .map((part) => ({ ...part, purpose: purposeOf(part.invocation) }))
    .filter(({ purpose }) => purpose !== "read");
  const changing = parts.filter(({ purpose }) => purpose === "change");
  const onlyChanges = changing.length === parts.length;
  const tried = onlyChanges ? parts.slice(-1) : parts.filter(({ purpose }) => purpose !== "change");
  const firstTried = parts.indexOf(tried[0]);
  const assignments = invocationsOf(command).flatMap((invocation) => invocation.assignments);
  const lasts = onlyChanges
    ? parts.length > 0 || /^(?:export |\$env:)/i.test(command)
    : changing.some(({ invocation }) => !SHELL_SETTINGS.test(invocation.program));
  return {
    key: isIncomplete(command) ? "" : keyOfParts(tried),
    parts,
    firstTried,
    preparations: [...assignments, ...parts.slice(0, firstTried).map(({ key }) => key)],
    changesState: lasts && !isIncomplete(command),
    isGit: tried.length > 0 && tried.every(({ invocation }) => (gitActionOf(invocation)?.does ?? "commit") !== "commit"),
  };
}
