import { existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { MemoryError } from "../../platform/errors";
import { contentHash, shortHash } from "../../platform/hashes";
import { isInside, relativePath } from "../../platform/paths";
import { isGitFolder, nativePath } from "../../platform/windows-paths";
import {
  BOOKKEEPING_FOLDER,
  GENERATED_FOLDERS,
  holdsMemory,
  localFolderOf,
  memoryFolderIn,
  META_FOLDER,
  STORAGE_FOLDER,
  type LocalFolder,
} from "../../workspace/memory-folder";
import { inMainCheckout } from "../../workspace/worktree";

/** Stands for the local memory folder in a path. */
export const PORTABLE = ":/";
export const LEADS_OUT = "is a link that leads out of the workspace";
export const LEDGER_FILE = "ledger.jsonl";
/** The other bookkeeping that the archivist reads. A change to one makes a digest due. */
export const ARCHIVIST_FILES = {
  gaps: "gaps.json",
  lessons: "lessons.json",
  lessonSources: "lesson-sources.json",
  generated: "generated.json",
  maskedBy: "masked-by.json",
  analyses: "digested",
  fixes: "fixes",
};
/** They say what is going on now, on this machine, or are made again. No backup holds them. */
export const TRANSIENT_FILES = {
  beforePause: "before-pause.bin",
  recent: "recent.json",
  intents: "intents.jsonl",
  openSessions: "open-sessions.json",
  lastRun: "last-run.json",
  errorIndex: "error-index.txt",
  outlines: "outlines.json",
  untracked: "untracked.json",
  /** Of release 0.1.0. */
  runs: "runs.json",
};

/** Where one workspace keeps things. Paths are absolute, except `folder`. */
export class Layout {
  readonly folder: string;
  readonly memoryDir: string;
  readonly localMemoryDir: string;
  readonly bookkeepingDir: string;
  readonly storageDir: string;
  readonly localRoot: string;
  /** The folder that the settings name. It differs from `folder` when it is the project's own. */
  readonly wantedFolder: string;
  private readonly localPrefix: string;

  constructor(
    readonly workspace: string,
    folder: string,
  ) {
    this.wantedFolder = this.pathOf(asSpelledOnDisk(resolve(workspace, folder.replaceAll("\\", "/"))));
    if (this.wantedFolder === "") {
      throw new MemoryError(
        "usage",
        "memory.folder must name a folder inside the workspace. To search all of it, add **/*.md to memory.include.",
      );
    }
    this.storageDir = join(workspace, STORAGE_FOLDER);
    if (isInside(this.storageDir, this.fileOf(this.wantedFolder)))
      throw new MemoryError("usage", `memory.folder cannot be in ${STORAGE_FOLDER}/, which must stay safe to delete.`);
    this.folder = memoryFolderIn(workspace, this.wantedFolder);
    this.memoryDir = this.fileOf(this.folder);
    this.localRoot = inMainCheckout(workspace);
    this.localMemoryDir = join(this.localRoot, this.folder);
    this.bookkeepingDir = this.localDir(BOOKKEEPING_FOLDER);
    this.localPrefix = `${this.pathOf(this.localMemoryDir)}/`;
  }

  /** Whether the folder shows that it is a memory, here or in the main checkout. */
  get isStarted(): boolean {
    return holdsMemory(this.memoryDir) || holdsMemory(this.localMemoryDir);
  }

  /** Stands for a linked worktree in the records made there. It is a hash, so that no folder's name is recorded. */
  get worktree(): string | undefined {
    return this.workspace === this.localRoot ? undefined : shortHash(relative(this.localRoot, this.workspace), 6);
  }

  localDir(name: LocalFolder): string {
    return join(this.localMemoryDir, name);
  }

  /** Which of the folders that stay out of git holds this path. */
  localFolderOf(path: string): LocalFolder | undefined {
    const own = this.portable(path);
    return own.startsWith(PORTABLE) ? localFolderOf(own.slice(PORTABLE.length)) : undefined;
  }

  /** Which of those that the archivist writes to holds it. */
  generatedFolderOf(path: string): LocalFolder | undefined {
    return GENERATED_FOLDERS.find((name) => isInside(this.localDir(name), this.fileOf(path)));
  }

  /** Whether the path is in the memory folder, or in one of the main checkout's local folders. */
  isInMemory(path: string): boolean {
    return path.startsWith(`${this.folder}/`) || this.localFolderOf(path) !== undefined;
  }

  /** The path of a local file, from its name within the memory folder. */
  localPath(name: string): string {
    return this.localPrefix + name;
  }

  /** A file of our own bookkeeping, which stays out of git. */
  localFile(...names: string[]): string {
    const file = join(this.bookkeepingDir, ...names);
    this.assertOwn(file);
    return file;
  }

  /** Not checked for links, as `localFile` is. */
  get ledgerFile(): string {
    return join(this.bookkeepingDir, LEDGER_FILE);
  }

  /** The first that exists counts. */
  get rulesFiles(): string[] {
    return ["yaml", "yml"].map((ending) => join(this.memoryDir, META_FOLDER, `retrieval_rules.${ending}`));
  }

  /** The path that people see: relative to the workspace, with `/`. */
  pathOf(file: string): string {
    return relativePath(this.workspace, file);
  }

  /** The same for a path as someone gave it: absolute or relative, with either slash. */
  normalised(path: string): string {
    return this.pathOf(this.fileOf(path.replaceAll("\\", "/")));
  }

  fileOf(path: string): string {
    return resolve(this.workspace, nativePath(path));
  }

  /** Whether the file, which need not exist yet, is still ours once symbolic links are followed. */
  contains(file: string): boolean {
    return this.isInCheckout(realPlace(file));
  }

  assertContains(file: string): void {
    if (!this.contains(file)) throw this.leadsOut(file);
  }

  /** For places where we overwrite and delete: a link there, even to elsewhere in the workspace, would turn that on someone's files. */
  assertOwn(file: string): void {
    const real = realPlace(file);
    if (!this.isInCheckout(real)) throw this.leadsOut(file);
    const base = isInside(this.localMemoryDir, file) ? this.localMemoryDir : this.workspace;
    if (real !== join(realPlace(base) ?? base, relative(base, file))) {
      throw new MemoryError(
        "storage",
        `${this.pathOf(file)} is, or is under, a symbolic link. Replace the link with a real folder or file.`,
      );
    }
  }

  /** The form of a path for bookkeeping that worktrees share: the same from each of them. */
  portable(path: string): string {
    return path.startsWith(this.localPrefix) ? PORTABLE + path.slice(this.localPrefix.length) : path;
  }

  /** The folders above a file, counted from the memory folder of either checkout, or else from the workspace. */
  foldersOf(path: string): string[] {
    const home = [this.localPrefix, `${this.folder}/`].find((prefix) => path.startsWith(prefix)) ?? "";
    return path.slice(home.length).split("/").slice(0, -1);
  }

  /** Stands for a file in bookkeeping, since a name can hold recorded words. */
  keyOf(path: string): string {
    return contentHash(this.portable(path));
  }

  fromPortable(path: string): string {
    return path.startsWith(PORTABLE) ? this.localPath(path.slice(PORTABLE.length)) : path;
  }

  private isInCheckout(real: string | undefined): boolean {
    return [this.workspace, this.localRoot].some((root) => isAmongFilesOf(root, real));
  }

  private leadsOut(file: string): MemoryError {
    return new MemoryError("storage", `${this.pathOf(file)} ${LEADS_OUT}.`);
  }
}

/** Whether a `realPlace` is in a checkout, and outside git's own folder. */
export function isAmongFilesOf(root: string, real: string | undefined): boolean {
  return real !== undefined && isInside(root, real) && !relative(root, real).split(sep).some(isGitFolder);
}

/** A disk that ignores case finds `Memory/` under `memory`, and then reports its files by the first name. */
function asSpelledOnDisk(folder: string): string {
  const real = realPlace(folder);
  return real?.toLowerCase() === folder.toLowerCase() ? real : folder;
}

/** Where a file is or would be created. Nothing for a link that leads nowhere, since writing to it could create anything. */
export function realPlace(file: string): string | undefined {
  try {
    // Many a file that is asked about is missing, and an error costs far more than this look.
    if (existsSync(file)) return realpathSync.native(file);
  } catch {
    // It has just gone.
  }
  if (file === dirname(file) || isLink(file)) return undefined;
  const folder = realPlace(dirname(file));
  return folder && join(folder, basename(file));
}

export function isLink(file: string): boolean {
  return (
    existsSync(dirname(file)) &&
    statSync(dirname(file)).isDirectory() &&
    (lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false)
  );
}

export function realWorkspace(folder: string): string {
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new MemoryError("not_found", `The workspace ${folder} is not a folder.`);
  return realpathSync.native(folder);
}
