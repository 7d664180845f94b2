import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { GitEvent } from "../../../api/events";
import { contentHash } from "../../../platform/hashes";
import {
  changedBetween,
  checkedOutBetween,
  objectsNamed,
  reflogOf,
  stagedFiles,
  textOfBlob,
  type GitTimes,
  type ReflogEntry,
} from "../../../workspace/git";
import { IN_PLACE, isResetInPlace } from "../../records/events/git";
import { operationOf } from "../../shell/git-command";

/** One run of a git command. Its paths are relative to the repository. */
export interface Operation {
  operation: GitEvent["operation"];
  /** When it had written its last file. */
  at: number;
  commit: string;
  message: string;
  paths: string[];
  /** The trees that hold the files as it left them, and those that hold the work that it took in. */
  left: string[];
  took: string[];
  /** The branch that it switched away from, or empty for a detached head. */
  leftBranch?: string;
}

/** How far git's logs have been read. It holds only hashes and times. */
export interface GitLogBookmark {
  times: GitTimes;
  /** Of the latest entries of the reflog. One alone may come twice in a second. */
  entries: string[];
  stashes: string[];
}

const MOST = { entries: 500, marked: 10, stashes: 10, operations: 20 };
/** The steps of one command, such as a stash and its reset, are this close. */
const STEP_MS = 2000;

/** What git has done in a checkout since a bookmark, oldest first. Without one, it only makes the first. */
export function findOperations(
  root: string,
  times: GitTimes,
  last?: GitLogBookmark,
): { operations: Operation[]; bookmark: GitLogBookmark } {
  const reflog = reflogOf(root, "HEAD", last ? MOST.entries : MOST.marked);
  const stashes = times.stash > 0 ? reflogOf(root, "refs/stash", MOST.entries) : [];
  const keys = reflog.map((entry) => contentHash(JSON.stringify(entry)));
  const bookmark = { times, entries: keys.slice(0, MOST.marked), stashes: stashes.map(({ commit }) => commit) };
  if (!last) return { operations: [], bookmark };

  const since = Math.max(...Object.values({ ...last.times }));
  const known =
    last.entries.length === 0 ? keys.length : keys.findIndex((_, at) => last.entries.every((key, more) => keys[at + more] === key));
  // Where the log has been pruned, only time can tell what is new.
  const fresh = known >= 0 ? known : reflog.filter(({ time }) => time > since).length;
  // An entry tells the time to the second, and the log's file tells that of the newest exactly.
  const timeOf = ({ time }: ReflogEntry, at: number, written: number): number =>
    at === 0 ? written : Math.max(since, Math.min(time + 999, written - at));
  // So does HEAD itself for the last switch, which a commit leaves alone.
  const switched = reflog.findIndex(({ subject, time }) => subject.startsWith("checkout") && Math.abs(times.switched - time - 500) < 520);
  const moves = commandsIn(
    reflog
      .slice(0, fresh)
      .map((entry, at) => ({ ...entry, time: at > 0 && at === switched ? times.switched : timeOf(entry, at, times.head) })),
  )
    .slice(-MOST.operations)
    .flatMap(({ entry, before }) => moveOf(root, entry, reflog[before]?.commit) ?? []);
  const stashed = stashes
    .map((entry, at) => ({ ...entry, time: timeOf(entry, at, times.stash) }))
    .filter(({ commit }) => !last.stashes.includes(commit))
    .slice(0, MOST.stashes)
    .reverse()
    .map((entry) => stashOf(root, entry))
    // The worktrees of a repository share their stashes.
    .filter(({ paths }) => paths.some((path) => changedAt(root, path) >= since));
  const operations = withStashes(moves, stashed);
  const head = reflog[0]?.commit ?? "";
  const candidates = [...new Set([...last.stashes.filter((each) => !bookmark.stashes.includes(each)), ...bookmark.stashes])];
  const latest = operations.at(-1);
  const scene = { root, times, head, since: Math.max(since, latest?.at ?? 0) };
  const unlogged = stoppedMerge(scene) ?? unstash(scene, candidates.slice(0, MOST.stashes)) ?? autostash(scene, latest);
  if (!unlogged) return { operations, bookmark };
  const goesOn =
    latest && unlogged.operation === "merge" && /rebase|pull|merge/.test(latest.operation) && unlogged.at - latest.at < STEP_MS;
  if (!goesOn) return { operations: [...operations, unlogged], bookmark };
  const whole = { ...latest, at: unlogged.at, left: unlogged.left, paths: [...new Set([...latest.paths, ...unlogged.paths])] };
  return { operations: operations.with(-1, whole), bookmark };
}

/** A rebase logs each of its steps. Gives each command's last entry, oldest first, with the place of the entry before its first. */
function commandsIn(newestFirst: ReflogEntry[]): { entry: ReflogEntry; before: number }[] {
  const commands: { entry: ReflogEntry; before: number }[] = [];
  let isInRebase = false;
  for (const [at, entry] of newestFirst.entries()) {
    const step = /^(?:rebase|pull).*? \((\w+)\): /.exec(entry.subject)?.[1];
    if (isInRebase && (step || entry.subject.startsWith("rebase"))) commands[0].before = at + 1;
    else commands.unshift({ entry, before: at + 1 });
    isInRebase = step !== "start" && step !== "abort" && (step !== undefined || entry.subject.startsWith("rebase"));
    if (step === "start" && entry.subject.startsWith("rebase")) commands[0].entry = { ...commands[0].entry, subject: entry.subject };
  }
  return commands;
}

function moveOf(root: string, { commit, subject, time: at }: ReflogEntry, from: string | undefined): Operation | undefined {
  const operation = operationOf(subject.split(/[ :]/, 1)[0]);
  if (!operation) return undefined;
  const [, action, detail = ""] = /^(.*?)(?:: (.*))?$/s.exec(subject)!;
  const move = { operation, at, commit, paths: from === commit ? [] : changedBetween(root, from, commit), left: [commit], took: [] };
  switch (operation) {
    case "commit":
      return { ...move, message: detail, left: [], took: [commit] };
    case "switch": {
      const [, old = "", next] = /^moving from (\S+) to (.*)/.exec(detail) ?? [];
      const leftBranch = /^[\da-f]{40,}$/.test(old) ? "" : old;
      return old === next ? undefined : { ...move, message: detail.replace(/^moving /, ""), leftBranch };
    }
    case "reset": {
      // The log does not name the uncommitted changes that it threw away.
      const paths = [...new Set([...move.paths, ...checkedOutBetween(root, at - STEP_MS, at)])];
      return { ...move, paths, message: from === commit ? IN_PLACE : detail.replace(/^moving /, "") };
    }
    case "rebase":
      return {
        ...move,
        message: action.endsWith("(start)") ? detail.replace(/^checkout/, "onto") : (/\((abort)\)/.exec(action)?.[1] ?? ""),
      };
    default:
      return { ...move, message: action.replace(/^(merge|pull) ?| \(\w+\)$/g, "") };
  }
}

function stashOf(root: string, { commit, parents, subject, time: at }: ReflogEntry): Operation {
  // Git's own words for a stash quote the last commit, which may date from a pause.
  const message = /^On [^:]+: (.*)/.exec(subject)?.[1] ?? "";
  const { paths, trees } = contentsOf(root, commit);
  return { operation: "stash", at, commit: parents[0], message, paths, left: [parents[0]], took: trees };
}

/** Its third parent has the untracked files. */
function contentsOf(root: string, stash: string): { paths: string[]; trees: string[] } {
  const [base, untracked] = objectsNamed(root, [`${stash}^1`, `${stash}^3`]).map((object) => object?.hash);
  const paths = [...(base ? changedBetween(root, base, stash) : []), ...(untracked ? changedBetween(root, undefined, untracked) : [])];
  return { paths, trees: untracked ? [stash, untracked] : [stash] };
}

/** A stash takes the place of the reset with which it cleared the files. */
function withStashes(moves: Operation[], stashes: Operation[]): Operation[] {
  const all = [...moves];
  for (const stash of stashes) {
    const isItsReset = (each: Operation): boolean =>
      isResetInPlace(each) && each.commit === stash.commit && Math.abs(each.at - stash.at) < STEP_MS;
    const [reset, next] = [all.findIndex(isItsReset), all.findIndex(({ at }) => at > stash.at)];
    if (reset >= 0) all[reset] = { ...stash, at: all[reset].at };
    else all.splice(next < 0 ? all.length : next, 0, stash);
  }
  return all;
}

/** For what leaves no entry in a log. `since` is when the last thing that did was over. */
interface Scene {
  root: string;
  times: GitTimes;
  head: string;
  since: number;
}

/** One that met a conflict, or was told not to commit. */
function stoppedMerge(scene: Scene): Operation | undefined {
  const { root, times, head, since } = scene;
  if (times.stopped <= since) return undefined;
  const at = Math.max(times.stopped, times.merged);
  return { operation: "merge", at, commit: head, message: "not committed", paths: stagedFiles(root), left: mergedTree(scene), took: [] };
}

/** Git logs neither a pop nor an apply. It shows in a stash whose files have all been written, by a merge or with its very text. */
function unstash(scene: Scene, stashes: string[]): Operation | undefined {
  const { root, times, head, since } = scene;
  if (times.index <= since) return undefined;
  const merged = mergedTree(scene);
  for (const stash of stashes) {
    const { paths, trees } = contentsOf(root, stash);
    if (paths.length === 0 || paths.some((path) => changedAt(root, path) <= since)) continue;
    if (merged.length === 0 && !paths.slice(0, MOST.stashes).every((path) => holdsTextOf(root, trees, path))) continue;
    const at = merged.length > 0 ? times.merged : times.index;
    return { operation: "unstash", at, commit: head, message: "", paths, left: [...merged, ...trees], took: [] };
  }
  return undefined;
}

/** The uncommitted changes that a rebase or a pull put aside, and then back. */
function autostash(scene: Scene, latest: Operation | undefined): Operation | undefined {
  const { root, times, head } = scene;
  const left = latest && /rebase|pull|merge/.test(latest.operation) && times.merged - latest.at < STEP_MS ? mergedTree(scene) : [];
  if (left.length === 0) return undefined;
  return { operation: "merge", at: times.merged, commit: head, message: "", paths: changedBetween(root, head, left[0]), left, took: [] };
}

/** What a merge wrote to the files, with the marks of its conflicts. Older releases of git do not keep it. */
function mergedTree({ root, times, since }: Scene): string[] {
  return times.merged > since ? objectsNamed(root, ["AUTO_MERGE"]).flatMap((tree) => tree?.hash ?? []) : [];
}

/** The file in the first of these trees that has it. */
export function blobIn(root: string, trees: string[], path: string): ReturnType<typeof objectsNamed>[number] {
  const names = trees.map((tree) => `${tree}:${path}`);
  return objectsNamed(root, names).find(Boolean);
}

function holdsTextOf(root: string, trees: string[], path: string): boolean {
  const blob = blobIn(root, trees, path);
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  if (!blob || !stats?.isFile()) return !blob && !stats;
  return stats.size === blob.size && textOfBlob(root, blob.hash) === readFileSync(join(root, path), "utf8");
}

/** A file that is gone may have gone at any time. */
function changedAt(root: string, path: string): number {
  try {
    return lstatSync(join(root, path)).ctimeMs;
  } catch {
    return Infinity;
  }
}
