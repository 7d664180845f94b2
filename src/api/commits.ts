/** A commit's id is the start of its hash, and its path is that behind `git:`. No file has such a path. */
export const COMMIT_PREFIX = "git:";
const PATH = new RegExp(`^${COMMIT_PREFIX}[\\da-f]{10}$`);
const NAME = new RegExp(`^(?:${COMMIT_PREFIX})?([\\da-f]{7,64})$`, "i");

export function commitId(hash: string): string {
  return hash.slice(0, 10);
}

export function commitPath(hash: string): string {
  return COMMIT_PREFIX + commitId(hash);
}

export function isCommitPath(path: string): boolean {
  return PATH.test(path);
}

/** A person may give a commit's path, or its hash at any usual length. */
export function hashNamedBy(name: string): string | undefined {
  return NAME.exec(name)?.[1];
}
