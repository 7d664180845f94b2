import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { unescape } from "node:querystring";
import { relativePath } from "../platform/paths";

/** A section's header, or a key with its value up to any comment. */
const CONFIG_PART = /^[ \t]*\[([^\]\n]*)\]|^[ \t]*([\w-]+)[ \t]*=((?:"(?:\\.|[^"\\\n])*"|\\.|[^"\\#;\n])*)/gm;
/** Within the shared git folder, it holds each linked worktree's own. */
const WORKTREES = "worktrees";

/** The same folder in the repository's main checkout, or the folder itself when it is not in a linked worktree. */
export function inMainCheckout(folder: string): string {
  const root = repositoryRoot(folder);
  if (!root) return folder;
  const { own, shared } = gitFoldersOf(root);
  // A bare repository has no main checkout.
  return own !== shared && basename(shared) === ".git" ? join(dirname(shared), relative(root, folder)) : folder;
}

export function repositoryRoot(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return folder === dirname(folder) ? undefined : repositoryRoot(dirname(folder));
}

/** Holds the spare copies of a checkout's memories, within its git folder, which git neither cleans nor pushes. */
export const SPARE_COPIES = "workspace-memory";

export function spareCopiesFolder(root: string): string | undefined {
  const gitFolder = ownGitFolder(root);
  return gitFolder && join(gitFolder, SPARE_COPIES);
}

/** A memory's spare copy is named for its folder's path in the checkout. */
export function spareNameOf(root: string, memoryDir: string): string {
  return encodeURIComponent(relativePath(root, memoryDir));
}

export function memoryDirOfSpare(root: string, name: string): string {
  return join(root, unescape(name));
}

/** A checkout's `.git`, or the folder that a submodule's or worktree's `.git` file names, if that folder points back. */
export function ownGitFolder(root: string): string | undefined {
  const dotGit = join(root, ".git");
  if (lstatSync(dotGit).isDirectory()) return dotGit;
  try {
    const gitDir = follow(root, ".git");
    // A downloaded folder can hold any `.git` file, so believe it only when the repository points back.
    const pointsBack = existsSync(join(gitDir, "gitdir")) ? follow(gitDir, "gitdir") === dotGit : workTreeOf(gitDir) === root;
    // One among the checkout's own files would be cleaned or committed with them.
    return pointsBack && !(gitDir + sep).startsWith(root + sep) ? gitDir : undefined;
  } catch {
    return undefined;
  }
}

/** A linked worktree has its own `HEAD`, and shares the rest. */
export function gitFoldersOf(root: string): { own: string; shared: string } {
  const dotGit = join(root, ".git");
  const own = ownGitFolder(root) ?? dotGit;
  try {
    const above = dirname(dirname(own));
    return { own, shared: own !== dotGit && follow(own, "commondir") === above ? above : own };
  } catch {
    // A submodule has no such pointer.
    return { own, shared: own };
  }
}

/** What a git folder's `HEAD` says, and the reference that it names unless it is detached. */
export function headIn(gitFolder: string): { text: string; ref?: string } | undefined {
  const file = join(gitFolder, "HEAD");
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  const text = readFileSync(file, "utf8").trim();
  return { text, ref: /^ref: (refs\/\S+)/.exec(text)?.[1] };
}

/** Those of one configuration file in order, with each value read as a path. */
export function settingsIn(config: string): [key: string, path: string][] {
  try {
    const text = statSync(config, { throwIfNoEntry: false })?.isFile() ? readFileSync(config, "utf8") : "";
    let section = "";
    return [...text.matchAll(CONFIG_PART)].flatMap(([, header, key, value]): [string, string][] => {
      if (!key) {
        section = header;
        return [];
      }
      const path = value.trim().replace(/\\(.)|"/g, "$1");
      return [[`${section}.${key}`.toLowerCase(), path.replace(/^~(?=\/)/, () => homedir())]];
    });
  } catch {
    return [];
  }
}

/** Its `core.worktree`, which a sparse checkout moves to the second file. */
function workTreeOf(gitDir: string): string | undefined {
  const value = new Map(["config", "config.worktree"].flatMap((name) => settingsIn(join(gitDir, name)))).get("core.worktree");
  return value && realpathSync.native(resolve(gitDir, value));
}

function follow(folder: string, pointer: string): string {
  return realpathSync.native(targetOf(folder, pointer));
}

function targetOf(folder: string, pointer: string): string {
  const target = readFileSync(join(folder, pointer), "utf8").replace(/^gitdir:/, "");
  return resolve(folder, target.trim());
}

/** Whether the folder is in a linked worktree, and that or its main checkout has been moved behind git's back. */
export function hasBrokenWorktreeLink(folder: string): boolean {
  const root = repositoryRoot(folder);
  if (!root || !lstatSync(join(root, ".git")).isFile()) return false;
  if (targetOf(root, ".git").split(/[\\/]/).at(-2) !== WORKTREES) return false;
  try {
    follow(follow(root, ".git"), "gitdir");
    return false;
  } catch {
    return true;
  }
}

/** A folder of the main checkout, then the same folder in each linked worktree that points back to it. */
export function inAllCheckouts(main: string): string[] {
  const root = repositoryRoot(main);
  const list = root && join(root, ".git", WORKTREES);
  if (!list || !existsSync(list)) return [main];
  const linked = readdirSync(list).flatMap((name) => {
    try {
      const dotGit = targetOf(join(list, name), "gitdir");
      const folder = realpathSync.native(join(dirname(dotGit), relative(root, main)));
      return inMainCheckout(folder) === main ? folder : [];
    } catch {
      // It was deleted and not pruned, or its branch lacks the folder.
      return [];
    }
  });
  return [...new Set([main, ...linked])];
}
