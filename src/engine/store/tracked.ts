import { lstatSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { Warning } from "../core/errors";
import { LOCAL_FOLDERS, type Layout } from "./layout";
import { ownGitFolder, repositoryRoot } from "./worktree";

/** Git's index can be large, and the editor asks often. */
const answers = new WeakMap<Layout, { stamp: string; isTracked: boolean }>();

/** No ignore file holds for what git tracks. Tracked bookkeeping makes us take the files that came with it for ours, and write to them. */
export function trackedWarnings(layout: Layout): Warning[] {
  if (!tracksBookkeeping(layout)) return [];
  // A repository chooses the folder's name, so it has no place in a command to paste.
  const folders = LOCAL_FOLDERS.join(" ");
  const command = `git rm -r --cached --ignore-unmatch ${folders}`;
  const message = `Git tracks files here, so your recorded work could be committed. To stop that and keep the files, run \`${command}\` in the memory folder.`;
  return [{ path: layout.pathOf(layout.localDir(".meta/local")), message }];
}

/** Reads the index, which spells out its paths, and never runs git. */
function tracksBookkeeping(layout: Layout): boolean {
  try {
    const root = repositoryRoot(layout.localRoot);
    const gitFolder = root && ownGitFolder(root);
    if (!gitFolder) return false;
    const index = join(gitFolder, "index");
    const stats = lstatSync(index);
    const stamp = `${stats.size} ${stats.ctimeMs}`;
    if (answers.get(layout)?.stamp !== stamp) {
      const folder = relative(root, layout.localDir(".meta/local")).replaceAll(sep, "/");
      answers.set(layout, { stamp, isTracked: stats.isFile() && listsFileIn(readFileSync(index), folder) });
    }
    return answers.get(layout)?.isTracked ?? false;
  } catch {
    // A new repository has no index yet.
    return false;
  }
}

/** A path follows two bytes that end with its length, which tells it from the tail of a longer one. */
function listsFileIn(index: Buffer, folder: string): boolean {
  for (let at = index.indexOf(`${folder}/`); at >= 0; at = index.indexOf(`${folder}/`, at + 1)) {
    if ((index.readUInt16BE(at - 2) & 0xfff) === index.indexOf(0, at) - at) return true;
  }
  return false;
}
