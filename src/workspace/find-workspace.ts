import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { DEFAULT_FOLDER } from "../api/settings";
import { holdsMemory, OTHER_FOLDER, STORAGE_FOLDER } from "./memory-folder";
import { memoryDirOfSpare, repositoryRoot, spareCopiesFolder } from "./worktree";

/** The nearest folder upward that has a memory, or had one before a `git clean`. Else the git root, else the start. It never leaves a repository. */
export function findWorkspace(start: string): string {
  for (let folder = start; ; folder = dirname(folder)) {
    if ([".git", STORAGE_FOLDER].some((name) => existsSync(join(folder, name)))) return folder;
    if ([DEFAULT_FOLDER, OTHER_FOLDER].some((name) => holdsMemory(join(folder, name)))) return folder;
    if (hasSpareCopy(folder)) return folder;
    if (folder === dirname(folder)) return start;
  }
}

function hasSpareCopy(workspace: string): boolean {
  const root = repositoryRoot(workspace);
  const copies = root && spareCopiesFolder(root);
  if (!copies || !existsSync(copies)) return false;
  const holdsAny = (name: string): boolean => readdirSync(join(copies, name)).length > 0;
  return readdirSync(copies, { withFileTypes: true }).some(
    (each) => each.isDirectory() && dirname(memoryDirOfSpare(root, each.name)) === workspace && holdsAny(each.name),
  );
}
