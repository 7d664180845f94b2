import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Moved } from "../../api/backups";
import { MemoryError } from "../../platform/errors";
import { writeWhole } from "../../platform/whole-file";
import { trackedFiles } from "../../workspace/git";
import { LOCAL_FOLDERS, localFolderOf, OTHER_FOLDER } from "../../workspace/memory-folder";
import { createMemoryFolder, FORMAT_FILE, makeLocalFolder } from "../store/folders";
import { Layout } from "../store/layout";
import { filesUnder, isWorthKeeping } from "../store/memory-files";
import { OWN_IGNORE_FILE, SpareFolder } from "../store/spare-folder";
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
  for (const folder of LOCAL_FOLDERS) stopIgnoring(to, join(from, folder, ".gitignore"));
  for (const folder of [".meta", "knowledge_base", ...LOCAL_FOLDERS]) removeIfEmpty(join(from, folder));
  SpareFolder.of(to)?.takeOver(from);
  for (const copy of SpareCopy.of(to)) copy.update();
  return { from: wantedFolder, to: OTHER_FOLDER, files: names.length };
}

function isOurs(name: string, isTracked: boolean): boolean {
  if (isMadeAgain(name) || name.startsWith(".meta/local/")) return true;
  if (/^(\.meta\/|knowledge_base\/|MEMORY\.md$)/.test(name)) return isWorthKeeping(name);
  if (isTracked) return false;
  // By their look, since agents write records too, and earlier releases named these.
  return /^(\d{4}-?\d{2}-?\d{2}[^/]*|(digest|insights)\/.+|raw\/[^/]+\/(\d{8}_|note-).+)\.(md|jsonl)$/.test(name);
}

function isMadeAgain(name: string): boolean {
  return name === FORMAT_FILE || /^(\.meta(\/local)?|knowledge_base\/inbox)\/\.gitignore$/.test(name);
}

/** Our rule is the whole file, or was added to the project's. */
function stopIgnoring(layout: Layout, file: string): void {
  if (!existsSync(file)) return;
  layout.assertOwn(file);
  const text = readFileSync(file, "utf8");
  if (OWN_IGNORE_FILE.test(text)) rmSync(file);
  else if (text.endsWith("\n*\n")) writeWhole(file, text.slice(0, -3));
}

function removeIfEmpty(folder: string): void {
  if (!existsSync(folder)) return;
  for (const child of readdirSync(folder, { withFileTypes: true })) if (child.isDirectory()) removeIfEmpty(join(folder, child.name));
  if (readdirSync(folder).length === 0) rmdirSync(folder);
}
