import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Moved } from "../../api/backups";
import { MemoryError } from "../../platform/errors";
import { trackedFiles } from "../../workspace/git";
import {
  BOOKKEEPING_FOLDER,
  DAILY_NAME,
  FORMAT_FILE,
  hasOwnName,
  IGNORE_FILE,
  INBOX_FOLDER,
  isBookkeeping,
  isMark,
  isNoteFile,
  isToolLog,
  KNOWLEDGE_FOLDER,
  LOCAL_FOLDERS,
  localFolderOf,
  META_FOLDER,
  OTHER_FOLDER,
} from "../../workspace/memory-folder";
import { hasRecordName } from "../records/record-format";
import { createMemoryFolder, makeLocalFolder } from "../store/folders";
import { Layout } from "../store/layout";
import { filesUnder, isWorthKeeping } from "../store/memory-files";
import { stopIgnoring } from "../store/own-ignore";
import { SpareFolder } from "../store/spare-folder";
import { SpareCopy } from "./spare-copy";

/** Takes the memory out of a folder of the project's own. A run that was cut short is finished by the next. */
export function moveMemory({ localRoot, wantedFolder }: Layout): Moved {
  const [from, to] = [join(localRoot, wantedFolder), new Layout(localRoot, OTHER_FOLDER)];
  to.assertOwn(from);
  const tracked = new Set(trackedFiles(from));
  const names = filesUnder(from).filter((name) => isOurs(name, tracked.has(name)));
  const taken = names.find((name) => !isMadeAgain(name) && existsSync(join(to.memoryDir, name)));
  if (taken) throw new MemoryError("storage", `${OTHER_FOLDER}/${taken} is there already. Move one of the two away, and repair again.`);
  createMemoryFolder(to);
  for (const name of names) {
    const [file, target, local] = [join(from, name), join(to.memoryDir, name), localFolderOf(name)];
    if (local) makeLocalFolder(to, local);
    to.assertOwn(target);
    mkdirSync(dirname(target), { recursive: true });
    if (isMadeAgain(name)) rmSync(file);
    else renameSync(file, target);
  }
  for (const file of LOCAL_FOLDERS.map((folder) => join(from, folder, IGNORE_FILE)).filter(existsSync)) {
    to.assertOwn(file);
    stopIgnoring(file);
  }
  for (const folder of [META_FOLDER, KNOWLEDGE_FOLDER, ...LOCAL_FOLDERS]) removeIfEmpty(join(from, folder));
  SpareFolder.of(to)?.takeOver(from);
  for (const copy of SpareCopy.of(to)) copy.update();
  return { from: wantedFolder, to: OTHER_FOLDER, files: names.length };
}

function isOurs(name: string, isTracked: boolean): boolean {
  if (isMadeAgain(name) || isBookkeeping(name)) return true;
  if (hasOwnName(name)) return isWorthKeeping(name);
  if (isTracked || !(isNoteFile(name) || isToolLog(name))) return false;
  // By their look, since agents write records too.
  const [folder, names] = [localFolderOf(name), name.split("/")];
  if (folder) return folder !== "raw" || hasRecordName(names.slice(2).join("/"));
  return names.length === 1 && (isMark(name) || DAILY_NAME.test(name));
}

/** In the other local folders, the ignore file may be the project's. */
function isMadeAgain(name: string): boolean {
  return name === FORMAT_FILE || [META_FOLDER, BOOKKEEPING_FOLDER, INBOX_FOLDER].some((folder) => name === `${folder}/${IGNORE_FILE}`);
}

function removeIfEmpty(folder: string): void {
  if (!existsSync(folder)) return;
  for (const child of readdirSync(folder, { withFileTypes: true })) if (child.isDirectory()) removeIfEmpty(join(folder, child.name));
  if (readdirSync(folder).length === 0) rmdirSync(folder);
}
