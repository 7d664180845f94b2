import { readFileSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { withoutCitations } from "../../api/citations";
import type { Placed } from "../../api/curation";
import type { Entry } from "../../api/entry";
import { isLessonKind, LESSON_KINDS, type Lesson, type LessonFacts, type LessonState } from "../../api/lessons";
import { decodeText } from "../../platform/decode-text";
import { MemoryError } from "../../platform/errors";
import { inline } from "../../platform/markdown";
import { oneLine } from "../../platform/strings";
import { INBOX_FOLDER } from "../../workspace/memory-folder";
import { importanceOf, type PlaybookServices } from "../context/playbook";
import { timesGiven } from "../delivery/receipts";
import { deletedLessons, restoreDeletedNote } from "../digest/deleted-lessons";
import type { HistoryServices } from "../digest/history";
import { newestFirst } from "../index/manifest";
import { firstParagraphOf, relinked } from "../records/citations";
import { isInPersonsWords } from "../status/authorship";
import { lessonBehind } from "../status/corrected-lesson";
import { stateIn } from "../status/resolve-decisions";
import { SharedNotes } from "../status/shared-notes";
import { createNote } from "../store/folders";
import { isRetired } from "../store/path-facts";
import { confirmNote } from "./confirm";
import { forget } from "./decisions";
import { changeField, editLine, fieldNotEditable, setField } from "./edit-note";
import type { NoteServices } from "./note-services";

const KINDS = Object.keys(LESSON_KINDS);

/** Read from the notes, so a person's edits and a teammate's shared lessons count. */
export async function listLessons(wanted: LessonState, services: HistoryServices): Promise<Lesson[]> {
  const { catalog, entryStatus, layout } = services;
  const deleted = wanted === "forgotten" ? await deletedLessons(services) : [];
  const decided = entryStatus.current();
  const entries = [...catalog.records.values()]
    // The archivist's notes from before lessons have no such facts, and are listed once retired.
    .filter(({ lastingId, path }) => lastingId && (lessonBehind(path, catalog, decided) ?? isRetired(path)))
    .flatMap(({ path }) => catalog.entriesOf(path)[0]?.entry ?? [])
    .filter((entry) => stateIn(decided, entry) === wanted);
  const [times, shared] = [timesGiven(layout), new SharedNotes(layout)];
  return (await entryStatus.marked(entries))
    .map((entry): Lesson => {
      const { id, path, timestamp, files = [], supersededBy, disputedBy, pinned, stale, staleReason } = entry;
      const correction = correctionAt(path, services);
      const facts = correction ?? catalog.records.get(path)?.lesson ?? { kind: "gotchas", origin: "agent", commands: [], importance: 1 };
      const text = (!correction && !catalog.lessonIn(path) && entry.title) || firstParagraphOf(entry.text);
      // A correction cites no record, so nothing shows whose it is.
      const team = !correction && shared.isTeams(entry);
      const marks = { supersededBy, disputedBy, pinned, stale, staleReason };
      return {
        id,
        ...facts,
        text,
        path,
        files,
        timestamp,
        sources: team ? [] : shared.sourcesOf(entry),
        state: wanted,
        shared: !entry.local,
        ...(team && { team }),
        given: times.get(id) ?? 0,
        ...marks,
      };
    })
    .concat(deleted.map((lesson) => ({ ...lesson, given: times.get(lesson.id) ?? 0 })))
    .sort(
      (one, other) => KINDS.indexOf(one.kind) - KINDS.indexOf(other.kind) || other.importance - one.importance || newestFirst(one, other),
    );
}

/** A note that corrects a lesson is given to agents in its place, and so is listed there. */
function correctionAt(path: string, services: PlaybookServices): LessonFacts | undefined {
  const { catalog, entryStatus } = services;
  const [note, old] = [catalog.records.get(path), lessonBehind(path, catalog, entryStatus.current())];
  if (!note || !old || note.lesson) return undefined;
  const { kind = "", byAgent, commands = [] } = note;
  const origin = !byAgent || isInPersonsWords(note) ? "person" : "agent";
  return { kind: isLessonKind(kind) ? kind : old.kind, origin, commands, importance: importanceOf(note, services), kept: true };
}

/** Any change to its note makes a lesson the person's. */
export async function keepLesson(id: string, services: NoteServices & HistoryServices): Promise<Placed> {
  const { layout, catalog } = services;
  if (!catalog.ownerOf(id)) await restoreDeletedNote(id, services);
  const entry = lessonEntry(id, services);
  if (services.entryStatus.isCurrent(entry) && (await services.anchors.staleReasons([entry])).size > 0)
    await confirmNote(entry.id, undefined, services);
  await forget(entry.id, true, services);
  const file = layout.fileOf(entry.path);
  if (!(await setField(file, "kept", true))) throw fieldNotEditable(entry.path);
  await outliveSuccessors(entry, services);
  if (!isRetired(entry.path)) return { id: entry.id, path: entry.path };
  const path = layout.localPath(`${INBOX_FOLDER}/${basename(entry.path)}`);
  createNote(layout, path, relinked(decodeText(readFileSync(file)), entry.path, path));
  rmSync(file);
  return { id: entry.id, path };
}

/** A note that replaced it would go on doing so. Both then stand, until the person discards one. */
async function outliveSuccessors({ id }: Entry, { catalog, layout }: NoteServices): Promise<void> {
  for (const { path, supersedes = [] } of [...catalog.records.values()]) {
    if (!supersedes.includes(id)) continue;
    layout.assertContains(layout.fileOf(path));
    if (!(await changeField(layout.fileOf(path), "supersedes", (ids) => ids.filter((old) => old !== id)))) throw fieldNotEditable(path);
  }
}

export async function editLesson({ id, text }: { id: string; text: string }, services: NoteServices & HistoryServices): Promise<Placed> {
  const entry = lessonEntry(id, services);
  const sentence = oneLine(services.redact(text, { keepContacts: true }));
  if (sentence === "" || sentence.length > 1000) throw new MemoryError("usage", "A lesson is one sentence, of up to 1,000 characters.");
  await editLine(services.layout, entry, (line) => {
    const links = line.startsWith(withoutCitations(line)) ? line.slice(withoutCitations(line).length) : "";
    return inline(sentence) + links;
  });
  return keepLesson(id, services);
}

function lessonEntry(id: string, { catalog, entryStatus, layout }: NoteServices): Entry {
  const { entry } = catalog.require(id);
  if (!lessonBehind(entry.path, catalog, entryStatus.current()) && !isRetired(entry.path))
    throw new MemoryError("usage", `${entry.id} is not a lesson.`);
  layout.assertContains(layout.fileOf(entry.path));
  return entry;
}
