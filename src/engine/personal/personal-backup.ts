import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Restored } from "../../api/backups";
import { decodeText } from "../../platform/decode-text";
import { MemoryError } from "../../platform/errors";
import { personalDir } from "../../platform/user-paths";
import { namesIn, readArchive, writeFiles } from "../backup/archive";
import { newLastingId } from "../store/entry-id";
import { RESTORED } from "../store/memory-files";
import { isPersonalName, parsePersonalNote, PERSONAL_FILE_BYTES, readPersonalNotes, writePersonalNote } from "../store/personal-notes";
import type { SaveOptions } from "./save-personal";

/** A file of its own, since a project's backup may be handed to someone else. */
export function backUpPersonal(file: string, { redact }: SaveOptions): { files: number; bytes: number } {
  const notes = readPersonalNotes(redact);
  if (notes.length === 0) throw new MemoryError("usage", "There are no personal notes to back up.");
  const held = existsSync(file) ? namesIn(file, "personal") : undefined;
  if (existsSync(file) && !held?.some((name) => notes.some((note) => note.name === name)))
    throw new MemoryError("usage", `${file} is there already, and is not a backup of these personal notes. Choose another name.`);
  const files = notes.map(({ name, entry }) => ({ name, read: () => readFileSync(entry.path), modified: new Date(entry.timestamp) }));
  return writeFiles(file, "personal", files);
}

/** Nothing that is there changes. Where a note differs, the backup's waits beside it for the person to choose. */
export function restorePersonal(file: string, { redact, attended }: SaveOptions): Restored {
  const carried = readArchive(file, "personal").map(({ name, read, modified }) => {
    if (!isPersonalName(name) || read().length > PERSONAL_FILE_BYTES)
      throw new MemoryError("storage", `${file} is damaged at ${JSON.stringify(name.slice(0, 100))}. Nothing was restored.`);
    return parsePersonalNote(name, decodeText(read()), modified, redact);
  });
  const [present, result] = [readPersonalNotes(redact), { restored: [], beside: [] } as Restored];
  for (const note of carried.filter(({ body }) => !present.some((each) => each.body === body))) {
    const differs = existsSync(note.entry.path) || present.some(({ entry }) => entry.id === note.entry.id);
    const id = differs ? newLastingId() : note.entry.id;
    const name = differs ? note.name.replace(/\.md$/i, `${RESTORED}${id.slice(0, 6)}.md`) : note.name;
    writePersonalNote({ ...note, name }, { id, ...((differs || !attended) && { unconfirmed: "true" }) });
    result[differs ? "beside" : "restored"].push(join(personalDir(), name));
  }
  return result;
}
