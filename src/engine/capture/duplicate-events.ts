import { changedLines, hunksOf } from "../../platform/diff-format";
import { contentHash } from "../../platform/hashes";
import type { CondensedEvent } from "../records/event-kinds";
import { commandKey } from "../shell/command-key";
import type { RecentEvents, RecentEvent, EventSource } from "./recent-events";
import type { EventPosition, FoundEvent } from "./session-log";

type Run = Extract<CondensedEvent, { type: "exec" }>;
type Edit = Extract<CondensedEvent, { type: "file" }>;

export interface Reconciled {
  kept: CondensedEvent;
  /** Whose `section` is to say where it was put. */
  recentEvent?: RecentEvent;
  /** Takes the editor's report out of the user's record. Call it once `kept` is on disk: a crash may then double an event, but never lose one. */
  release?: () => void;
}

export interface ReconcileOptions {
  witness: EventSource;
  recent: RecentEvents;
  /** Gives nothing if the section has gone, or its record is a person's now. */
  find: (section: EventPosition) => FoundEvent | undefined;
}

/** Two reports of an edit are cut and merged in different places. */
const SHARE_OF_WORDS = 0.7;

/** Makes one event, the agent's, of a command or edit that several witnesses tell of. Gives what to record, if anything. */
export function reconcile(event: CondensedEvent, scene: ReconcileOptions): Reconciled | undefined {
  return event.type === "exec" ? reconcileRun(event, scene) : event.type === "file" ? reconcileEdit(event, scene) : { kept: event };
}

function reconcileRun(run: Run, { witness, recent, find }: ReconcileOptions): Reconciled | undefined {
  const { exitCode, verdict, durationMs } = run;
  const name = commandKey(run.command, ".");
  const fits = ({ witnesses, outcome }: RecentEvent): boolean =>
    !witnesses.includes(witness) && (exitCode === undefined || (outcome?.exitCode ?? exitCode) === exitCode);
  // The editor may be several runs behind, but an agent waits for its hook, which so tells of the latest.
  const twin = witness === "editor" ? recent.about(name).find(fits) : recent.about(name).findLast(fits);
  if (!twin) return { kept: run, recentEvent: recent.add(name, { witnesses: [witness], outcome: { exitCode, verdict, durationMs } }) };
  const wasEditors = isEditors(twin);
  twin.witnesses.push(witness);
  const found = twin.section && find(twin.section);
  if (twin.section && !found) return undefined;
  const earlier = { ...run, ...found?.event, ...twin.outcome } as Run;
  const kept = wasEditors ? bestOf(run, earlier) : bestOf(earlier, run);
  twin.outcome = { exitCode: kept.exitCode, verdict: kept.verdict, durationMs: kept.durationMs };
  if (wasEditors) return { kept, recentEvent: twin, release: found?.remove };
  twin.section = found?.replace(kept) ?? found?.replace({ ...kept, output: earlier.output });
  return undefined;
}

/** The agent's words, with what only the other witness knows. Only an excerpt that was cut for a failure holds the error. */
function bestOf(agents: Run, other: Run): Run {
  const { exitCode, verdict } = agents.exitCode === undefined && other.exitCode !== undefined ? other : agents;
  return {
    ...agents,
    exitCode,
    verdict,
    cwd: agents.cwd === "." ? other.cwd : agents.cwd,
    durationMs: agents.durationMs ?? other.durationMs,
    output: verdict === "failed" && agents.verdict !== "failed" ? other.output || agents.output : agents.output || other.output,
  };
}

function reconcileEdit(edit: Edit, { witness, recent, find }: ReconcileOptions): Reconciled | undefined {
  const name = `${edit.change === "deleted"} ${edit.path}`;
  const recentEvents = recent.about(name);
  const others = recentEvents.filter(({ witnesses }) => witnesses[0] !== witness);
  // A hook may give the whole file where the same agent's notice gives the change, so their words need not agree.
  const pair = witness === "editor" ? undefined : others.find((each) => !isEditors(each) && each.witnesses.length === 1);
  if (pair) return void pair.witnesses.push(witness);

  const words = changedWords(edit.diff);
  const editors = others.filter(isEditors).flatMap((recentEvent) => {
    const found = recentEvent.section && find(recentEvent.section);
    return found?.event.type === "file" ? { recentEvent, found, seen: found.event } : [];
  });
  const isKnown = editors.length === 0 && others.length > 0 && isAmong(words, wordsToldIn(others));
  if (isKnown && witness !== "notice") return undefined;
  const own = recent.add(name, { witnesses: [witness], words });
  if (isKnown) return undefined;
  const latest =
    editors.findLast(({ recentEvent, seen }) => isAmong(words, [...wordsToldIn([recentEvent]), ...changedWords(seen.diff)])) ??
    editors.at(-1);
  if (!latest) return { kept: edit, recentEvent: own };

  // The editor sees a file, not who wrote to it: one diff may hold a person's edit too, or several of the agent's.
  const { recentEvent, found, seen } = latest;
  const told = [...words, ...hunksOf(edit.diff).flatMap(changedWords)];
  const allTold = [...told, ...wordsToldIn(recentEvents.filter((each) => !isEditors(each)))];
  const isAgents = (hunk: string): boolean => edit.diff === "" || isAmong(changedWords(hunk), allTold);
  const [taken, left] = [true, false].map((side) => hunksOf(seen.diff).filter((hunk) => isAgents(hunk) === side));
  // The editor's hunks have whole lines and their numbers, where an agent may quote a few words.
  const takenWords = changedWords(taken.join("\n"));
  const isSameChange = edit.diff === "" || (takenWords.length > 0 && isAmong(takenWords, told) && isAmong(words, takenWords));
  return {
    kept: isSameChange ? { ...(left.length === 0 ? seen : edit), diff: taken.join("\n") } : edit,
    release() {
      recentEvent.words = recentEvent.words?.filter((word) => !told.includes(word));
      if (left.length === 0) found.remove();
      else recentEvent.section = found.replace({ ...seen, diff: left.join("\n") });
    },
  };
}

function isEditors({ witnesses }: RecentEvent): boolean {
  return witnesses.length === 1 && witnesses[0] === "editor";
}

function wordsToldIn(recentEvents: RecentEvent[]): string[] {
  return recentEvents.flatMap(({ words = [] }) => words);
}

function isAmong(words: string[], known: string[]): boolean {
  return words.filter((word) => known.includes(word)).length >= words.length * SHARE_OF_WORDS;
}

/** An agent may quote part of a line where the editor sees all of it, but both see the same words come and go. */
function changedWords(diff: string): string[] {
  const [removed, added] = (["-", "+"] as const).map(
    (sign) =>
      new Set(
        changedLines(diff, sign)
          .join("\n")
          .match(/[\w\x80-\uffff]+|\S/g),
      ),
  );
  const only = (own: Set<string>, other: Set<string>, mark: string): string[] =>
    [...own].filter((word) => !other.has(word)).map((word) => contentHash(mark + word).slice(0, 4));
  return [...only(removed, added, "-"), ...only(added, removed, "+")];
}
