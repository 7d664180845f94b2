/** A commit's id is the start of its hash, and its path is that behind `git:`. No file has such a path. */
export const COMMIT_PREFIX = "git:";
const PATH = new RegExp(`^${COMMIT_PREFIX}[\\da-f]{10}$`);

export function commitId(hash: string): string {
  return hash.slice(0, 10);
}

export function commitPath(hash: string): string {
  return COMMIT_PREFIX + commitId(hash);
}

export function isCommitPath(path: string): boolean {
  return PATH.test(path);
}
