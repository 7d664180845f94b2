import { join } from "node:path";
import { fileStamp } from "../platform/file-stamp";
import { listFolder } from "../platform/list-folder";
import { relativePath } from "../platform/paths";
import { askGit, GitFailure, HASH, NO_DRIVERS, objectsNamed, wholeAnswer } from "./git";
import { gitFoldersOf, headIn, repositoryRoot } from "./worktree";

/** As git holds it, so nothing here is masked. */
export interface Commit {
  hash: string;
  parents: string[];
  /** When it was written, which a rebase keeps. */
  time: number;
  /** When it was last amended or rebased. */
  committed: number;
  author: string;
  email: string;
  message: string;
}

/** Plumbing, so that no setting of `git log` changes the output or checks a signature. */
const LIST = ["rev-list", "--encoding=UTF-8", "--format=%x00%H%n%P%n%at %ct%n%an%n%ae%n%B%x00"];

/** The newest commits behind `HEAD` that changed something in the folder, without merges. Newest first. */
export async function commitsIn(folder: string, most: number, signal?: AbortSignal): Promise<Commit[]> {
  const root = repositoryRoot(folder);
  if (!root) return [];
  // A branch with no commit yet is no failure.
  const args = [
    "--literal-pathspecs",
    ...LIST,
    "--no-merges",
    `--max-count=${most}`,
    "--ignore-missing",
    "HEAD",
    "--",
    ...pathOf(folder, root),
  ];
  return parseCommits(await wholeAnswer(root, args, { signal }));
}

/** Takes whole hashes of commits that the repository holds. */
export async function commitsNamed(root: string, hashes: string[]): Promise<Commit[]> {
  return hashes.length === 0
    ? []
    : parseCommits(await askGit(root, [...LIST, "--no-walk=unsorted", "--stdin"], { input: linesOf(hashes) }));
}

/** By the start of its hash, which this clone may not have. */
export async function findCommit(root: string, name: string): Promise<Commit | undefined> {
  const hash = objectsNamed(root, [`${name}^{commit}`])[0]?.hash;
  return hash ? (await commitsNamed(root, [hash])).at(0) : undefined;
}

/** The hashes of the commits that a merge brought in, given the parent that it was made on. */
export async function broughtBy(folder: string, merge: string, parent: string): Promise<string[]> {
  const root = repositoryRoot(folder);
  if (!root || !HASH.test(merge) || !HASH.test(parent)) return [];
  // A message may name a merge that this clone does not have.
  const output = await wholeAnswer(root, ["rev-list", "--max-count=1000", merge, `^${parent}`, "--"]).catch(printedIfRefused);
  return output.split("\n").filter(Boolean);
}

/** By hash, the files in the folder that each changed, relative to it. Where a shallow clone ends, git cannot tell. */
export async function filesOfCommits(folder: string, commits: Commit[], signal?: AbortSignal): Promise<Map<string, string[]>> {
  const files = new Map(commits.map(({ hash }) => [hash, [] as string[]]));
  const root = repositoryRoot(folder);
  if (!root || commits.length === 0) return files;
  const { shared } = gitFoldersOf(root);
  const hasFirst = commits.some(({ parents }) => parents.length === 0) && !(await isShallow(root));
  const args = [
    ...["diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-renames", ...NO_DRIVERS],
    ...(hasFirst ? ["--root"] : []),
    ...pathOf(folder, root).map((path) => `--relative=${path}/`),
  ];
  const output = await wholeAnswer(root, args, { input: linesOf([...files.keys()]), signal }).catch((error: unknown) => {
    // A partial clone may lack the trees for good.
    if (listFolder(join(shared, "objects", "pack")).some(({ name }) => name.endsWith(".promisor"))) return printedIfRefused(error);
    throw error;
  });
  let own: string[] = [];
  for (const name of output.split("\0").slice(0, -1)) {
    if (files.has(name)) own = files.get(name) as string[];
    else own.push(name);
  }
  return files;
}

export async function isShallow(root: string): Promise<boolean> {
  return (await askGit(root, ["rev-parse", "--is-shallow-repository"])).trim() === "true";
}

/** Changes whenever the history behind `HEAD` may have. It starts no git. Empty outside a repository. */
export function historyStamp(folder: string): string {
  const root = repositoryRoot(folder);
  if (!root) return "";
  try {
    const { own, shared } = gitFoldersOf(root);
    const head = headIn(own);
    if (!head) return "";
    const branch = head.ref ? [head.ref] : [];
    const files = [...branch, "packed-refs", "shallow", "reftable/tables.list"].map((name) => join(shared, name));
    return [head.text, ...[...files, join(own, "reftable/tables.list")].map(fileStamp)].join();
  } catch {
    return "";
  }
}

function printedIfRefused(error: unknown): string {
  if (error instanceof GitFailure && error.isRefusal) return error.printed;
  throw error;
}

/** None for the root itself, since a path makes git compare trees. */
function pathOf(folder: string, root: string): string[] {
  return folder === root ? [] : [relativePath(root, folder)];
}

function linesOf(hashes: string[]): string {
  return hashes.flatMap((hash) => (HASH.test(hash) ? `${hash}\n` : [])).join("");
}

/** Each stands between two zero bytes, so one that was cut off is left out. */
function parseCommits(output: string): Commit[] {
  return output
    .split("\0")
    .slice(0, -1)
    .filter((_, at) => at % 2 === 1)
    .map((text) => {
      const [hash, parents, seconds, author, email, ...lines] = text.split("\n");
      const [time, committed] = seconds.split(" ").map((each) => new Date(Number(each) * 1000).getTime() || 0);
      return { hash, parents: parents.split(" ").filter(Boolean), time, committed, author, email, message: lines.join("\n").trim() };
    });
}
