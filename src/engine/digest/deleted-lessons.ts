import type { Lesson } from "../../api/lessons";
import type { TrackedLesson } from "../lessons/current-lessons";
import { idAmong } from "../store/entry-id";
import { createNote } from "../store/folders";
import { documentFoldersOf } from "./documents/document";
import { lessonNote, type Proposal } from "./documents/inbox";
import { deriveHistory, type HistoryServices } from "./history";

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
  const notes = new Map((await deletedNotes(services)).map(({ lesson, note }) => [lesson.id, note]));
  const note = notes.get(idAmong(id, notes.keys()) ?? "");
  if (!note) return;
  createNote(layout, note.path, note.text);
  indexSync.touch();
  await indexSync.sync();
}

async function deletedNotes(services: HistoryServices): Promise<{ lesson: TrackedLesson; note: Proposal }[]> {
  const { layout, catalog, entryStatus } = services;
  const history = await deriveHistory(services);
  const [lessons, statements] = [history.lessons(), entryStatus.statements()];
  const context = { ...documentFoldersOf(layout), isGone: (path: string) => !history.cache.has(path), takenIn: () => new Set<string>() };
  return lessons
    .filter((lesson) => lesson.state === "forgotten" && !lesson.isElsewhere && !catalog.ownerOf(lesson.id) && statements.holds(lesson))
    .map((lesson) => ({ lesson, note: lessonNote(lesson, lessons, context) }));
}
