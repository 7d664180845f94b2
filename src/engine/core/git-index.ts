import { lstatSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { ownGitFolder, repositoryRoot } from "./worktree";

const HEADER_BYTES = 12;
const STAT_BYTES = 40;
/** SHA-1 or SHA-256. The index does not say which, but only one makes its paths as long as their entries state. */
const HASH_BYTES = [20, 32];
const LENGTH_BITS = 0xfff;
const HAS_MORE_FLAGS = 0x4000;
const LONGEST_PATH = 0x10000;

/** Git's index can be large, and the editor asks often. */
const answers = new Map<string, { stamp: string; isTracked: boolean }>();

/** Whether git tracks this file, or any in this folder. Reads the index, and never runs git. */
export function isTracked(path: string): boolean {
  try {
    const root = repositoryRoot(path);
    const gitFolder = root && ownGitFolder(root);
    if (!gitFolder) return false;
    const file = join(gitFolder, "index");
    const stats = lstatSync(file);
    if (!stats.isFile()) return false;
    const stamp = `${stats.size} ${stats.ctimeMs}`;
    if (answers.get(path)?.stamp !== stamp) {
      const [index, wanted] = [readFileSync(file), Buffer.from(relative(root, path).replaceAll(sep, "/"))];
      answers.set(path, { stamp, isTracked: HASH_BYTES.some((hashBytes) => lists(index, hashBytes, wanted)) });
    }
    return answers.get(path)?.isTracked ?? false;
  } catch {
    // A new repository has no index yet.
    return false;
  }
}

/** Versions 2 and 3 spell each path out and pad the entry. Version 4 says how much of the last path to drop, and what to add. */
function lists(index: Buffer, hashBytes: number, wanted: Buffer): boolean {
  const isCompact = index.readUInt32BE(4) === 4;
  const path = Buffer.alloc(LONGEST_PATH);
  let [start, length] = [HEADER_BYTES, 0];
  for (let left = index.readUInt32BE(8); left > 0; left--) {
    let at = start + STAT_BYTES + hashBytes;
    const flags = index.readUInt16BE(at);
    at += flags & HAS_MORE_FLAGS ? 4 : 2;
    let dropped = length;
    if (isCompact) for (dropped = index[at] & 0x7f; index[at++] & 0x80;) dropped = (dropped + 1) * 0x80 + (index[at] & 0x7f);
    const end = index.indexOf(0, at);
    if (end < 0 || dropped > length) return false;
    length += index.copy(path, length - dropped, at, end) - dropped;
    if (Math.min(length, LENGTH_BITS) !== (flags & LENGTH_BITS)) return false;
    const endsThere = length === wanted.length || (length > wanted.length && path[wanted.length] === "/".charCodeAt(0));
    if (endsThere && wanted.compare(path, 0, wanted.length) === 0) return true;
    start = isCompact ? end + 1 : end + 8 - ((end - start) % 8);
  }
  return false;
}
