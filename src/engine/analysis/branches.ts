import type { RecordedEvent } from "../records/event-kinds";
import { gitActionOf } from "../shell/git-command";
import { invocationsOf } from "../shell/invocation";
import { attemptOf } from "./attempt";

/**
 * For one record's events in order, the branches on which a run counts. A new branch goes on with the work of the one that it left, so
 * a failure counts on those made after it, and a pass on those that its own was made from. None are given for git's own work.
 */
export function branchesOfRuns(events: RecordedEvent[]): (run: RecordedEvent<"exec">) => string[] {
  const made = events.flatMap((event, at) => {
    if (event.type !== "exec" || !event.command.includes("git")) return [];
    return invocationsOf(event.command).flatMap((invocation) => {
      const action = gitActionOf(invocation);
      if (action?.does !== "branch") return [];
      // The command's own event may tell of the new branch already.
      const from = events.slice(0, at + 1).findLast(({ branch }) => branch !== action.to)?.branch;
      return from ? { at, from, to: action.to } : [];
    });
  });
  return (run) => {
    if (!run.branch || attemptOf(run).isGit) return [];
    const [now, branches] = [events.indexOf(run), [run.branch]];
    if (run.verdict === "failed") for (const { at, from, to } of made) if (at > now && branches.includes(from)) branches.push(to);
    if (run.verdict === "passed")
      for (const { at, from, to } of made.toReversed()) if (at <= now && branches.includes(to)) branches.push(from);
    return branches;
  };
}
