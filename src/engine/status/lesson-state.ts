import type { Entry } from "../../api/entry";
import type { LessonState } from "../../api/lessons";
import type { NoteFacts } from "../store/parse-note";
import { documentOf, isRetired } from "../store/path-facts";

type Placed = Pick<Entry, "id" | "path">;

interface Decided {
  forgotten: ReadonlyMap<string, ReadonlySet<string>>;
  successors: ReadonlyMap<string, string>;
}

/** Not superseded or retired. It is all that can be told with no index. */
export function stillHolds({ id, path }: Placed, successors: Decided["successors"]): boolean {
  return !successors.has(id) && !isRetired(path);
}

export function isForgottenIn({ forgotten }: Decided, { id, path }: Placed): boolean {
  return forgotten.get(path)?.has(id) ?? false;
}

/** What has become of a lesson's note, or of any entry. Rewording a retired one does not bring it back: keeping it does. */
export function stateIn(decided: Decided, entry: Placed): LessonState {
  return isForgottenIn(decided, entry) ? "forgotten" : stillHolds(entry, decided.successors) ? "live" : "retired";
}

/** A person has reworded, kept, pinned or shared this lesson, so another can only dispute it. */
export function isPersonsOwn(note: (NoteFacts & { path: string }) | undefined, pins: ReadonlyMap<string, string>): boolean {
  if (!note?.lesson) return false;
  const isShared = documentOf(note.path) !== "inbox" && !isRetired(note.path);
  return note.lesson.kept === true || isShared || note.pinned !== undefined || pins.has(note.lastingId ?? "");
}
