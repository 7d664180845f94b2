import { rmSync } from "node:fs";
import { join } from "node:path";
import { contentHash, shortHash } from "../../../platform/hashes";
import { readJson, writeJson } from "../../../platform/json-file";
import { gitTimes } from "../../../workspace/git";
import { repositoryRoot } from "../../../workspace/worktree";
import type { Layout } from "../../store/layout";
import { findOperations, type GitLogBookmark, type Operation } from "./find-operations";

/** What is kept of an operation for an editor that is still to hear of its files. `files` are hashes of their paths. */
export type RecentOperation = Pick<Operation, "at" | "left" | "took" | "leftBranch"> & { files: string[] };

interface Saved {
  bookmark: GitLogBookmark;
  recent: RecentOperation[];
}

const FOLDER = "git";
const RECENT_MS = 2 * 60_000;

export function fileKey(path: string): string {
  return shortHash(path, 10);
}

/** What git has done in one checkout since any process last looked. It starts git only if one of git's own files has changed. */
export class GitWork {
  /** Not recorded yet, oldest first. */
  readonly operations: Operation[] = [];
  /** Those, and the ones that were recorded a moment ago. */
  readonly recent: RecentOperation[];
  /** Git is in the middle of a command, which is left for the next look. */
  readonly isBusy: boolean = false;
  readonly root: string;
  private readonly file: string;
  private readonly saved?: Saved;
  private readonly bookmark?: GitLogBookmark;

  /** So that what git did until now, in any worktree, is never recorded. Only under the capture lock. */
  static forget(layout: Layout): void {
    rmSync(layout.localFile(FOLDER), { recursive: true, force: true });
  }

  constructor(private readonly layout: Layout) {
    this.root = repositoryRoot(layout.workspace) ?? layout.workspace;
    this.file = layout.localFile(FOLDER, `${contentHash(layout.workspace)}.json`);
    this.saved = this.read();
    this.recent = this.saved?.recent.filter(({ at }) => Date.now() - at < RECENT_MS) ?? [];
    const { times, isBusy = false } = gitTimes(layout.workspace) ?? {};
    this.isBusy = isBusy;
    if (!times || isBusy || JSON.stringify(times) === JSON.stringify(this.saved?.bookmark.times)) return;
    const { operations, bookmark } = findOperations(this.root, times, this.saved?.bookmark);
    this.isBusy = JSON.stringify(times) !== JSON.stringify(gitTimes(layout.workspace)?.times);
    if (this.isBusy) return;
    [this.operations, this.bookmark] = [operations, bookmark];
    for (const { at, left, took, leftBranch, paths } of operations)
      this.recent.push({ at, left, took, leftBranch, files: paths.map(fileKey) });
  }

  get hasNews(): boolean {
    return this.bookmark !== undefined;
  }

  pathsOf({ paths }: Operation): string[] {
    return paths.map((path) => this.layout.pathOf(join(this.root, path)));
  }

  /** The branch of that time, if git has switched away from it since. */
  branchLeftAfter(time: number): string | undefined {
    return this.recent.find(({ at, leftBranch }) => at > time && leftBranch !== undefined)?.leftBranch;
  }

  /** Says whether the operations are this process's to record, which they are not if another got there first. Only under the capture lock. */
  claim(mask: (branch: string) => string): boolean {
    if (!this.bookmark || JSON.stringify(this.read()) !== JSON.stringify(this.saved)) return false;
    const recent = this.recent.map((each) => ({ ...each, leftBranch: each.leftBranch && mask(each.leftBranch) }));
    writeJson(this.file, { bookmark: this.bookmark, recent });
    return true;
  }

  private read(): Saved | undefined {
    const saved = readJson<Saved>(this.file);
    const lists = [saved?.recent, saved?.bookmark?.entries, saved?.bookmark?.stashes];
    return saved?.bookmark?.times && lists.every(Array.isArray) ? saved : undefined;
  }
}
