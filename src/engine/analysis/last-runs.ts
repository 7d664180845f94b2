import { headOfError } from "../../api/fix-wording";
import { groupBy } from "../../platform/grouping";
import { oneLine } from "../../platform/strings";
import { changesFiles, endsCommitted, type RecordedEvent } from "../records/event-kinds";
import { commandKey } from "../shell/command-key";
import { errorLineOf } from "../shell/error-lines";
import { MISTYPED } from "../shell/error-wordings";
import { invocationsOf, isIncomplete, type Invocation } from "../shell/invocation";
import { OpenFailures } from "../shell/open-failures";
import { hasPurpose, purposeOf, type Purpose } from "../shell/purpose";
import { attemptOf } from "./attempt";
import { branchingsIn, withoutStashedRuns } from "./happenings";
import type { Point } from "./point";
import { retriesIn } from "./retries";

/** How a command last turned out on one branch, in one record. */
export interface LastRun extends Point {
  key: string;
  /** For people: on one line, and cut. */
  command: string;
  passed: boolean;
  /** The line builds, tests or lints. */
  isCheck?: boolean;
  worthAnAction: boolean;
  /** A commit came after it, and no edit after that. */
  wasCommitted?: boolean;
  /** Where it counts. Missing in what an earlier release kept of a removed record. */
  branches?: string[];
}

/**
 * Whether a line still fails is asked of the whole line, on its branch, so a pass after a pull settles it.
 * A fix must show what cured it, and so goes by what was tried, in one checkout.
 */
export function lastRunsIn(all: RecordedEvent[], retries = retriesIn(all)): LastRun[] {
  const events = withoutStashedRuns(all);
  const branchesOf = branchesOfRuns(events);
  const commands = events.flatMap((event) =>
    event.type === "exec" && event.verdict !== "unknown" && !isIncomplete(event.command) ? event : [],
  );
  return Array.from(groupBy(commands, ({ command, cwd, branch }) => `${branch} ${commandKey(command, cwd)}`).values(), (runs) => {
    const run = runs[runs.length - 1];
    const { source, time, agent, session } = run;
    const passed = run.verdict === "passed";
    const text = passed ? "" : headOfError(errorLineOf(run.output));
    const branches = branchesOf(run);
    const worthAnAction = isWorthAnAction(run) && !retries.some(({ failure }) => failure === run) && !wasOvertaken(run, events, branches);
    const [key, command] = [commandKey(run.command, run.cwd), oneLine(run.command, 120)];
    return {
      text,
      sources: [source],
      time,
      agent,
      session,
      key,
      command,
      passed,
      isCheck: hasPurpose(run.command, "check"),
      worthAnAction,
      branches,
      ...(worthAnAction && endsCommitted(events.slice(events.indexOf(run) + 1)) && { wasCommitted: true }),
    };
  });
}

/** What a look at the working tree adds to the records. */
export interface FilesNow {
  /** Of those that the work changed. */
  uncommitted: string[];
  /** Whether they show a commit after this run, which no record need have. */
  showCommitAfter: (run: LastRun) => boolean;
}

/**
 * The failures that still stand, oldest first: they deserve an action item, no later pass has settled them, and no commit has.
 * Whoever went on to commit all the work had cured a failure another way, or did not hold it against the work.
 */
export function leftToFix(runs: LastRun[], files?: FilesNow): LastRun[] {
  return stillFailing(runs).filter((run) => files?.uncommitted.length || !(run.wasCommitted || files?.showCommitAfter(run)));
}

function stillFailing(runs: LastRun[]): LastRun[] {
  const ordered = runs.toSorted(
    (one, other) =>
      one.time - other.time || (one.sources[0].path === other.sources[0].path ? one.sources[0].startLine - other.sources[0].startLine : 0),
  );
  const failing = new OpenFailures<LastRun>();
  for (const run of ordered) {
    const placed = { key: run.key, places: run.branches ?? [] };
    if (run.passed) failing.pass(placed);
    else failing.fail(placed, () => run);
  }
  const left = new Set(failing.items);
  return ordered.filter((run) => run.worthAnAction && left.has(run));
}

/**
 * The branches on which a run counts. A new branch goes on with the work of the one that it left, so a failure counts on those
 * made after it, and a pass on those that its own was made from. None are given for git's own work.
 */
function branchesOfRuns(events: RecordedEvent[]): (run: RecordedEvent<"exec">) => string[] {
  const made = branchingsIn(events);
  return (run) => {
    if (!run.branch || attemptOf(run).isGit) return [];
    const [now, branches] = [events.indexOf(run), [run.branch]];
    if (run.verdict === "failed") for (const { at, from, to } of made) if (at > now && branches.includes(from)) branches.push(to);
    if (run.verdict === "passed")
      for (const { at, from, to } of made.toReversed()) if (at <= now && branches.includes(to)) branches.push(from);
    return branches;
  };
}

/** Work went on after it, and another check then passed, so nothing shows that it was still failing when work stopped. */
function wasOvertaken(run: RecordedEvent<"exec">, events: RecordedEvent[], branches: string[]): boolean {
  const later = events.slice(events.indexOf(run) + 1).filter(({ branch }) => !branch || branches.length === 0 || branches.includes(branch));
  const does = (event: RecordedEvent, purpose: Purpose): boolean =>
    event.type === "exec" && event.verdict === "passed" && hasPurpose(event.command, purpose);
  const changed = later.findIndex((event) => changesFiles(event) || does(event, "change"));
  return changed >= 0 && later.slice(changed).some((event) => does(event, "check"));
}

/** Whether a command left failing deserves an action item: a build or test does, a typing mistake or a one-off probe does not. */
export function isWorthAnAction({ command, verdict, output }: RecordedEvent<"exec">): boolean {
  if (verdict !== "failed" || MISTYPED.test(errorLineOf(output))) return false;
  return invocationsOf(command).some(matters);
}

function matters(invocation: Invocation): boolean {
  const purpose = purposeOf(invocation);
  if (purpose === "read" || purpose === "probe") return false;
  return purpose === "check" || invocation.args.slice(0, 3).some((arg) => /^(?:install|ci|deploy|up|start|dev)$|migrate/.test(arg));
}
