import { lstatSync, readdirSync, realpathSync, statSync, type Dirent, type Stats } from "node:fs";
import { sep } from "node:path";
import { causeOf, systemCode, type Warning } from "../../platform/errors";
import { hasSettled } from "../../platform/file-stamp";
import { isNoteFile } from "../../workspace/memory-folder";
import { LEADS_OUT, type Layout } from "./layout";
import { isPassedOver, type NoteSource } from "./sources";

export interface NoteFile {
  path: string;
  file: string;
  size: number;
  mtime: number;
  ctime: number;
  /** One of the project's docs, which nobody asked us to read. */
  isDoc?: true;
}

export interface Scan {
  files: Map<string, NoteFile>;
  warnings: Warning[];
}

/** Is told of each place before a scan looks at it. */
export interface ScanObserver {
  onScan?(): void;
  onFolder(folder: string, path: string): void;
  /** A folder of the project's, in which few names matter. */
  onProjectFolder?(folder: string, matters: (name: string) => boolean): void;
  /** A link, or a note with a second name, can change with no change in its folder. */
  onUnwatchable?(file: string): void;
}

/** Finds every note once, by its real place. Synchronous calls are several times faster here than promised ones. */
export function scan(layout: Layout, sources: NoteSource[], isWanted = isNoteFile, observer?: ScanObserver): Scan {
  observer?.onScan?.();
  const files = new Map<string, NoteFile>();
  const warnings = new Map<string, Warning>();
  const seen = new Set<string>();
  const links: (() => void)[] = [];

  const guarded = (path: string, step: () => void): void => {
    try {
      step();
    } catch (error) {
      const gone = systemCode(error) === "ENOENT" || systemCode(error) === "ENOTDIR";
      if (!gone) warnings.set(path, { path, kind: "inaccessible", message: `It cannot be read: ${causeOf(error)}.` });
    }
  };

  const visit = (file: string, path: string, type: Dirent | Stats, source: NoteSource): void => {
    if (type.isSymbolicLink()) {
      observer?.onUnwatchable?.(file);
      // After everything else, so that a note with two names goes by its own.
      links.push(() => guarded(path, () => follow(file, path, source)));
    } else if (type.isDirectory()) {
      const key = `${sources.indexOf(source)} ${file}`;
      if (seen.has(key) || source.accepts?.(path, true) === false) return;
      seen.add(key);
      observer?.onFolder(file, path);
      for (const child of readdirSync(file, { withFileTypes: true })) {
        const childPath = path ? `${path}/${child.name}` : child.name;
        if (!isPassedOver(child.name)) guarded(childPath, () => visit(file + sep + child.name, childPath, child, source));
      }
    } else if (type.isFile() && isWanted(path) && !seen.has(file) && (source.accepts?.(path, false) ?? true)) {
      const stats = statSync(file);
      // The second name of a local file is our spare copy.
      if (observer && stats.nlink > 1 && !layout.localFolderOf(path)) observer.onUnwatchable?.(file);
      files.set(path, noteFile(path, file, stats));
      seen.add(file);
    }
  };

  const follow = (file: string, path: string, source: NoteSource): void => {
    const target = statSync(file, { throwIfNoEntry: false });
    if (!target?.isDirectory() && !isWanted(path)) return;
    if (!target) throw new Error("it is a link to nothing");
    if (!layout.contains(file)) throw new Error(`it ${LEADS_OUT}`);
    const real = realpathSync.native(file);
    if (target.isFile() && !isWanted(layout.pathOf(real))) throw new Error("it is a link to a file that is not Markdown");
    visit(real, path, target, source);
  };

  for (const source of sources) {
    const path = layout.pathOf(source.root);
    guarded(path, () => {
      const type = lstatSync(source.root);
      if (type.isSymbolicLink()) visit(source.root, path, type, source);
      else follow(source.root, path, source);
    });
  }
  for (const link of links) link();
  return { files, warnings: [...warnings.values()] };
}

/** Another look at a note that a scan has found. Gives nothing unless it is still a plain file with no link on the way to it. */
export function lookAgain(layout: Layout, path: string): NoteFile | undefined {
  try {
    const file = layout.fileOf(path);
    const stats = statSync(file);
    return stats.isFile() && realpathSync.native(file) === file ? noteFile(path, file, stats) : undefined;
  } catch {
    return undefined;
  }
}

/** For a note that a scan has found. Nothing while its times cannot yet vouch for its content. */
export function settledStamp(file: NoteFile): string | undefined {
  return hasSettled(file) ? `${file.size} ${file.mtime} ${file.ctime}` : undefined;
}

function noteFile(path: string, file: string, { size, mtimeMs, ctimeMs }: Stats): NoteFile {
  return { path, file, size, mtime: mtimeMs, ctime: ctimeMs };
}
