import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";

/** The same folder in the repository's main checkout, or the folder itself when it is not in a linked worktree. */
export function inMainCheckout(folder: string): string {
  let root = folder;
  while (!existsSync(join(root, ".git"))) {
    if (root === dirname(root)) return folder;
    root = dirname(root);
  }
  try {
    const gitDir = follow(root, ".git");
    const commonDir = follow(gitDir, "commondir");
    // A downloaded folder can hold any `.git` file, so believe it only when the repository points back.
    const genuine = follow(gitDir, "gitdir") === join(root, ".git") && dirname(dirname(gitDir)) === commonDir;
    return genuine && basename(commonDir) === ".git" ? join(dirname(commonDir), relative(root, folder)) : folder;
  } catch {
    // An ordinary checkout or a submodule: neither has these pointer files.
    return folder;
  }
}

function follow(folder: string, pointer: string): string {
  const target = readFileSync(join(folder, pointer), "utf8").replace(/^gitdir:/, "");
  return realpathSync.native(resolve(folder, target.trim()));
}
