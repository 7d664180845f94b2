import { lstatSync, type Dirent } from "node:fs";
import { join, posix } from "node:path";
import { formatBytes, LIMITS } from "../../api/limits";
import { fileStamp } from "../../platform/file-stamp";
import { listFolder } from "../../platform/list-folder";
import { isInside } from "../../platform/paths";
import { compareText } from "../../platform/strings";
import { trackedFilesLike } from "../../workspace/git";
import { GitignoreFiles } from "../../workspace/gitignore-files";
import { IGNORE_FILE } from "../../workspace/memory-folder";
import { ownGitFolder, repositoryRoot } from "../../workspace/worktree";
import { realPlace, type Layout } from "./layout";
import { DOC_PATHSPECS, isAgentFile, isAmongDecisions, isWrittenDown, projectFolderKindOf, type ProjectFolderKind } from "./project-places";
import { lookAgain, type Scan, type ScanObserver } from "./scan";

interface Folder {
  path: string;
  place: ProjectFolderKind;
}

/** Only so many folders of code, the nearest, are read and watched. Git's index tells what lies beyond them. */
const MOST_CODE_FOLDERS = 150;
const MOST_DOC_FOLDERS = 400;
const ROOT: Folder = { path: "", place: "code" };

/** Finds what the project has written down, at a cost that does not follow the size of the repository. */
export class ProjectDocs {
  private tracked?: { stamp: string; folders: Folder[] };

  constructor(
    private readonly layout: Layout,
    private readonly isExcluded: (path: string) => boolean,
  ) {}

  /** A file that the scan has found already stays a note. */
  addTo(found: Scan, observer?: ScanObserver): Scan {
    const walk = new Walk(this.layout, this.isExcluded, observer);
    if (!walk.throughCode()) for (const folder of this.trackedFolders(observer)) walk.jumpTo(folder);
    let isWhole = walk.throughDocs();

    const notes = new Set(Array.from(found.files.values(), ({ file }) => file));
    let [files, bytes] = [0, 0];
    for (const path of byWorth([...walk.paths], (each) => each)) {
      const file = lookAgain(this.layout, path);
      if (!file || notes.has(file.file)) continue;
      if (file.size > LIMITS.docBytes) {
        const message = `It is over ${formatBytes(LIMITS.docBytes)}, so it is searched only if memory.include names it.`;
        found.warnings.push({ path, message });
      } else if (++files > LIMITS.docs || (bytes += file.size) > LIMITS.allDocsBytes) {
        isWhole = false;
        break;
      } else found.files.set(path, { ...file, isDoc: true });
    }
    if (!isWhole) {
      const limits = `${LIMITS.docs.toLocaleString("en")} files, ${formatBytes(LIMITS.allDocsBytes)} or ${MOST_DOC_FOLDERS} folders`;
      const message = `The project's docs are over the limit of ${limits}, so search leaves out the deepest. In memory.include, name the folders that you want, or those that you do not after a "!".`;
      found.warnings.push({ path: "settings", kind: "settings", message });
    }
    return found;
  }

  /** Git is asked again only when its index has changed. */
  private trackedFolders(observer?: ScanObserver): Folder[] {
    const root = repositoryRoot(this.layout.workspace);
    const gitFolder = root && ownGitFolder(root);
    if (!gitFolder) return [];
    const index = join(gitFolder, "index");
    observer?.onUnwatchable?.(index);
    const stamp = fileStamp(index);
    if (this.tracked?.stamp !== stamp) {
      const folders = trackedFilesLike(this.layout.workspace, DOC_PATHSPECS).flatMap((path) => folderToRead(path) ?? []);
      this.tracked = { stamp, folders: byWorth([...new Map(folders.map((each) => [each.path, each])).values()], ({ path }) => path) };
    }
    return this.tracked.folders;
  }
}

/** One look, breadth first. It follows no link to a folder. */
class Walk {
  readonly paths = new Set<string>();
  private readonly code: Folder[] = [ROOT];
  private readonly docs: Folder[] = [];
  private readonly read = new Set<string>();
  private readonly ignored: GitignoreFiles;
  private readonly memoryDir?: string;
  /** Counted apart, so that many nested instruction files leave room for the docs. */
  private jumps = MOST_DOC_FOLDERS;

  constructor(
    private readonly layout: Layout,
    private readonly isExcluded: (path: string) => boolean,
    private readonly observer?: ScanObserver,
  ) {
    const root = repositoryRoot(layout.workspace) ?? layout.workspace;
    const outer = new GitignoreFiles(root);
    // A repository that ignores the whole workspace, as one of dotfiles does, has nothing to say about its docs.
    this.ignored =
      root !== layout.workspace && outer.ignores(layout.workspace, { isFolder: true }) ? new GitignoreFiles(layout.workspace) : outer;
    this.memoryDir = realPlace(layout.memoryDir);
    for (const file of outer.excludeFiles()) observer?.onUnwatchable?.(file);
  }

  /** Says whether that was all of it. */
  throughCode(): boolean {
    for (let left = MOST_CODE_FOLDERS; left > 0 && this.code.length > 0;) if (this.enter(this.code.shift() as Folder)) left--;
    return this.code.length === 0;
  }

  /** To a folder that the walk through the code did not reach. */
  jumpTo(folder: Folder): void {
    const file = this.layout.fileOf(folder.path);
    if (this.read.has(folder.path)) return;
    if (--this.jumps < 0 || realPlace(file) !== file) return;
    if (folder.place !== "code") this.docs.push(folder);
    else this.enter(folder);
  }

  /** Says whether all was read, here and in the jumps. */
  throughDocs(): boolean {
    let room = MOST_DOC_FOLDERS;
    while (this.docs.length > 0) {
      const level = byWorth(this.docs.splice(0), ({ path }) => path);
      for (const folder of level) {
        if (room <= 0) return false;
        if (this.enter(folder)) room--;
      }
    }
    return this.jumps >= 0;
  }

  private enter(folder: Folder): boolean {
    const { path, place } = folder;
    if (this.read.has(path) || !this.mayEnter(folder)) return false;
    this.read.add(path);
    const dir = this.layout.fileOf(path);
    this.observer?.onProjectFolder?.(dir, (name) => this.matters(posix.join(path, name), place));
    const children = listFolder(dir).sort((one, other) => compareText(one.name, other.name));
    // A submodule, or a clone of something else.
    if (path !== "" && place === "code" && children.some(({ name }) => name === ".git")) return true;
    for (const child of children) this.take(path ? `${path}/${child.name}` : child.name, child, place);
    return true;
  }

  private take(path: string, type: Dirent, parent: ProjectFolderKind): void {
    if (type.isDirectory()) {
      const place = projectFolderKindOf(path, parent);
      if (place) (place === "code" ? this.code : this.docs).push({ path, place });
    } else if (isWrittenDown(path, parent) && this.mayRead(path, parent)) {
      if (type.isSymbolicLink()) this.follow(path);
      else this.paths.add(path);
    }
  }

  /** A link goes by its target's name, so that `CLAUDE.md` beside `AGENTS.md` is not found twice. */
  private follow(link: string): void {
    const { layout } = this;
    this.observer?.onUnwatchable?.(layout.fileOf(link));
    const real = realPlace(layout.fileOf(link));
    if (!real || !isInside(layout.workspace, real) || !layout.contains(real) || (this.memoryDir && isInside(this.memoryDir, real))) return;
    const path = layout.pathOf(real);
    if (isWrittenDown(path, "docs") && this.mayRead(path, "docs")) this.paths.add(path);
  }

  private mayEnter({ path, place }: Folder): boolean {
    if (path === "") return true;
    const dir = this.layout.fileOf(path);
    if ((this.memoryDir && isInside(this.memoryDir, dir)) || this.isExcluded(path)) return false;
    return place === "rules" || place === "tool" || !this.ignored.ignores(dir, { isFolder: true });
  }

  private mayRead(path: string, place: ProjectFolderKind): boolean {
    return !this.isExcluded(path) && (place === "rules" || isAgentFile(path) || !this.ignored.ignores(this.layout.fileOf(path)));
  }

  /** Whether a change under this name, in a folder that was read, could change what is found. */
  private matters(path: string, parent: ProjectFolderKind): boolean {
    if (posix.basename(path) === IGNORE_FILE || isWrittenDown(path, parent)) return true;
    const place = projectFolderKindOf(path, parent);
    try {
      return place !== undefined && lstatSync(this.layout.fileOf(path)).isDirectory() && this.mayEnter({ path, place });
    } catch {
      return false;
    }
  }
}

/** The folder from which a walk would come to this file, if it is one that we read. */
function folderToRead(file: string): Folder | undefined {
  let folder = ROOT;
  let first: Folder | undefined;
  for (const name of file.split("/").slice(0, -1)) {
    const path = folder.path ? `${folder.path}/${name}` : name;
    const place = projectFolderKindOf(path, folder.place);
    if (!place) return undefined;
    folder = { path, place };
    if (place !== "code") first ??= folder;
  }
  return isWrittenDown(file, folder.place) ? (first ?? folder) : undefined;
}

/** What is at the top, then agents' files, decision records, and the rest. The shallower comes first in each. */
function byWorth<Item>(items: Item[], pathOf: (item: Item) => string): Item[] {
  return items
    .map((item) => {
      const path = pathOf(item);
      const depth = path.split("/").length;
      return { item, path, depth, rank: depth === 1 ? 0 : isAgentFile(path) ? 1 : isAmongDecisions(path) ? 2 : 3 };
    })
    .sort((one, other) => one.rank - other.rank || one.depth - other.depth || compareText(one.path, other.path))
    .map(({ item }) => item);
}
