import type { Entry } from "../../engine/core/entry";
import { confirmEntry, correctEntry } from "../commands/entry-actions";
import { forgetEntry } from "../commands/forget";
import { openNote } from "../notes/open-note";
import type { MemoryRoot } from "../roots/memory-root";
import type { NoteAction } from "./note-text";

export const NOTE_ACTIONS: Record<NoteAction, (root: MemoryRoot, entry: Entry) => Promise<unknown>> = {
  open: (root, { path, startLine }) => openNote(root.uriOf(path), startLine),
  confirm: confirmEntry,
  correct: correctEntry,
  forget: forgetEntry,
};
