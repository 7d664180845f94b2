import { isCommitPath } from "../../api/commits";
import type { Entry, MarkedEntry } from "../../api/entry";
import { mayReplace, type LessonState } from "../../api/lessons";
import { textPartOf } from "../store/entry-id";
import { kindredFiles } from "../store/kindred-files";
import { entryDecidedOn, type Decision } from "../store/ledger";
import type { NoteFacts } from "../store/parse-note";
import { isRetired } from "../store/path-facts";
import { isPersonsOwn } from "./authorship";
import { isAboutCommit } from "./commit-status";

/** Notes from the index, or straight from the disk. */
export interface NoteSet {
  records: ReadonlyMap<string, NoteFacts & { path: string; ids: string[] }>;
  exists(path: string): boolean;
  entriesOf(path: string): Entry[];
  /** The paths of the commits with this message. */
  commitsWith?(messageHash: string): string[];
  /** The file whose front matter has this id. */
  ownerOf(id: string): string | undefined;
}

export interface Resolved {
  /** By path and id, what is forgotten. Each gives the id that was forgotten to hide it: its own, or that of the entry that an answer retells. */
  forgotten: Map<string, Map<string, string>>;
  /** By an entry's present id, the ledger's decision that hides it. */
  retractions: Map<string, Decision>;
  /** The ids that the ledger or front matter names as forgotten, whether or not an entry still has them. */
  retractedIds: Set<string>;
  /** By an entry's present id, the id of the note that replaces it. */
  successors: Map<string, string>;
  /** The paths of pinned entries, by id. */
  pins: Map<string, string>;
  /** Those of the pins, and of the replacements, that only the ledger knows of. */
  pinDecisions: Map<string, Decision>;
  settlements: Map<string, Decision>;
  /** The present ids of the entries that won a contradiction. */
  winners: Set<string>;
  /** Present ids: an agent's note, and the entry that it would replace. */
  challenges: { by: string; against: string }[];
  /** The ledger's decisions that forget or replace something. They outlast its entry, which a rebase or the archivist may take away. */
  endings: { decision: Decision; supersededBy?: string }[];
}

type Placed = Pick<Entry, "id" | "path">;

/** What has become of an entry. Rewording a retired lesson does not bring it back: keeping it does. */
export function stateIn(resolved: Resolved, entry: Placed): LessonState {
  if (resolved.forgotten.get(entry.path)?.has(entry.id)) return "forgotten";
  return isReplaced(entry, resolved.successors) ? "retired" : "live";
}

/** The first cause stays. */
export function markForgotten({ forgotten }: Resolved, { id, path }: Placed, cause = id): void {
  const inFile = forgotten.get(path) ?? new Map<string, string>();
  if (!inFile.has(id)) forgotten.set(path, inFile.set(id, cause));
}

/** Superseded or retired. */
export function isReplaced({ id, path }: Placed, successors: ReadonlyMap<string, string>): boolean {
  return successors.has(id) || isRetired(path);
}

export type DecidedMarks = Pick<MarkedEntry, "supersededBy" | "retired" | "pinned">;

/** The marks that need no index. */
export function marksIn({ successors, pins }: Resolved, { id, path }: Placed): DecidedMarks {
  return {
    ...(successors.has(id) && { supersededBy: successors.get(id) }),
    ...(isRetired(path) && { retired: true }),
    ...(pins.has(id) && { pinned: true }),
  };
}

/** Not forgotten, superseded or retired. */
export function isCurrentIn(resolved: Resolved, entry: Placed): boolean {
  return stateIn(resolved, entry) === "live";
}

/** The one reading of the ledger and of front matter: which entries are forgotten, replaced, challenged or pinned. */
export function resolveDecisions(decisions: Decision[], notes: NoteSet): Resolved {
  const { records } = notes;
  const resolved: Resolved = {
    forgotten: new Map(),
    retractions: new Map(),
    retractedIds: new Set(decisions.flatMap(({ action, id }) => (action === "retract" ? id : []))),
    successors: new Map(),
    pins: new Map(),
    pinDecisions: new Map(),
    settlements: new Map(),
    winners: new Set(),
    challenges: [],
    endings: [],
  };
  const subjects = new Map<string, Entry>();
  const entriesByPath = new Map<string, Entry[]>();
  for (const decision of decisions) {
    const candidates = pathsFor(decision, notes).flatMap((path) => {
      if (!entriesByPath.has(path)) entriesByPath.set(path, notes.entriesOf(path));
      return entriesByPath.get(path) ?? [];
    });
    // Several commits may have one message.
    const found = isCommitPath(decision.path)
      ? candidates.filter((commit) => isAboutCommit(decision, commit))
      : [entryDecidedOn(decision, candidates)];
    for (const subject of found) {
      if (!subject) continue;
      // A pin follows edits that end a replacement.
      if (decision.action !== "pin") subjects.set(decision.id, subject);
      if (decision.action === "pin") {
        resolved.pins.set(subject.id, subject.path);
        resolved.pinDecisions.set(subject.id, decision);
      }
      if (decision.by) resolved.settlements.set(subject.id, decision);
      if (decision.action !== "retract") continue;
      resolved.retractions.set(subject.id, decision);
      for (const entry of candidates) if (entry.id === subject.id) markForgotten(resolved, entry);
    }
  }
  for (const [lost, { by = "" }] of resolved.settlements) {
    const { id, path = "" } = subjects.get(by) ?? { id: by, path: notes.ownerOf(by) };
    // As with a correction, a winner that is forgotten replaces nothing.
    if (resolved.retractions.has(id) || records.get(path)?.retracted) {
      resolved.settlements.delete(lost);
      continue;
    }
    resolved.winners.add(id);
    // A challenge is listed by its first entry, and loses as a whole.
    const loser = records.get(notes.ownerOf(lost) ?? "");
    for (const each of loser?.contradicts ? loser.ids : [lost]) resolved.successors.set(each, id);
  }
  for (const record of records.values()) {
    const { path, lastingId, lesson, retracted, supersedes = [], contradicts = [], pinned = [] } = record;
    for (const id of pinned) resolved.pins.set(id, path);
    if (!retracted && supersedes.length + contradicts.length === 0) continue;
    const { ids } = record;
    if (retracted) for (const id of ids) markForgotten(resolved, { id, path });
    if (retracted && lastingId && notes.ownerOf(lastingId) === path) resolved.retractedIds.add(lastingId);
    if (retracted || ids.length === 0 || resolved.retractions.has(ids[0])) continue;
    for (const old of contradicts) resolved.challenges.push({ by: ids[0], against: subjects.get(old)?.id ?? old });
    for (const old of supersedes) {
      // A person may have kept the old lesson since this one was written.
      const earlier = records.get(notes.ownerOf(old) ?? "");
      if (lesson && earlier?.lesson && !mayReplace(lesson, { ...earlier.lesson, isTheirs: isPersonsOwn(earlier, resolved.pins) })) {
        resolved.challenges.push({ by: ids[0], against: old });
        continue;
      }
      for (const id of earlier?.ids ?? [subjects.get(old)?.id ?? old]) if (id !== ids[0]) resolved.successors.set(id, ids[0]);
    }
  }
  for (const decision of decisions) {
    const subject = subjects.get(decision.id);
    const supersededBy = subject ? resolved.successors.get(subject.id) : (resolved.successors.get(decision.id) ?? decision.by);
    if (decision.action === "retract") resolved.endings.push({ decision });
    else if (decision.action === "supersede" && supersededBy) resolved.endings.push({ decision, supersededBy });
  }
  return resolved;
}

/** Its own file or, when that is gone, any file that may hold the same text or be the same file. */
export function pathsFor(decision: Decision, notes: Pick<NoteSet, "records" | "exists" | "commitsWith">): string[] {
  const { path, id, messageHash, marks } = decision;
  // A rebase gives a commit another id.
  if (isCommitPath(path)) return [...new Set([path, ...((messageHash && notes.commitsWith?.(messageHash)) || [])])];
  if (notes.exists(path)) return [path];
  const holding = [...notes.records.values()].filter(({ ids }) => ids.some((each) => each.startsWith(textPartOf(id))));
  return [
    ...new Set([...holding.map((record) => record.path), ...(Array.isArray(marks) ? kindredFiles(marks, notes.records.values()) : [])]),
  ];
}
