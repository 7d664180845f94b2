import { copyFileSync, existsSync, linkSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { renameOver } from "../core/rename-over";
import { draftBeside } from "../core/whole-file";
import { LOCAL_FOLDERS, type Layout } from "../store/layout";
import { ownGitFolder, repositoryRoot } from "../core/worktree";
import { fileNamed, localFolderOf } from "./memory-files";

/**
 * Where in the git folder one memory's spare copy is, which `git clean` never touches.
 *
 * Each local folder's copy is named for the time of that folder's `.gitignore`. A file that goes while that stays was deleted on purpose.
 * When the `.gitignore` goes too, the folder was wiped: later files go to a new copy, and the old one waits to be restored.
 */
export class SparePlace {
  private constructor(
    private readonly layout: Layout,
    private readonly gitDir: string,
    readonly dir: string,
  ) {}

  /** Nothing outside a repository, or in one with no git folder of its own. */
  static of(layout: Layout): SparePlace | undefined {
    const root = repositoryRoot(layout.localRoot);
    const gitDir = root && ownGitFolder(root);
    if (!root || !gitDir) return undefined;
    return new SparePlace(
      layout,
      gitDir,
      join(gitDir, "workspace-memory", encodeURIComponent(relative(root, layout.localMemoryDir).replaceAll(sep, "/"))),
    );
  }

  /** The copy that a file of this name belongs in now. Notes go with our bookkeeping. */
  copyFor(name: string): string | undefined {
    const folder = localFolderOf(name) ?? ".meta/local";
    const stats = statSync(join(this.layout.localDir(folder), ".gitignore"), { throwIfNoEntry: false });
    return stats && `${stemFor(folder)}${Math.round(stats.mtimeMs * 1000)}`;
  }

  /** The copies that no folder belongs in any more, oldest first. Every command asks, so it reads no file. */
  oldCopies(): string[] {
    const copies = existsSync(this.dir) ? readdirSync(this.dir, { withFileTypes: true }).filter((each) => each.isDirectory()) : [];
    const isCurrent = (copy: string): boolean =>
      LOCAL_FOLDERS.some((folder) => copy.startsWith(stemFor(folder)) && this.copyFor(`${folder}/`) === copy);
    const old = copies.map(({ name }) => name).filter((copy) => !isCurrent(copy));
    if (old.length > 0) this.assertOwn(this.dir);
    return old.sort();
  }

  /** A local file is hard-linked, so what is appended to it is safe at once and takes no more room. A person's note is copied. */
  keep(name: string, copy = this.copyFor(name)): void {
    if (copy === undefined) return;
    const [file, spare] = [fileNamed(this.layout, name), join(this.dir, copy, name)];
    const [stats, kept] = [file, spare].map((each) => lstatSync(each, { throwIfNoEntry: false }));
    if (!stats?.isFile() || (kept?.size === stats.size && Math.abs(kept.mtimeMs - stats.mtimeMs) < 0.01)) return;
    this.assertOwn(dirname(spare));
    mkdirSync(dirname(spare), { recursive: true });
    const draft = draftBeside(spare);
    if (!localFolderOf(name) || !linked(file, draft)) {
      copyFileSync(file, draft);
      utimesSync(draft, stats.atimeMs / 1000, stats.mtimeMs / 1000);
    }
    renameOver(draft, spare);
    // A rename does nothing when another process has just linked the same file.
    rmSync(draft, { force: true });
  }

  drop(name: string, copy = this.copyFor(name)): void {
    if (copy === undefined) return;
    this.assertOwn(dirname(join(this.dir, copy, name)));
    rmSync(join(this.dir, copy, name), { force: true });
  }

  /** A downloaded folder may bring a git folder with links in it. */
  assertOwn(folder: string): void {
    for (let each = folder; each !== this.gitDir; each = dirname(each)) {
      if (lstatSync(each, { throwIfNoEntry: false })?.isSymbolicLink()) throw new Error(`${this.layout.pathOf(each)} is a symbolic link`);
    }
  }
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
