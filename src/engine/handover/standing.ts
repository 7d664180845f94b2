import { withoutStashedRuns } from "../analysis/happenings";
import { lastRunsIn, leftToFix, type LastRun } from "../analysis/last-runs";
import { openItemsAt } from "../language/open-items";
import { changesFiles, type RecordedEvent } from "../records/event-kinds";
import { hasPurpose } from "../shell/purpose";
import type { Layout } from "../store/layout";
import { compareWithHead } from "./uncommitted";
import type { Work } from "./work";

export interface CheckRun {
  run: RecordedEvent<"exec">;
  /** Files have changed since, so it may turn out otherwise now. */
  isBeforeEdits: boolean;
}

/** A session's work, beside the files as they are now and what has been run since. */
export interface Standing extends Work {
  isInOtherWorktree?: boolean;
  uncommitted: string[];
  failing: CheckRun[];
  passed?: CheckRun;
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
  const checkAt = (at: number): CheckRun[] => {
    const run = steps[at] as RecordedEvent | undefined;
    return run?.type === "exec" ? [{ run, isBeforeEdits: steps.slice(at).some(changesFiles) }] : [];
  };
  const checkOf = ({ sources }: LastRun): CheckRun[] => checkAt(steps.findIndex(({ source }) => source === sources[0]));
  const isTaskCommitted = work.taskFiles.some((path) => committed.includes(path));
  const isOfEarlierTask = ({ sources }: LastRun): boolean => !own.has(sources[0]);
  const isBeforeCommittedEdits = (run: LastRun): boolean => isTaskCommitted && checkOf(run).every(({ isBeforeEdits }) => isBeforeEdits);
  const leftIn = (events: RecordedEvent[], showCommitAfter: (run: LastRun) => boolean): LastRun[] =>
    leftToFix(lastRunsIn(events), { uncommitted, showCommitAfter }).filter(isHere);
  const left = leftIn(work.events, isOfEarlierTask);
  // A later session's run says whether it still fails. Its error is not one that this session saw.
  const stillLeft = left.length > 0 ? leftIn(steps, isBeforeCommittedEdits) : [];
  const failing = left.filter(({ key }) => stillLeft.some((run) => run.key === key)).flatMap(checkOf);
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
  return event.type === "exec" && event.verdict === "passed" && hasPurpose(event.command, "check");
}
