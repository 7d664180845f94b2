import {
  chmodSync,
  copyFileSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  type Stats,
} from "node:fs";
import { dirname, join, sep } from "node:path";
import { LIMITS } from "../../api/limits";
import { OWNER_FILE, OWNER_FOLDER } from "../../platform/owner-only";
import { draftBeside, renameOver, writeWhole } from "../../platform/whole-file";
import { trackedFiles } from "../../workspace/git";
import {
  BOOKKEEPING_FOLDER,
  IGNORE_FILE,
  isBookkeeping,
  LOCAL_FOLDERS,
  localFolderOf,
  type LocalFolder,
} from "../../workspace/memory-folder";
import { repositoryRoot, spareCopiesFolder, spareNameOf } from "../../workspace/worktree";
import type { Layout } from "./layout";
import { fileNamed, filesUnder } from "./memory-files";
import { datedIgnore, dateInIgnore, isOwnIgnore } from "./own-ignore";

/** Holds a folder for each time that notes were found deleted. */
export const DELETED = "deleted";
/** In bytes. A larger `.gitignore` is not ours. */
const LONGEST_MARK = 4096;

/**
 * Where in the git folder one memory's spare copy is, which `git clean` never touches.
 *
 * Each local folder's copy is named for when that folder's `.gitignore` was made. A file that goes while that stays was deleted on purpose.
 * When the `.gitignore` goes too, the folder was wiped: later files go to a new copy, and the old one waits to be restored.
 * So it does when a copy of the folder, which may be an older one, has taken the folder's place.
 */
export class SpareFolder {
  readonly dir: string;

  private constructor(
    private readonly layout: Layout,
    private readonly root: string,
    /** Holds the copies of all of the checkout's memories. */
    readonly parent: string,
    /** A linked worktree's holds its own notes alone, since the local files are the main checkout's. */
    readonly notesOnly: boolean,
  ) {
    this.dir = this.dirFor(notesOnly ? layout.memoryDir : layout.localMemoryDir);
  }

  /** Nothing outside a repository, or in one with no git folder of its own. */
  static of(layout: Layout, { notesOnly = false } = {}): SpareFolder | undefined {
    const root = repositoryRoot(notesOnly ? layout.workspace : layout.localRoot);
    const parent = root && spareCopiesFolder(root);
    return root && parent ? new SpareFolder(layout, root, parent, notesOnly) : undefined;
  }

  /** The copy that a file of this name belongs in now. */
  copyFor(name: string): string | undefined {
    const folder = keptWith(name);
    if (this.notesOnly) return folder === BOOKKEEPING_FOLDER ? stemFor(folder) : undefined;
    const mark = this.markOf(folder);
    return mark && `${stemFor(folder)}${mark.made}`;
  }

  /** A copy that no folder belongs in, for notes that a clean took by themselves. It waits to be restored. */
  copyForCleanedNotes(): string {
    return `${stemFor("notes")}${madeAt(Date.now())}`;
  }

  /**
   * Writes into each `.gitignore` of ours when it was made, since a copy of the workspace gives files new times, and would pass for a wipe.
   * The folder's copy keeps a seal, which says which files on this disk the two were.
   */
  dateFolders(): void {
    for (const folder of this.notesOnly ? [] : LOCAL_FOLDERS) {
      const mark = this.markOf(folder);
      if (!mark || !isOwnIgnore(mark.text)) continue;
      const [text, seal] = [datedIgnore(mark.made), this.sealFile(folder, mark.made)];
      if (mark.text !== text) {
        if (trackedFiles(mark.file).length > 0) continue;
        this.layout.assertOwn(mark.file);
        writeWhole(mark.file, text);
      }
      this.assertOwn(seal);
      mkdirSync(dirname(seal), OWNER_FOLDER);
      const both = `${statSync(dirname(seal)).ino} ${sealOf(statSync(mark.file))}`;
      if (shortText(seal) !== both) writeWhole(seal, both);
    }
  }

  /** The copies that no folder belongs in any more, oldest first. Every command asks, so it reads none of them. */
  oldCopies(): string[] {
    const copies = existsSync(this.dir) ? readdirSync(this.dir, { withFileTypes: true }).filter((each) => each.isDirectory()) : [];
    const isCurrent = (copy: string): boolean =>
      LOCAL_FOLDERS.some((folder) => copy.startsWith(stemFor(folder)) && this.copyFor(`${folder}/`) === copy);
    const old = copies.map(({ name }) => name).filter((copy) => copy !== DELETED && !isCurrent(copy));
    if (old.length > 0) this.assertOwn(this.dir);
    return old.sort();
  }

  /** A local file is hard-linked, so what is appended to it is safe at once and takes no more room. A person's note is copied. */
  keep(name: string, copy = this.copyFor(name)): void {
    if (copy === undefined) return;
    const [file, spare] = [fileNamed(this.layout, name), join(this.dir, copy, name)];
    const [stats, kept] = [file, spare].map((each) => lstatSync(each, { throwIfNoEntry: false }));
    if (kept && isOverLimit(name, kept.size)) this.drop(name, copy);
    if (!stats?.isFile() || isOverLimit(name, stats.size) || (kept?.size === stats.size && Math.abs(kept.mtimeMs - stats.mtimeMs) < 0.01))
      return;
    this.assertOwn(dirname(spare));
    mkdirSync(dirname(spare), OWNER_FOLDER);
    const draft = draftBeside(spare);
    if (!localFolderOf(name) || !linked(file, draft)) {
      copyFileSync(file, draft);
      chmodSync(draft, OWNER_FILE.mode);
      utimesSync(draft, stats.atimeMs / 1000, stats.mtimeMs / 1000);
    }
    renameOver(draft, spare);
    // A rename does nothing when another process has just linked the same file.
    rmSync(draft, { force: true });
  }

  /** For a local file that has a spare. One that was written anew has lost its second name. */
  isStillLinked(name: string): boolean {
    const stats = lstatSync(this.layout.localMemoryDir + sep + name, { throwIfNoEntry: false });
    return stats?.nlink === 2 && !isOverLimit(name, stats.size);
  }

  drop(name: string, copy = this.copyFor(name)): void {
    if (copy === undefined) return;
    this.assertOwn(dirname(join(this.dir, copy, name)));
    rmSync(join(this.dir, copy, name), { force: true });
  }

  /** For a memory that has moved here from another folder. Its deleted notes come along, and the rest is copied afresh. */
  takeOver(memoryDir: string): void {
    const old = this.dirFor(memoryDir);
    for (const folder of [old, this.dir]) this.assertOwn(folder);
    mkdirSync(this.dir, OWNER_FOLDER);
    if (existsSync(join(old, DELETED)) && !existsSync(join(this.dir, DELETED))) renameOver(join(old, DELETED), join(this.dir, DELETED));
    rmSync(old, { recursive: true, force: true });
  }

  /** A downloaded folder may bring a git folder with links in it. */
  assertOwn(folder: string): void {
    for (let each = folder; each !== dirname(this.parent); each = dirname(each)) {
      if (lstatSync(each, { throwIfNoEntry: false })?.isSymbolicLink()) throw new Error(`${this.layout.pathOf(each)} is a symbolic link`);
    }
  }

  private markOf(folder: LocalFolder): { file: string; text: string; made: string } | undefined {
    const file = join(this.layout.localDir(folder), IGNORE_FILE);
    // Its time is taken first, since another process may be dating it.
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return undefined;
    const text = shortText(file);
    const made = dateInIgnore(text) ?? madeAt(stats.mtimeMs);
    return { file, text, made: this.wasReplaced(folder, made, stats) ? madeAt(stats.ctimeMs) : made };
  }

  /** Whether the folder was copied without its spare copy. Where both were, as with the whole workspace, only a missing record tells. */
  private wasReplaced(folder: LocalFolder, made: string, mark: Stats): boolean {
    const seal = this.sealFile(folder, made);
    const [spare, sealed] = shortText(seal).split(" ");
    if (!sealed || sealed === sealOf(mark)) return false;
    if (spare === String(statSync(dirname(seal), { throwIfNoEntry: false })?.ino)) return true;
    return folder === "raw" && filesUnder(dirname(seal)).some((name) => !existsSync(join(this.layout.localDir(folder), name)));
  }

  /** Under the name of the mark, which is never itself copied or restored. */
  private sealFile(folder: LocalFolder, made: string): string {
    return join(this.dir, `${stemFor(folder)}${made}`, folder, IGNORE_FILE);
  }

  private dirFor(memoryDir: string): string {
    return join(this.parent, spareNameOf(this.root, memoryDir));
  }
}

/** The local folder whose copy holds a file. Notes go with our bookkeeping. */
export function keptWith(name: string): LocalFolder {
  return localFolderOf(name) ?? BOOKKEEPING_FOLDER;
}

/** In microseconds. */
function madeAt(ms: number): string {
  return String(Math.round(ms * 1000));
}

/** The limit is on notes and records. Our bookkeeping may outgrow it. */
function isOverLimit(name: string, bytes: number): boolean {
  return bytes > LIMITS.noteBytes && !isBookkeeping(name);
}

/** No copy of a file has the same. An inode's number alone is used again. */
function sealOf({ ino, birthtimeMs, ctimeMs }: Stats): string {
  return `${ino}-${birthtimeMs || ctimeMs}`;
}

function shortText(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= LONGEST_MARK ? readFileSync(file, "utf8") : "";
}

function stemFor(folder: string): string {
  return `${folder.replace(/\W/g, "")}-`;
}

/** Not every file system has hard links. */
function linked(file: string, link: string): boolean {
  try {
    linkSync(file, link);
    return true;
  } catch {
    return false;
  }
}
