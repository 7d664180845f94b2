import { lstat, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import { splitLines } from "../../engine/core/decode-text";
import { isTracked } from "../../engine/core/git-index";
import { ignoreRules } from "../../engine/core/ignore-rules";
import { repositoryRoot } from "../../engine/core/worktree";

/** Whether the file is in a repository and no ignore rule covers it. Git is not run, since a repository's configuration can make it run anything. */
export async function couldBeCommitted(file: string): Promise<boolean> {
  const root = repositoryRoot(dirname(file));
  if (!root) return false;
  // Ignore rules do not apply to a file that git tracks.
  if (isTracked(file)) return true;
  const folders = [dirname(file)];
  while (folders[0] !== root) folders.unshift(dirname(folders[0]));
  const sources = [
    [root, join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", "ignore")],
    [root, join(root, ".git", "info", "exclude")],
    ...folders.map((folder) => [folder, join(folder, ".gitignore")]),
  ];
  let isIgnored = false;
  for (const [folder, source] of sources) {
    const rules = ignoreRules(splitLines(await textOf(source)), { ignoredIfTooSlow: false });
    const { ignored, unignored } = rules(relative(folder, file).replaceAll(sep, "/"));
    if (ignored || unignored) isIgnored = ignored;
  }
  return !isIgnored;
}

/** As git does, follows no link here. */
async function textOf(file: string): Promise<string> {
  return (await lstat(file).catch(() => undefined))?.isFile() ? readFile(file, "utf8").catch(() => "") : "";
}
