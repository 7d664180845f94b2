import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Restored } from "../../api/backups";
import { decodeText, decodeToEdit, encodeLike } from "../../platform/decode-text";
import { MemoryError } from "../../platform/errors";
import { personalDir } from "../../platform/user-paths";
import { readArchive, writeFiles } from "../backup/archive";
import { newLastingId, SHORT_ID } from "../store/entry-id";
import { restoredName } from "../store/memory-files";
import { createPersonalNote, parsePersonalNote, readPersonalNotes, twinAmong } from "../store/personal-notes";
import { withFields } from "../text/fields";
import type { SaveOptions } from "./save-personal";

/** A file of its own, since a project's backup may be handed to someone else. */
export function writePersonalBackup(file: string, { redact }: SaveOptions): { files: number; bytes: number } {
  const notes = readPersonalNotes(redact);
  if (notes.length === 0) throw new MemoryError("usage", "There are no personal notes to back up.");
  const files = notes.map(({ name, entry }) => ({ name, read: () => readFileSync(entry.path), modified: new Date(entry.timestamp) }));
  return writeFiles(file, "personal", files);
}

/** Nothing that is there changes. Where a note differs, the backup's waits beside it for the person to choose. */
export function restorePersonalBackup(file: string, { redact, attended }: SaveOptions): Restored {
  const carried = readArchive(file, "personal").map(({ name, read, modified }) => {
    const bytes = read();
    return { ...parsePersonalNote(name, decodeText(bytes), modified, redact), bytes };
  });
  const [present, result] = [readPersonalNotes(redact), { restored: [], beside: [] } as Restored];
  for (const note of carried.filter(({ body }) => !twinAmong(present, body))) {
    const differs = existsSync(note.entry.path) || present.some(({ entry }) => entry.id === note.entry.id);
    const id = differs ? newLastingId() : note.entry.id;
    const name = differs ? restoredName(note.name, id.slice(0, SHORT_ID)) : note.name;
    const text = withFields(decodeToEdit(note.bytes), { id, ...((differs || !attended) && { unconfirmed: true }) });
    createPersonalNote(name, encodeLike(note.bytes, text));
    result[differs ? "beside" : "restored"].push(join(personalDir(), name));
  }
  return result;
}
