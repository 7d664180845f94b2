import type { Entry } from "../../api/entry";
import { isSameSession } from "../store/isolation";
import type { Layout } from "../store/layout";
import { opensContext, pathFactsOf } from "../store/path-facts";
import type { ContextBuilder } from "./context-builder";
import { among, type EntrySource } from "./entry-source";
import type { Rules } from "./rules";

export interface Pinned {
  /** What people have pinned one by one. */
  chosen: Entry[];
  /** Of MEMORY.md. */
  notes: Entry[];
  /** By file. */
  insights: Entry[][];
  /** By id, what is quoted in place of an entry's text. */
  lines?: ReadonlyMap<string, string>;
}

/** What opens every context. */
export function pinnedOn(
  source: EntrySource,
  paths: { notes: string[]; insights: string[] },
  isGivable: (entry: Entry) => boolean,
): Pinned {
  const entriesOf = (path: string): Entry[] => source.entriesOf(path).filter(isGivable);
  return { chosen: source.pinned().filter(isGivable), notes: paths.notes.flatMap(entriesOf), insights: paths.insights.map(entriesOf) };
}

export function pinnedPaths(source: EntrySource, rules: Rules, layout: Layout, session?: string): { notes: string[]; insights: string[] } {
  const notes = source.paths.filter((path) => opensContext(path, layout.folder));
  const named = [...new Set(rules.alwaysLoad.flatMap((name) => source.paths.filter(among([name], layout))))].filter(
    (path) => !notes.includes(path),
  );
  // Session folders have insights of their own. Only one session's are loaded: the reader's, or else the newest.
  const sessions = named
    .toSorted((one, other) => source.timeOf(one) - source.timeOf(other))
    .flatMap((path) => pathFactsOf(path).session ?? []);
  const chosen = sessions.find((each) => isSameSession(each, session)) ?? sessions.at(-1);
  return { notes, insights: named.filter((path) => (pathFactsOf(path).session ?? chosen) === chosen) };
}

/** Insights may claim half of the room, and either kind takes what the other leaves. Returns the notes and chosen entries that did not fit. */
export function addPinned(
  draft: ContextBuilder,
  { chosen, notes, insights, lines }: Pinned,
  room: number,
  scores: ReadonlyMap<string, number> = new Map(),
): Entry[] {
  const byRelevance = (entries: Entry[]): Entry[] =>
    entries.toSorted((one, other) => (scores.get(other.id) ?? 0) - (scores.get(one.id) ?? 0));
  const take = (entry: Entry): boolean => draft.add(entry, "pinned", { tokens: room - draft.spent("pinned") }, lines?.get(entry.id));
  // The files take turns, so that many findings leave room for the first open question.
  const inTurns = insights
    .flatMap((entries) => entries.map((entry, turn) => ({ entry, turn })))
    .sort((one, other) => one.turn - other.turn);
  const waiting = byRelevance(inTurns.map(({ entry }) => entry)).filter((entry) => draft.spent("pinned") >= room / 2 || !take(entry));
  const cut = [...byRelevance(chosen), ...byRelevance(notes)].filter((entry) => !take(entry));
  for (const entry of waiting) take(entry);
  return cut;
}
