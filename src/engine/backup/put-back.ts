import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { basename, dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Restored } from "../../api/backups";
import { decodeText, decodeToEdit, encodeLike } from "../../platform/decode-text";
import { shortHash } from "../../platform/hashes";
import { objectIn, parseJson } from "../../platform/json";
import { OWNER_FOLDER } from "../../platform/owner-only";
import { USUAL_MODE, writeWhole } from "../../platform/whole-file";
import { BOOKKEEPING_FOLDER, isBookkeeping, localFolderOf } from "../../workspace/memory-folder";
import { withCaptureLock } from "../capture/capture-lock";
import { joinGaps } from "../capture/gaps";
import { withArchivistLock } from "../digest/archivist";
import { joinLessons } from "../lessons/lesson-store";
import { SHARED_FILE, SharedNotes } from "../status/shared-notes";
import { createMemoryFolder, makeLocalFolder } from "../store/folders";
import { ARCHIVIST_FILES, type Layout } from "../store/layout";
import { Ledger } from "../store/ledger";
import { fileNamed, restoredName } from "../store/memory-files";
import type { BackupFile } from "./archive";
import { CarriedEdits } from "./carried-edits";
import { joinRecords } from "./join-records";
import { startsWith } from "./spare-copy";

/** Adds files to a memory that may have moved on. Nothing that is there is lost, and a second run changes nothing. */
export function putBack(files: BackupFile[], layout: Layout): Promise<Restored> {
  for (const { name } of files) layout.assertOwn(fileNamed(layout, name));
  createMemoryFolder(layout);
  return withArchivistLock(layout, () =>
    withCaptureLock(layout, () => {
      const result: Restored = { restored: [], beside: [] };
      const isAuthorship = ({ name }: BackupFile): boolean => name === `${BOOKKEEPING_FOLDER}/${ARCHIVIST_FILES.generated}`;
      const edits = new CarriedEdits(layout, files.findLast(isAuthorship)?.read());
      for (const carried of files.filter((each) => !isAuthorship(each)))
        underOwnLock(carried, layout, () => place(carried, layout, edits, result));
      const state = layout.localFile(ARCHIVIST_FILES.generated);
      if (files.some(isAuthorship) && !existsSync(state)) result.restored.push(layout.pathOf(state));
      edits.save();
      // The lessons that came may be from before today's masking rules.
      if (result.restored.includes(layout.pathOf(layout.localFile(ARCHIVIST_FILES.lessons))))
        rmSync(layout.localFile(ARCHIVIST_FILES.maskedBy), { force: true });
      return result;
    }),
  );
}

/** Two files are written by people's commands, which wait for neither the archivist nor capture. */
function underOwnLock({ name }: BackupFile, layout: Layout, write: () => void): void {
  const file = fileNamed(layout, name);
  if (file === layout.ledgerFile) Ledger.locked(layout, write);
  else if (file === layout.localFile(SHARED_FILE)) SharedNotes.locked(layout, write);
  else write();
}

function place({ name, read, modified }: BackupFile, layout: Layout, edits: CarriedEdits, result: Restored): void {
  const [file, bytes, folder] = [fileNamed(layout, name), read(), localFolderOf(name)];
  const present = existsSync(file) ? readFileSync(file) : undefined;
  const write = (to: string, content: Buffer, list = result.restored): void => {
    layout.assertOwn(to);
    if (folder) makeLocalFolder(layout, folder);
    mkdirSync(dirname(to), folder ? OWNER_FOLDER : { recursive: true });
    writeWhole(to, content, { durable: false, ...(!folder && { newMode: USUAL_MODE }) });
    if (content === bytes) utimesSync(to, modified, modified);
    list.push(layout.pathOf(to));
  };
  if (present && startsWith(present, bytes)) return;
  if (!present || startsWith(bytes, present)) {
    edits.adopt(layout.pathOf(file));
    return write(file, bytes);
  }
  if (isBookkeeping(name) && !name.endsWith(".bin")) {
    const both = joinedBookkeeping(name, present.toString(), bytes.toString());
    return both === present.toString() ? undefined : write(file, Buffer.from(both));
  }
  const record = folder === "raw" ? joinRecords(decodeToEdit(present), decodeToEdit(bytes)) : undefined;
  if (record !== undefined) return record === decodeToEdit(present) ? undefined : write(file, encodeLike(present, record));
  const theirs = edits.carryOver(layout.pathOf(file), decodeText(bytes), decodeText(present));
  if (theirs === undefined) {
    const beside = restoredName(file, shortHash(bytes.toString("latin1"), 4));
    if (!existsSync(beside)) write(beside, bytes, isBookkeeping(name) ? result.restored : result.beside);
  } else if (theirs !== "") {
    appendFileSync(file, theirs);
    result.restored.push(layout.pathOf(file));
  }
}

/** Journals are joined line by line, in the order of time. */
function joinedBookkeeping(name: string, present: string, carried: string): string {
  if (name.endsWith(".json")) {
    const both = joinedJson(basename(name), present, carried);
    return isDeepStrictEqual(both, parseJson(present)) ? present : JSON.stringify(both);
  }
  const known = new Set(present.split("\n"));
  const added = carried.split("\n").filter((line) => line && !known.has(line));
  const all = [...added, ...present.split("\n").filter(Boolean)].map((line) => ({
    line,
    time: Date.parse((objectIn(line) as { time?: string }).time ?? "") || 0,
  }));
  return added.length === 0
    ? present
    : `${all
        .sort((one, other) => one.time - other.time)
        .map(({ line }) => line)
        .join("\n")}\n`;
}

/** A file's owner says how it is joined, unless it is a flat object. There, what is here wins. */
function joinedJson(name: string, present: string, carried: string): unknown {
  if (name === ARCHIVIST_FILES.gaps) return joinGaps(parseJson(present), parseJson(carried));
  const [here, there] = [present, carried].map(objectIn);
  if (name === ARCHIVIST_FILES.lessons) return joinLessons(here, there);
  return Object.keys(there).every((key) => key in here) ? parseJson(present) : { ...there, ...here };
}
