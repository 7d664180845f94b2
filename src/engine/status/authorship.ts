import type { Entry } from "../../api/entry";
import { PERSON_AGENT } from "../../api/names";
import { INBOX_FOLDER } from "../../workspace/memory-folder";
import type { Layout } from "../store/layout";
import type { NoteFacts } from "../store/parse-note";
import { documentOf, isRetired } from "../store/path-facts";

// How far a person stands behind a note. Each answer allows something else.

/** They said it, or made its wording their own, so it may be given as their rule. Pinning or choosing a note does not make it that. */
export function isInPersonsWords(note: NoteFacts | undefined): boolean {
  return note?.lesson?.origin === "person" || note?.lesson?.kept === true || note?.byAgent === "edited";
}

/**
 * They have reworded, kept, pinned or shared this lesson, so another lesson can only dispute it. Any other edit, as of `importance`, counts too,
 * but no note shows one. Only the archivist can tell and pass `isTouched`. It then writes `contradicts`, by which every reader sees the dispute.
 */
export function isPersonsOwn(
  note: (NoteFacts & { path: string }) | undefined,
  pins: ReadonlyMap<string, string>,
  { isTouched = false } = {},
): boolean {
  if (isTouched) return true;
  if (!note?.lesson) return false;
  const isShared = documentOf(note.path) !== "inbox" && !isRetired(note.path);
  return note.lesson.kept === true || isShared || note.pinned !== undefined || pins.has(note.lastingId ?? "");
}

/** No person wrote, said, edited or shared it, and a digest may retell any of that. Only such an entry may be replaced by an agent. */
export function isInAgentsWords(entry: Entry, note: NoteFacts | undefined, layout: Layout): boolean {
  const folder = layout.localFolderOf(entry.path);
  if (folder === INBOX_FOLDER) return note?.byAgent === "untouched";
  return folder === "raw" && entry.agent !== PERSON_AGENT && entry.role === "turn" && entry.speaker === "assistant";
}
