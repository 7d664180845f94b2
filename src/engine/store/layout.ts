import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { MemoryError } from "../core/errors";
import { inMainCheckout } from "./worktree";

/** Parts of the memory folder that stay out of git. A linked worktree uses the main checkout's. */
export const LOCAL_FOLDERS = ["raw", "digest", "insights", "knowledge_base/inbox", ".meta/local"] as const;
export type LocalFolder = (typeof LOCAL_FOLDERS)[number];

/** Where one workspace keeps things. Paths are absolute, except `folder`. */
export class Layout {
  readonly folder: string;
  readonly memoryDir: string;
  readonly localMemoryDir: string;
  readonly storageDir: string;
  readonly localRoot: string;

  constructor(
    readonly workspace: string,
    folder: string,
  ) {
    this.memoryDir = resolve(workspace, folder.replaceAll("\\", "/"));
    this.folder = this.pathOf(this.memoryDir);
    if (this.folder === "") {
      throw new MemoryError("usage", "memory.folder must name a folder inside the workspace. To search all of it, add **/*.md to memory.include.");
    }
    this.localRoot = inMainCheckout(workspace);
    this.localMemoryDir = join(this.localRoot, this.folder);
    this.storageDir = join(workspace, ".storage", "memory");
  }

  localDir(name: LocalFolder): string {
    return join(this.localMemoryDir, name);
  }

  /** A file of our own bookkeeping, which stays out of git. */
  localFile(...names: string[]): string {
    const file = join(this.localDir(".meta/local"), ...names);
    this.assertContains(file);
    return file;
  }

  /** The path that people see: relative to the workspace, with `/`. */
  pathOf(file: string): string {
    return relative(this.workspace, file).replaceAll(sep, "/");
  }

  fileOf(path: string): string {
    return resolve(this.workspace, path);
  }

  /** Whether the file, which need not exist yet, is still ours once symbolic links are followed. */
  contains(file: string): boolean {
    let existing = file;
    while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
    const real = join(realpathSync.native(existing), relative(existing, file));
    return [this.workspace, this.localRoot].some((root) => isInside(root, real) && !relative(root, real).split(sep).includes(".git"));
  }

  assertContains(file: string): void {
    if (!this.contains(file)) throw new MemoryError("storage", `${this.pathOf(file)} is a link that leads out of the workspace.`);
  }
}

export function isInside(folder: string, file: string): boolean {
  const path = relative(folder, file);
  return path.split(sep)[0] !== ".." && !isAbsolute(path);
}

export function realWorkspace(folder: string): string {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) throw new MemoryError("not_found", `The workspace ${folder} is not a folder.`);
  return realpathSync.native(folder);
}
