import { runningTimeOf, type GitEvent, type MemoryEvent } from "../../../api/events";
import { currentBranch } from "../../../workspace/git";
import { isResetInPlace } from "../../records/events/git";
import { asksFor } from "../../shell/git-command";
import { condenseEvent, type CondenseOptions } from "../condense-event";
import { wasPaused, type Pause } from "../consent";
import { LIVE_MS, type Ready, type WriterOptions } from "../event-writer";
import type { Operation } from "./find-operations";
import type { GitWork } from "./git-work";

type Options = CondenseOptions & WriterOptions & { pauses: Pause[] };

/** Puts git's operations among a batch, each before whatever ended after it. One is the user's, unless an agent's command asked for it. */
export async function withGitEvents(batch: Ready[], git: GitWork, options: Options): Promise<Ready[]> {
  const [all, events, skew] = [[...batch], batch.map(({ event }) => event), skewOf(options)];
  // The caller's own report stands for ours.
  const isTold = ({ operation }: Operation): boolean => events.some((event) => event.type === "git" && event.operation === operation);
  for (const each of worthRecording(git.operations, events)) {
    if (Date.now() - each.at > LIVE_MS || wasPaused(options.pauses, each.at) || isTold(each)) continue;
    const { operation, commit, message } = each;
    const { agent, session } = events.find((event) => asksFor(event, operation)) ?? {};
    // Operations of one second are told apart by their order alone.
    const left = git.operations.find((other) => other.leftBranch !== undefined && other !== each && other.at >= each.at);
    const event: GitEvent = { type: "git", operation, commit, message, paths: git.pathsOf(each), agent, session, branch: left?.leftBranch };
    const kept = await condenseEvent(event, options);
    if (typeof kept === "string") continue;
    const next = batch.find((ready) => endOf(ready) >= each.at + skew);
    const time = new Date(Math.min(each.at + skew, next?.time.getTime() ?? Infinity));
    all.splice(next ? all.indexOf(next) : all.length, 0, { event, time, kept, isFromGit: true });
  }
  return all;
}

/** Gives a branch to each event that came without one. Git is asked for the current one at most once. */
export function setBranches(batch: Ready[], git: GitWork | undefined, options: WriterOptions): void {
  const skew = skewOf(options);
  let current: string | undefined;
  for (const ready of batch.filter(({ kept }) => kept)) {
    const earlier = ready.isFromGit ? undefined : git?.branchLeftAfter(endOf(ready) - skew);
    ready.event.branch ??= earlier ?? (current ??= currentBranch(options.layout.workspace) ?? "");
  }
}

/** An event with no time of its own is of now. */
function endOf({ event, time }: Ready): number {
  return event.time === undefined ? Infinity : runningTimeOf(event, time.getTime()).ended;
}

/** Git goes by the real clock, and ours may have been set. */
function skewOf({ now }: WriterOptions): number {
  const skew = now().getTime() - Date.now();
  return Math.abs(skew) < 1000 ? 0 : skew;
}

/** The operations that are worth an event. A stash that was made and popped since the last look has left only its reset in git's logs. */
function worthRecording(operations: Operation[], batch: MemoryEvent[]): Operation[] {
  const isAsked = (operation: GitEvent["operation"]): boolean => batch.some((event) => asksFor(event, operation));
  const wasPopped = isAsked("stash") && isAsked("unstash") && !operations.some(({ operation }) => operation === "stash");
  const reset = operations.find(isResetInPlace);
  const kept = operations.filter((each) => (each === reset && wasPopped) || each.operation !== "reset" || each.paths.length > 0);
  if (!reset || !wasPopped) return kept;
  const stash: Operation = { ...reset, operation: "stash", message: "" };
  return [...kept.map((each) => (each === reset ? stash : each)), { ...stash, operation: "unstash", at: kept[kept.length - 1].at }];
}
