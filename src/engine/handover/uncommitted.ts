import { lstatSync, readFileSync } from "node:fs";
import { LIMITS } from "../../api/limits";
import { blobHash } from "../../platform/hashes";
import { relativePath } from "../../platform/paths";
import { objectsNamed } from "../../workspace/git";
import { repositoryRoot } from "../../workspace/worktree";
import type { Layout } from "../store/layout";

/** Which of the files now differ from the last commit, and which are as it has them. `git status` would run the filters that a repository names. */
export function compareWithHead(paths: string[], layout: Layout): { uncommitted: string[]; committed: string[] } {
  const root = repositoryRoot(layout.workspace);
  const own = paths.filter((path) => layout.contains(layout.fileOf(path)));
  if (!root || own.length === 0) return { uncommitted: [], committed: [] };
  const names = own.map((path) => `HEAD:${relativePath(root, layout.fileOf(path))}`);
  const blobs = objectsNamed(root, names);
  const uncommitted = own.filter((path, at) => differs(layout.fileOf(path), blobs[at]?.hash));
  return { uncommitted, committed: own.filter((path, at) => blobs[at] && !uncommitted.includes(path)) };
}

function differs(file: string, hash: string | undefined): boolean {
  try {
    const stats = lstatSync(file);
    if (!stats.isFile() || stats.size > LIMITS.noteBytes) return false;
    if (!hash) return true;
    const text = readFileSync(file, "latin1");
    const hashOf = (blob: string): string => blobHash(blob.length, hash).update(blob, "latin1").digest("hex");
    // Git may have checked it out with other line endings.
    return hashOf(text) !== hash && hashOf(text.replaceAll("\r\n", "\n")) !== hash;
  } catch {
    return hash !== undefined;
  }
}
