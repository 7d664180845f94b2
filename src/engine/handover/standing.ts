import { withoutStashedRuns } from "../analysis/happenings";
import { lastRunsIn, leftToFix, type LastRun } from "../analysis/last-runs";
import { openItemsAt } from "../language/open-items";
import { changesFiles, type RecordedEvent } from "../records/event-kinds";
import { invocationsOf } from "../shell/invocation";
import { purposeOf } from "../shell/purpose";
import type { Layout } from "../store/layout";
import { compareWithHead } from "./uncommitted";
import type { Work } from "./work";

export interface Check {
  run: RecordedEvent<"exec">;
  /** Files have changed since, so it may turn out otherwise now. */
  isBeforeEdits: boolean;
}

/** A session's work, beside the files as they are now and what has been run since. */
export interface Standing extends Work {
  isInOtherWorktree?: boolean;
  uncommitted: string[];
  failing: Check[];
  passed?: Check;
  /** It stopped short, or says itself that something is left. */
  isOpen: boolean;
  /** Nothing is left, and what it changed is no longer in the working tree alone. */
  isFinished: boolean;
}

const MOST_FILES = 100;
const NOT_KNOWN: ReturnType<typeof compareWithHead> = { uncommitted: [], committed: [] };

/** `since` is what other sessions have done here after it. `checkout` holds its files, and is missing once it has been removed. */
export function standingOf(work: Work, since: RecordedEvent[], checkout: Layout | undefined): Standing {
  const { uncommitted, committed } = checkout ? compareWithHead(work.files.slice(0, MOST_FILES), checkout) : NOT_KNOWN;
  const steps = withoutStashedRuns([...work.events, ...since]);
  const own = new Set([...work.taskSteps, ...since].map(({ source }) => source));
  const isHere = ({ branches = [] }: LastRun): boolean => branches.length === 0 || branches.includes(work.last.branch ?? branches[0]);
  // What failed in an earlier task is left behind once that task's changes are committed.
  const left = leftToFix(lastRunsIn(work.events), uncommitted).filter(
    (run) => isHere(run) && (own.has(run.sources[0]) || uncommitted.length > 0),
  );
  const isLeft = (run: LastRun): boolean => isHere(run) && left.some(({ key }) => key === run.key);
  const unsettled = left.length > 0 && since.length > 0 ? leftToFix(lastRunsIn(steps), uncommitted).filter(isLeft) : left;
  const checkAt = (at: number): Check[] => {
    const run = steps[at] as RecordedEvent | undefined;
    return run?.type === "exec" ? [{ run, isBeforeEdits: steps.slice(at).some(changesFiles) }] : [];
  };
  const isTaskCommitted = work.taskFiles.some((path) => committed.includes(path));
  // Only the files show a commit that no record has.
  const wasLeftBehind = ({ isBeforeEdits }: Check): boolean => uncommitted.length === 0 && isBeforeEdits && isTaskCommitted;
  const checkOf = ({ sources }: LastRun): Check[] => checkAt(steps.findIndex(({ source }) => source === sources[0]));
  // A later session's run says whether it still fails. Its error is not one that this session saw.
  const failing = left.filter(({ key }) => unsettled.some((run) => run.key === key && !checkOf(run).every(wasLeftBehind))).flatMap(checkOf);
  const hasOpenItems = work.reply !== undefined && openItemsAt(work.reply.text) >= 0;
  const isOpen = work.isCutOff || work.todo.length > 0 || failing.length > 0 || hasOpenItems;
  const isDone = work.hasCommitted || isTaskCommitted || (!work.reply && work.requests.length + work.files.length === 0);
  return {
    ...work,
    uncommitted,
    failing,
    passed: checkAt(steps.findLastIndex((step) => own.has(step.source) && isPassingCheck(step))).at(0),
    isOpen,
    isFinished: !isOpen && uncommitted.length === 0 && isDone,
  };
}

function isPassingCheck(event: RecordedEvent): boolean {
  return event.type === "exec" && event.verdict === "passed" && invocationsOf(event.command).some((part) => purposeOf(part) === "check");
}
