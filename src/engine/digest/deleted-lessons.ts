import type { Lesson } from "../../api/lessons";
import { MemoryError } from "../../platform/errors";
import { OWNER_FILE } from "../../platform/owner-only";
import { createWhole } from "../../platform/whole-file";
import { INBOX_FOLDER } from "../../workspace/memory-folder";
import type { TrackedLesson } from "../lessons/apply-answer";
import { makeLocalFolder } from "../store/folders";
import { placesOf } from "./documents/document";
import { lessonNote, type Proposal } from "./documents/inbox";
import { readHistory, type HistoryServices } from "./history";

/** The lessons that are forgotten only because a person deleted their note. Each has the path that it would come back to. */
export async function deletedLessons(services: HistoryServices): Promise<Omit<Lesson, "given">[]> {
  return (await deletedNotes(services)).map(({ lesson, note: { path } }) => {
    const { id, kind, origin, commands, importance, quote, text, files, sources, time } = lesson;
    const facts = { kind, origin, commands, importance, quote };
    const timestamp = new Date(time).toISOString();
    return { id, ...facts, text, path, files, timestamp, sources, state: "forgotten", shared: false, deleted: true };
  });
}

/** Writes the note again as it was learnt. Any other id is left to the caller. */
export async function restoreDeletedNote(id: string, services: HistoryServices): Promise<void> {
  const { layout, indexSync } = services;
  const note = (await deletedNotes(services)).find(({ lesson }) => lesson.id === id.trim().toLowerCase())?.note;
  if (!note) return;
  const file = layout.fileOf(note.path);
  layout.assertOwn(file);
  makeLocalFolder(layout, INBOX_FOLDER);
  if (!createWhole(file, note.text, OWNER_FILE.mode))
    throw new MemoryError("storage", `${note.path} exists already. Rename it, and try again.`);
  indexSync.touch();
  await indexSync.sync();
}

async function deletedNotes(services: HistoryServices): Promise<{ lesson: TrackedLesson; note: Proposal }[]> {
  const { layout, catalog, entryStatus } = services;
  const history = await readHistory(services);
  const [lessons, holds] = [history.lessons(), entryStatus.statementTest()];
  const context = { ...placesOf(layout), isGone: (path: string) => !history.cache.has(path), takenIn: () => new Set<string>() };
  return lessons
    .filter((lesson) => lesson.state === "forgotten" && !lesson.isElsewhere && !catalog.ownerOf(lesson.id) && holds(lesson))
    .map((lesson) => ({ lesson, note: lessonNote(lesson, lessons, context) }));
}
