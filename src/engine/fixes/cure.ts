import { posix } from "node:path";
import { changedLines } from "../../platform/diff-format";
import type { Attempt } from "../analysis/attempt";
import type { Happening } from "../analysis/happenings";
import { isLockFile } from "../records/events/file";
import { ABOUT_PUNCTUATION } from "../shell/error-wordings";
import { gitActionOf } from "../shell/git-command";
import { invocationsOf, spelled, type Invocation } from "../shell/invocation";
import { editsInPlace, isFormatter } from "../shell/purpose";
import { ATTENTION_MS, type Edit, type Run, type EpisodeError } from "./episodes";
import { shareAName, type FailureClues } from "./evidence";
import { netChanges, standingEdits, type NetChange } from "./net-change";
import { TEST_FILE } from "./routine";

export interface Cure {
  /** The most related file first. */
  files: NetChange[];
  /** In the order in which they ran. The proof is one if it set a variable or prepared something that the failure did not. */
  steps: Run[];
  /** How many other files and commands may have played a part. */
  leftOut: number;
}

/** Something that differs between the failing state and the passing one. */
interface Candidate {
  file?: NetChange;
  step?: Run;
  evidence: number;
  /** It came after the error was last seen. */
  isInLastTry: boolean;
  /** Upkeep, such as formatting or an upgrade, which is the cure only by evidence or when nothing else happened. */
  isUpkeep: boolean;
  /** A program that we do not know, which may only have been tried out. */
  isDoubtful?: boolean;
}

const MOST = { files: 5, steps: 3 };
/** After this long, people have turned to other work, and what they did then shares words with the error by chance. */
const ATTENTION = { ms: ATTENTION_MS, changes: 3, requests: 1 };
const PROSE = /\.(?:md|mdx|rst|txt|log)$|(?:^|\/)(?:LICENSE|CHANGELOG)$/i;
const UPKEEP = /^\S+ (?:update|upgrade|up|dedupe)\b|@latest| --upgrade| -U |^mkdir /;
const TOLERATES =
  /^(?:continue-on-error|continueOnError|allow_failure|soft_fail): *true\b|^ignore(?:BuildErrors|DuringBuilds|Failures) ?[:=] ?true\b/;
const SKIPS = /\.skip\b|\bx(?=it\(|describe\(|test\()|^(?:@(?:\w+\.)*(?:skip|xfail|Disabled|Ignore)\b|t\.Skip|#\[ignore).*/;

/**
 * What ended an error, or nothing if that cannot be told. A change is part of the cure if evidence links it to the error,
 * or if it is all that happened since the error was last seen. `hasGap` says that something happened which was not recorded.
 */
export function cureOf(stage: EpisodeError, history: Happening[], clues: FailureClues, hasGap: boolean): Cure | undefined {
  const found = [...filesOf(stage, history, clues), ...stepsOf(stage, history, clues)];
  const isEdited = found.some(({ file, isInLastTry }) => file && isInLastTry) && !clues.hasKnownRemedy;
  const candidates = found.filter(({ isDoubtful }) => !(isDoubtful && isEdited));
  if (candidates.some(({ file }) => file && ignoresFailure(file))) return undefined;
  const lastTry = candidates.filter(({ isInLastTry }) => isInLastTry);
  const work = lastTry.filter(({ isUpkeep }) => !isUpkeep);
  const isLate = history[stage.end].event.time - history[stage.last].event.time > ATTENTION.ms;
  const requests = history.slice(stage.last, stage.end).filter(({ event }) => event.type === "message").length;
  if (isLate && (lastTry.length > ATTENTION.changes || requests > ATTENTION.requests)) return undefined;

  let chosen = candidates.filter(({ evidence, isInLastTry, step }) => evidence > 0 && (isInLastTry || !step));
  // A formatter mends the layout of whatever was edited meanwhile.
  if (clues.isAboutLayout && chosen.some(({ step }) => step)) chosen = chosen.filter(({ step }) => step);
  const unexplained = (work.length > 0 ? work : lastTry).filter((each) => !chosen.includes(each));
  // An error names the test that saw it, wherever the fault is.
  const explains = ({ isInLastTry, file }: Candidate): boolean => isInLastTry && !(file && TEST_FILE.test(file.path));
  if (!chosen.some(explains)) {
    const isAlone = unexplained.length === 1 && !isLate && !hasGap && !(unexplained[0].file && clues.hasKnownRemedy);
    const isIdle = unexplained[0]?.isUpkeep && chosen.some(({ isInLastTry }) => isInLastTry);
    if (isAlone && !isIdle) chosen.push(unexplained[0]);
    else if (!chosen.some(({ isInLastTry }) => isInLastTry) || work.some((each) => !chosen.includes(each))) return undefined;
  }
  const linked = work.filter((each) => each.file && chosen.some(({ file }) => file && shareAName(file, each.file as NetChange)));
  const all = [...new Set([...chosen, ...linked])];
  const rank = ({ evidence, isInLastTry }: Candidate): number => evidence + (isInLastTry ? 2 : 0);
  const files = all.toSorted((one, other) => rank(other) - rank(one)).flatMap(({ file }) => file ?? []);
  const steps = candidates.flatMap((each) => (all.includes(each) && each.step) || []);
  if (files.length > MOST.files || steps.length > MOST.steps) return undefined;
  if (steps.some((step) => candidates.some(({ file }) => file && editsFurther(step, file)))) return undefined;
  return { files, steps, leftOut: work.filter((each) => !all.includes(each)).length };
}

function filesOf({ first, last, end, failure }: EpisodeError, history: Happening[], clues: FailureClues): Candidate[] {
  const { edits } = standingEdits(history.slice(first + 1, end + 1), history[first].checkout);
  const recent = new Set(history.slice(last + 1, end).map(({ event }) => event));
  const wasFormatted = history
    .slice(last + 1, end + 1)
    .some(({ attempt }) => attempt?.parts.some(({ invocation }) => isFormatter(invocation)));
  return netChanges(edits, clues.isAboutLayout).flatMap((file) => {
    const isSyntax = ABOUT_PUNCTUATION.test(`${clues.error} ${failure.command}`);
    if (file.isCosmetic && (wasFormatted || !(isSyntax || clues.isAboutLayout))) return [];
    const evidence = isLockFile(file.path) ? 0 : clues.ofFile(file);
    // Rewording a note cures no test, however many of the error's words it holds.
    const isProse = PROSE.test(file.path) && !/requirements|CMakeLists/.test(file.path) && !/docs?\b|markdown|spell/i.test(failure.command);
    if (isProse && evidence < 4) return [];
    const isInLastTry = file.edits.some((edit: Edit) => recent.has(edit));
    return { file, evidence, isInLastTry, isUpkeep: isLockFile(file.path) };
  });
}

function stepsOf({ first, last, end }: EpisodeError, history: Happening[], clues: FailureClues): Candidate[] {
  const { checkout, attempt: failed } = history[last] as Happening & { attempt: Attempt };
  const { undoing } = standingEdits(history.slice(first + 1, end + 1), checkout);
  const steps = new Map<string, Candidate>();
  for (const happening of history.slice(last + 1, end + 1)) {
    const { event, attempt } = happening;
    if (event.type !== "exec" || !attempt || undoing.has(happening) || (happening.checkout !== checkout && !failed.isGit)) continue;
    const isEnd = happening === history[end];
    // What the failing line did too has not helped.
    const parts = (isEnd ? attempt.parts.slice(0, attempt.firstTried) : attempt.parts).filter(({ key, invocation, purpose }) => {
      const git = gitActionOf(invocation)?.does;
      const isMove = git !== undefined && git !== "nothing" && git !== "discard" && git !== "remove";
      const isScratch = invocation.writes.length > 0 && invocation.writes.every((path) => path.startsWith("/tmp/"));
      const isWrappedGit = git === "nothing" && invocation.program !== "git";
      const acts = (purpose === "change" && !isWrappedGit) || (purpose === "run" && !git);
      return acts && !isScratch && (failed.isGit || !isMove) && !(attempt.key === failed.key && failed.preparations.includes(key));
    });
    const settings = attempt.preparations.filter((each) => !each.startsWith("[") && !failed.preparations.includes(each));
    const onlyDropped = isEnd && end === last + 1 && attempt.preparations.length < failed.preparations.length;
    const changes = isEnd
      ? parts.length + settings.length > 0 || onlyDropped
      : attempt.changesState && (attempt.parts.length === 0 || parts.some(({ purpose }) => purpose === "change"));
    const evidence = Math.max(clues.ofStep(parts), changes ? clues.ofSettings(settings) : 0);
    // A line that failed may still have made its change, unless the change is what failed.
    const hasActed =
      isEnd || event.verdict !== "failed" || attempt.firstTried > 0 || parts.some(({ invocation }) => isFormatter(invocation));
    if (!hasActed || (!changes && (evidence === 0 || !attempt.key))) continue;
    const isUpkeep = parts.length > 0 && parts.every(({ invocation }) => isFormatter(invocation) || UPKEEP.test(spelled(invocation)));
    const name = parts.map(({ key }) => key).join() || event.command;
    steps.delete(name);
    steps.set(name, { step: event, evidence, isInLastTry: true, isUpkeep, isDoubtful: !changes });
  }
  return [...steps.values()];
}

/** A script that edits a file which a try had changed does nothing to the failing code, and no record holds the net change. */
function editsFurther({ command, time }: Run, { path, edits }: NetChange): boolean {
  const isInPlace = (part: Invocation): boolean => editsInPlace(part) && part.args.some((arg) => arg.endsWith(posix.basename(path)));
  return edits[0].time <= time && invocationsOf(command).some(isInPlace);
}

/** The error is still there, and only no longer counts. */
function ignoresFailure({ diff }: NetChange): boolean {
  const [added, removed] = (["+", "-"] as const).map((sign) => changedLines(diff, sign).map((line) => line.trim()));
  const fresh = added.filter((line) => line !== "" && !/^#(?!\[)/.test(line) && !removed.includes(line));
  const onlySkips = (line: string): boolean => SKIPS.test(line) && ["", ...removed].includes(line.replace(SKIPS, ""));
  return fresh.length > 0 && fresh.every((line) => TOLERATES.test(line) || onlySkips(line));
}
