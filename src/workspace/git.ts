import { execFile, spawnSync, type ExecFileOptionsWithStringEncoding, type SpawnSyncReturns } from "node:child_process";
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { systemCode } from "../platform/errors";
import { fileStamp, modifiedAt } from "../platform/file-stamp";
import { groupBy } from "../platform/grouping";
import { relativePath } from "../platform/paths";
import { gitFoldersOf, headIn, inMainCheckout, ownGitFolder, repositoryRoot } from "./worktree";

const WAIT_MS = 5000;
const LONG_WORK = { ms: 60_000, bytes: 64 * 1024 * 1024 };
/** Of the commands here, none runs a filter, a hook or a pager. That leaves the file monitor, and a partial clone's fetch. */
const RUN_NOTHING = { flags: ["--no-pager", "--no-optional-locks", "-c", "core.fsmonitor="], env: { GIT_ALLOW_PROTOCOL: "none" } };
/** Each of these would run a program that the configuration names. */
export const NO_DRIVERS = ["--no-ext-diff", "--no-textconv"];
const NAMES_ONLY = [...NO_DRIVERS, "--name-only", "-z", "--no-renames", "--ignore-submodules"];
export const HASH = /^[\da-f]{40,64}$/;
/** A lock or a rebase that has been still for this long was left behind, or waits for a person. */
const BUSY_MS = 5000;

/** When git last wrote each of its own files, or 0. */
export interface GitTimes {
  head: number;
  switched: number;
  stash: number;
  index: number;
  /** The result of a merge, and the sign that one stopped short of its commit. */
  merged: number;
  stopped: number;
}

export interface ReflogEntry {
  commit: string;
  parents: string[];
  time: number;
  subject: string;
}

/** Nothing on a detached head, outside a repository, or without git. */
export function currentBranch(folder: string): string | undefined {
  const root = repositoryRoot(folder);
  return root && branchOf(runGit(root, ["symbolic-ref", "--quiet", "HEAD"]).stdout ?? "");
}

/** Changes with the branch. It starts git only where HEAD does not name the branch, as with reftables. */
export function branchStamp(folder: string): string | undefined {
  const root = repositoryRoot(folder);
  const own = root && ownGitFolder(root);
  const head = own ? headIn(own) : undefined;
  return !head || head.ref?.endsWith("/.invalid") ? currentBranch(folder) : branchOf(head.ref);
}

function branchOf(ref = ""): string | undefined {
  return /^refs\/heads\/(\S{1,200})/.exec(ref)?.[1];
}

/** Changes with what git tracks, and no other clone has the same. It starts no git. */
export function trackingStamp(folder: string): string | undefined {
  const root = repositoryRoot(folder);
  const own = root && ownGitFolder(root);
  return (own && fileStamp(join(own, "index"))) || undefined;
}

/** The files that git tracks at or under this path, relative to it. A tracked file itself gives the empty name. */
export function trackedFiles(path: string): string[] {
  const root = repositoryRoot(dirname(path));
  if (!root) return [];
  const names = namesIn(runGit(root, ["--literal-pathspecs", "ls-files", "-z", "--", relativePath(root, path)]));
  return names.map((name) => relativePath(path, join(root, name)));
}

/** The tracked files under this folder that match a pathspec, relative to it. Only git's index is read. */
export function trackedFilesLike(folder: string, patterns: string[]): string[] {
  const root = repositoryRoot(folder);
  if (!root) return [];
  const prefix = root === folder ? "" : `${relativePath(root, folder)}/`;
  return namesIn(runGit(root, ["ls-files", "-z", "--", ...patterns])).flatMap((name) =>
    name.startsWith(prefix) ? name.slice(prefix.length) : [],
  );
}

/**
 * Whether an ignore rule covers each file, be it tracked or not. A file is missing from the result when git cannot say:
 * outside a repository, in another user's, or without git. The paths must lead through no link.
 */
export function ignoredByGit(files: string[]): Map<string, boolean> {
  const answers = new Map<string, boolean>();
  for (const [root, inside] of groupBy(files, (file) => repositoryRoot(dirname(file)) ?? "")) {
    if (!root) continue;
    // The dot keeps a name that starts with a colon from being read as a pattern.
    const names = inside.map((file) => `./${relativePath(root, file)}`);
    const result = runGit(root, ["check-ignore", "--no-index", "--stdin", "-z"], `${names.join("\0")}\0`);
    const isTooSlow = systemCode(result.error) === "ETIMEDOUT";
    if (result.status !== 0 && result.status !== 1 && !isTooSlow) continue;
    const ignored = new Set(namesIn(result));
    inside.forEach((file, at) => answers.set(file, isTooSlow || ignored.has(names[at])));
  }
  return answers;
}

/** Those of the files whose very bytes the repository holds, as in a commit or a stash. */
export function heldByGit(root: string, files: string[]): Set<string> {
  const named = files.filter((file) => !file.includes("\n"));
  const hashes = runGit(root, ["hash-object", "--no-filters", "--stdin-paths"], named.map((file) => `${file}\n`).join("")).stdout ?? "";
  const kinds = runGit(root, ["cat-file", "--batch-check=%(objecttype)"], hashes).stdout?.split("\n") ?? [];
  return new Set(named.filter((_, at) => kinds[at] === "blob"));
}

/** Tells, without starting git, whether there is anything to ask it. Nothing outside a repository. */
export function gitTimes(folder: string): { times: GitTimes; isBusy: boolean } | undefined {
  const root = repositoryRoot(folder);
  if (!root || !ownGitFolder(root)) return undefined;
  const { own, shared } = gitFoldersOf(root);
  const latest = (place: string, ...names: string[]): number => Math.max(...names.map((name) => modifiedAt(join(place, name))));
  const times = {
    head: latest(own, "logs/HEAD", "reftable/tables.list"),
    switched: latest(own, "HEAD"),
    stash: latest(shared, "logs/refs/stash", "reftable/tables.list"),
    index: latest(own, "index"),
    merged: latest(own, "AUTO_MERGE"),
    stopped: latest(own, "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "SQUASH_MSG", "rebase-merge/stopped-sha"),
  };
  const workedAt = latest(own, "index.lock", ...(times.stopped > 0 ? [] : ["rebase-merge", "rebase-apply"]));
  return { times, isBusy: Date.now() - workedAt < BUSY_MS };
}

/** Newest first. */
export function reflogOf(root: string, ref: "HEAD" | "refs/stash", most: number): ReflogEntry[] {
  const plain = [...NO_DRIVERS, "--no-patch", "--no-show-signature", "--no-notes", "--encoding=UTF-8", "--date=unix"];
  const lines = namesIn(runGit(root, ["log", "--walk-reflogs", ...plain, "-z", "--format=%H%n%P%n%gd%n%gs", `-${most}`, ref, "--"]));
  return lines.map((line) => {
    const [commit, parents, selector, subject] = line.split("\n");
    return { commit, parents: parents.split(" "), time: Number(/(\d+)\}$/.exec(selector)?.[1]) * 1000, subject };
  });
}

/** The files that differ between two commits or trees. Without the first, those that the second commit changed. */
export function changedBetween(root: string, from: string | undefined, to: string): string[] {
  const hashes = from ? [from, to] : [to];
  if (!hashes.every((hash) => HASH.test(hash))) return [];
  return namesIn(runGit(root, ["diff-tree", "-r", "--root", "--no-commit-id", ...NAMES_ONLY, ...hashes, "--"]));
}

/** Also those with a conflict. It reads none of them, so no filter runs. */
export function stagedFiles(root: string): string[] {
  return [...new Set(namesIn(runGit(root, ["diff-index", "--cached", ...NAMES_ONLY, "HEAD", "--"])))];
}

/** The files that the index knows to have been written in that time. */
export function checkedOutBetween(root: string, from: number, until: number): string[] {
  const listing = runGit(root, ["ls-files", "--debug", "-z"]).stdout ?? "";
  return Array.from(listing.matchAll(/([^\0]+)\0.*\n {2}mtime: (\d+):(\d+)\n(?:.*\n){3}/gy)).flatMap(([, name, seconds, nanos]) => {
    const time = Number(seconds) * 1000 + Math.floor(Number(nanos) / 1e6);
    return time >= from && time <= until ? name : [];
  });
}

/** Takes names such as `HEAD:a.txt`, and gives nothing for one that names no object. */
export function objectsNamed(root: string, names: string[]): ({ hash: string; size: number } | undefined)[] {
  const asked = names.map((name) => `${name.includes("\n") ? "" : name}\n`).join("");
  const lines = runGit(root, ["cat-file", "--batch-check=%(objectname) %(objectsize)"], asked).stdout?.split("\n") ?? [];
  return names.map((_, at) => {
    const [, hash, size] = /^([\da-f]+) (\d+)$/.exec(lines[at] ?? "") ?? [];
    return hash ? { hash, size: Number(size) } : undefined;
  });
}

/** As it is stored, through no filter. */
export function textOfBlob(root: string, hash: string): string | undefined {
  const { status, stdout } = runGit(root, ["cat-file", "blob", hash]);
  return status === 0 ? (stdout ?? "") : undefined;
}

/**
 * The files under a folder that began here: no commit has them yet, or one that was made in this clone added them and nobody else has
 * changed them. An author's name alone proves nothing, since anyone can write it. None when git cannot say.
 */
export function madeInThisClone(folder: string): string[] {
  const root = repositoryRoot(folder);
  if (!root) return [];
  const ask = (...args: string[]): SpawnSyncReturns<string | null> =>
    runGit(root, ["--literal-pathspecs", ...args, "--", relativePath(root, folder) || "."]);
  const log = ["log", ...NAMES_ONLY, "--root", "--no-show-signature", "--no-notes", "--no-follow", "--format=/%ae%n%ce%n%gs"];
  const history = ask(...log, "--all", "--full-history", "-c");
  if (history.status !== 0) return [];
  const added = changesIn(ask(...log, "--walk-reflogs", "--find-renames", "--diff-filter=A", "HEAD")).filter(
    ({ author, committer, action }) => author === committer && /^commit(?: \((?:initial|amend)\))?:/.test(action),
  );
  const [own, changes] = [new Set(added.map(({ author }) => author)), groupBy(changesIn(history), ({ name }) => name)];
  const fresh = [...namesIn(ask("ls-files", "--others", "-z")), ...stagedFiles(root)].filter((name) => !changes.has(name));
  const names = [...fresh, ...added.map(({ name }) => name)];
  return names.filter((name) => (changes.get(name) ?? []).every(({ author }) => own.has(author))).map((name) => join(root, name));
}

/** When `git init` or `git clone` made this repository, each of which writes its description once. Infinity when that is not known. */
export function cloneBeganAt(folder: string): number {
  const root = repositoryRoot(inMainCheckout(folder));
  const own = root && ownGitFolder(root);
  return (own && (modifiedAt(join(own, "description")) || statSync(own).birthtimeMs)) || Infinity;
}

/** Each file of a log, with its commit. No file's name starts with a slash. */
function changesIn(log: SpawnSyncReturns<string | null>): { name: string; author: string; committer: string; action: string }[] {
  let [author, committer, action] = ["", "", ""];
  return namesIn(log).flatMap((field) => {
    if (!field.startsWith("/")) return field ? { name: field.replace(/^\n/, ""), author, committer, action } : [];
    [author, committer, action = ""] = field.slice(1).split("\n");
    return [];
  });
}

function runGit(root: string, args: string[], input = ""): SpawnSyncReturns<string | null> {
  return spawnSync("git", [...RUN_NOTHING.flags, "-C", root, ...args], {
    ...runOptions(root),
    input,
    timeout: WAIT_MS,
    maxBuffer: Infinity,
  });
}

/** Git did not finish, so what it printed is not the whole truth. */
export class GitFailure extends Error {
  constructor(
    message: string,
    readonly printed: string,
    /** It ended by itself, as over an object that is not there. */
    readonly isRefusal: boolean,
  ) {
    super(message);
  }
}

interface Asking {
  input?: string;
  signal?: AbortSignal;
}

/** For work that may be long, and whose answer is kept. Throws a `GitFailure`. Too long an answer is cut, as it would be every time. */
export function wholeAnswer(root: string, args: string[], { input = "", signal }: Asking = {}): Promise<string> {
  const options = { ...runOptions(root), signal, timeout: LONG_WORK.ms, maxBuffer: LONG_WORK.bytes };
  return new Promise((resolve, reject) => {
    const { stdin } = execFile("git", [...RUN_NOTHING.flags, "-C", root, ...args], options, (error, stdout) => {
      if (!error || error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return resolve(stdout);
      const isRefusal = typeof error.code === "number";
      const how = isRefusal ? `ended with status ${error.code}` : error.code ? "could not be run" : "was stopped or took too long";
      reject(new GitFailure(`git ${how}`, stdout, isRefusal));
    });
    stdin?.on("error", () => {}).end(input);
  });
}

/** For an answer that is not kept. When git fails or is stopped, this gives what it had printed. */
export function askGit(root: string, args: string[], asking?: Asking): Promise<string> {
  return wholeAnswer(root, args, asking).catch((error: unknown) => {
    if (error instanceof GitFailure) return error.printed;
    throw error;
  });
}

/** A repository's configuration is untrusted, and must not be able to start a program. */
function runOptions(root: string): ExecFileOptionsWithStringEncoding & { encoding: "utf8" } {
  // Under one of git's own hooks, its variables name another repository or index.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH)/.test(name));
  return {
    // Windows, and a PATH with a dot in it, would find a repository's own `git` in the working folder.
    cwd: dirname(process.execPath),
    env: { ...Object.fromEntries(inherited), ...RUN_NOTHING.env, GIT_CEILING_DIRECTORIES: dirname(root) },
    encoding: "utf8",
    windowsHide: true,
  };
}

function namesIn({ stdout }: SpawnSyncReturns<string | null>): string[] {
  return stdout?.split("\0").slice(0, -1) ?? [];
}
