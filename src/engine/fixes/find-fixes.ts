import { runningTimeOf } from "../../api/events";
import { happeningsOf, type Happening } from "../analysis/happenings";
import type { Gap } from "../capture/gaps";
import type { RecordedEvent } from "../records/event-kinds";
import { conversationKey } from "../records/turns";
import { errorLines } from "../shell/error-lines";
import { invocationsOf, isIncomplete } from "../shell/invocation";
import { tellsWhyItFailed } from "../shell/line-kind";
import { settles } from "../shell/test-scope";
import { cureOf, type Cure } from "./cure";
import { episodesOf, type Edit, type Episode, type Run, type EpisodeError } from "./episodes";
import { isSameError } from "./error-signature";
import { FailureClues } from "./evidence";
import { isCosmetic, netChanges, rewrites, standingEdits } from "./net-change";
import { isRoutine } from "./routine";

export interface FlakyRun {
  failure: Run;
  proof: Run;
  error: string;
}

export interface ProvenFix extends FlakyRun, Cure {
  /** When the command first passed. `proof` is later if the fix was rewritten. */
  firstPassed: number;
  /** Every file that was edited on the way, with the one that led the cure at the first pass first. */
  touched: (string | undefined)[];
  /** An ordinary red-green cycle: worth finding again, but no insight. */
  routine: boolean;
  /** Another error came next, and needed a cure of its own before the pass. */
  isPartial: boolean;
  /** Another face of a bug that an earlier fix stands for. */
  isEcho: boolean;
}

/** How long after a pass a rewrite of the fix still belongs to it, and how long its own pass may then take. */
const SOON_MS = 30 * 60_000;
export const FOLLOW_MS = 2 * SOON_MS;
/** In a longer break, anything may have been done out of sight. */
const RERUN_MS = 2 * 60_000;

/** `events` are those of all agents, in time order. `gaps` are the times at which something went unrecorded. What passed long before `since`, or from `before` on, is left out. */
export function findFixes(
  events: RecordedEvent[],
  gaps: Gap[] = [],
  since = -Infinity,
  before = Infinity,
): { fixes: ProvenFix[]; flaky: FlakyRun[] } {
  const [fixes, flaky] = [[] as ProvenFix[], [] as FlakyRun[]];
  const history = happeningsOf(events);
  const owners = new Map<RecordedEvent, ProvenFix>();
  for (const episode of bearingOn(since, episodesOf(history), history)) {
    const proof = history[episode.proof].event as Run;
    if (proof.time >= before) break;
    for (const stage of bugsOf(episode, history)) {
      const { failure } = stage;
      const clues = new FailureClues(failure);
      const between = history.slice(stage.last, stage.end + 1);
      const [from, until] = [between[0].event.time, history[stage.end].event.time + 999];
      const hasGap =
        gaps.some(([start, end]) => start <= until && end >= from) ||
        between.some(({ event }) => event.type === "exec" && isIncomplete(event.command));
      if (stage.end === episode.proof && !hasGap && isBareRerun(between)) {
        flaky.push({ failure, proof, error: clues.error });
        continue;
      }
      if (!showsItsError(failure)) continue;
      const cure = cureOf(stage, history, clues, hasGap || between.some(({ event }) => event.type === "bulk"));
      const lasting = cure && follow(cure, stage, episode, history, clues);
      if (!cure || !lasting) continue;
      const edits = lasting.files.flatMap((file) => file.edits);
      const parts = [...edits, ...lasting.steps];
      const earlier = parts.flatMap((part) => owners.get(part) ?? []);
      if (earlier.some((other) => isSameError(other.failure.output, failure.output))) continue;
      const fix: ProvenFix = {
        ...lasting,
        failure,
        error: clues.error,
        firstPassed: proof.time,
        touched: [
          ...new Set([cure.files.at(0)?.path, undefined, ...editsIn(history.slice(stage.first, episode.proof)).map(({ path }) => path)]),
        ],
        routine: isRoutine(failure, editsBefore(stage, episode, history), edits),
        isPartial: stage.end < episode.proof,
        isEcho: earlier.length === parts.length,
      };
      fixes.push(fix);
      for (const part of parts) if (!owners.has(part)) owners.set(part, fix);
    }
  }
  return { fixes, flaky };
}

/** Those that passed since then, and the earlier ones that may have claimed their edits. */
function bearingOn(since: number, episodes: Episode[], history: Happening[]): Episode[] {
  const timeOf = (at: number): number => history[at].event.time;
  const began = episodes.reduce(
    (least, { stages, proof }) => (timeOf(proof) >= since ? Math.min(least, timeOf(stages[0].first)) : least),
    since,
  );
  return episodes.filter(({ proof }) => timeOf(proof) >= began - FOLLOW_MS);
}

/** A fix under "exited with code 1", or under all that a filter left, would be offered for errors that it does not cure. */
function showsItsError({ command, output }: Run): boolean {
  const { isExplained, errors, tests, values } = errorLines(output);
  const onlyNamesTests = errors.length + values.length === 0 && !tests.some(tellsWhyItFailed);
  return output === "" || (isExplained && !(onlyNamesTests && invocationsOf(command).some(({ joint }) => joint === "|")));
}

/** An error that a try brought about is no bug of its own: the search for the first one's cure goes on through it. */
function bugsOf({ stages }: Episode, history: Happening[]): EpisodeError[] {
  const bugs: EpisodeError[] = [];
  for (const stage of stages) {
    const bug = bugs.at(-1);
    const tries = bug ? editsIn(history.slice(bug.first, stage.first)) : [];
    const { edits: standing } = standingEdits(history.slice(bug?.first ?? stage.first, stage.end), history[stage.first].checkout);
    const mending = editsIn(history.slice(stage.first, stage.end));
    const mayRewrite = (edit: Edit): boolean => rewrites(edit, tries) || (edit.diff === "" && tries.some(({ path }) => path === edit.path));
    const isOwnDoing =
      tries.length > 0 &&
      (mending.some(mayRewrite) ||
        tries.every((edit) => !standing.includes(edit)) ||
        new FailureClues(stage.failure).blames(tries.map(({ diff }) => diff).join("\n")));
    if (bug && isOwnDoing) bug.end = Math.max(bug.end, stage.end);
    else bugs.push({ ...stage });
  }
  return bugs;
}

/** The cure as it stayed. Gives nothing if it was taken back, or rewritten into something that has not passed. */
function follow(
  cure: Cure,
  { first, end }: EpisodeError,
  episode: Episode,
  history: Happening[],
  clues: FailureClues,
): (Cure & { proof: Run }) | undefined {
  const { checkout, event: passed } = history[episode.proof];
  const edits = cure.files.flatMap((file) => file.edits);
  let [proof, stop, unproven] = [episode.proof, end + 1, false];
  for (; stop < history.length && edits.length > 0; stop++) {
    const { event, attempt, checkout: here } = history[stop];
    if (event.time - passed.time > (unproven ? FOLLOW_MS : SOON_MS)) break;
    if (here !== checkout) continue;
    if (event.type === "file") {
      // While a rewrite is under way, the rest of what is done to those files belongs to it.
      const belongs: boolean = unproven ? edits.some(({ path }) => path === event.path) : rewrites(event, edits);
      if (!belongs || isCosmetic(event.diff, event.path)) continue;
      edits.push(event);
      unproven = true;
    } else if (unproven && event.type === "exec" && event.verdict === "passed" && attempt?.key && settles(attempt.key, episode.attempt.key))
      [proof, unproven] = [stop, false];
  }
  const standing = new Set(standingEdits(history.slice(first + 1, stop), checkout).edits);
  const kept = edits.filter((edit) => standing.has(edit));
  const files = netChanges(kept, clues.isAboutLayout);
  if (unproven || (cure.files.length > 0 && files.length === 0)) return undefined;
  // With a part of it thrown away after the last pass, what is left has never passed.
  const proven = new Set(standingEdits(history.slice(first + 1, proof + 1), checkout).edits);
  if (edits.some((edit) => proven.has(edit) && !standing.has(edit))) return undefined;
  return { ...cure, files, proof: history[proof].event as Run };
}

/** The same line again at once, by the same hand, with nothing in between that could write. */
function isBareRerun(happenings: Happening[]): boolean {
  const [failed, passed] = [happenings[0], happenings[happenings.length - 1]];
  const [failure, proof] = [failed.event, passed.event] as Run[];
  const lineOf = ({ attempt }: Happening): string => JSON.stringify([attempt?.key, attempt?.preparations]);
  return (
    lineOf(failed) === lineOf(passed) &&
    conversationKey(failure) === conversationKey(proof) &&
    runningTimeOf(proof, proof.time).began - runningTimeOf(failure, failure.time).ended <= RERUN_MS &&
    happenings
      .slice(1, -1)
      .every(
        ({ event, attempt }) =>
          event.type === "exec" && attempt?.parts.length === 0 && !attempt.changesState && event.exitCode !== undefined,
      )
  );
}

/** The edits shortly before a failure, since its command last passed. */
function editsBefore({ first, failure }: EpisodeError, { attempt }: Episode, history: Happening[]): Edit[] {
  const recent = history.slice(Math.max(first - 60, 0), first).filter(({ event }) => failure.time - event.time <= SOON_MS);
  const passed = recent.findLastIndex(
    (each) => each.event.type === "exec" && each.event.verdict === "passed" && each.attempt?.key === attempt.key,
  );
  return editsIn(recent.slice(passed + 1));
}

function editsIn(happenings: Happening[]): Edit[] {
  return happenings.flatMap(({ event }) => (event.type === "file" ? event : []));
}
