import { existsSync, lstatSync, statfsSync, statSync, watch, type FSWatcher } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { systemCode } from "../../platform/errors";
import { fileStamp, hasSettled } from "../../platform/file-stamp";
import { isInside } from "../../platform/paths";
import { isNoteFile } from "../../workspace/memory-folder";
import type { Layout } from "./layout";
import type { ScanObserver } from "./scan";
import { isPassedOver, type NoteSource } from "./sources";

export interface WatchOptions {
  layout: Layout;
  sources: NoteSource[];
  /** Files besides notes whose changes matter. */
  others: string[];
  /** With no file when any may have changed. */
  onChange: (file?: string) => void;
  onError: (error: unknown) => void;
}

interface Folder {
  watcher: FSWatcher;
  identity?: string;
  /** Only this machine's kernel writes to it, so that hears of every change. */
  isLocal: boolean;
  /** Set when notes are read from it. The other folders only lead to a source. */
  path?: string;
  /** Set when the project's docs were looked for in it. */
  matters?: (name: string) => boolean;
}

/** As `statfs` numbers them: ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];
/** Linux drops events without a word once 16,384 are waiting. All of a process's watchers share that queue. */
const MOST_EVENTS = 4096;
let eventsHeard = 0;

/** Watches each folder from just before a scan reads it, so that no change falls between the two. */
export class NoteWatcher implements ScanObserver {
  /** Some folder of the project's was read and is not watched. */
  isPartial = false;
  private readonly targets: string[];
  private readonly folders = new Map<string, Folder>();
  /** What can change with no event in a watched folder, as it was at the scan. */
  private readonly unwatched = new Map<string, string | undefined>();
  private heardAtScan = eventsHeard;
  private isClosed = false;

  constructor(private readonly options: WatchOptions) {
    this.targets = [...options.sources.map(({ root }) => root), ...options.others];
  }

  /**
   * Whether every change made before this call has been reported. Linux queues an event within the write itself, so it is enough to
   * read the queue. Other systems report late, and a network or shared disk may never report.
   */
  async hasReportedAll(): Promise<boolean> {
    if (this.folders.size === 0 || [...this.folders.values()].some(({ isLocal }) => !isLocal)) return false;
    // The first turn may end without polling for events.
    await nextTurn();
    await nextTurn();
    return !this.mayHaveMissed();
  }

  /** Watches the way to each source, so that one which appears later, or comes back with a branch, is seen. */
  onScan(): void {
    const { layout } = this.options;
    if (this.mayHaveMissed()) this.drop();
    this.unwatched.clear();
    for (const folder of this.folders.values()) folder.matters = undefined;
    this.heardAtScan = eventsHeard;
    const leadTo = (file: string): void => {
      if (file === layout.workspace || file === layout.localRoot || file === dirname(file)) return;
      leadTo(dirname(file));
      if (!this.folders.has(dirname(file)) && existsSync(dirname(file)) && layout.contains(dirname(file))) this.add(dirname(file));
    };
    for (const target of this.targets) {
      leadTo(target);
      this.onUnwatchable(target);
    }
  }

  onFolder(folder: string, path: string): void {
    const watched = this.folders.get(folder) ?? this.add(folder);
    if (watched) watched.path = path;
  }

  onProjectFolder(folder: string, matters: (name: string) => boolean): void {
    // On Windows, no folder above a watched one can be renamed.
    if (process.platform === "win32" && !isInside(dirname(folder), this.options.layout.workspace)) return void (this.isPartial = true);
    const watched = this.folders.get(folder) ?? this.add(folder);
    if (watched) watched.matters = matters;
  }

  onUnwatchable(file: string): void {
    this.unwatched.set(file, fileStateOf(file));
  }

  close(): void {
    this.isClosed = true;
    this.drop();
  }

  private mayHaveMissed(): boolean {
    if (eventsHeard - this.heardAtScan >= MOST_EVENTS) return true;
    return [...this.unwatched].some(([file, stamp]) => stamp === undefined || stamp !== fileStateOf(file));
  }

  private add(folder: string): Folder | undefined {
    if (this.isClosed) return undefined;
    try {
      const [identity, isLocal] = [
        watchedFolderOf(folder),
        process.platform === "linux" && LOCAL_FILE_SYSTEMS.includes(statfsSync(folder).type),
      ];
      const watcher = watch(folder, (event, name) => this.hear(folder, name, event === "rename")).on("error", () => this.lose(folder));
      return this.folders.set(folder, { watcher, identity, isLocal }).get(folder);
    } catch (error) {
      // The folder above it tells when that changes.
      if (!["ENOENT", "ENOTDIR", "EACCES", "EPERM"].includes(systemCode(error) ?? "")) this.options.onError(error);
      return undefined;
    }
  }

  private hear(folder: string, name: string | null, cameOrWent: boolean): void {
    eventsHeard++;
    if (name === null) return this.lose(folder);
    const file = join(folder, name);
    const { path, matters } = this.folders.get(folder) ?? {};
    // A folder's own fate is reported under its name.
    for (const each of basename(name) === basename(folder) ? [folder, file] : [file]) {
      const watched = this.folders.get(each);
      if (watched && watched.identity !== watchedFolderOf(each)) return this.lose(each);
    }
    if (this.folders.has(file)) return;
    const isRead = path !== undefined && !isPassedOver(name) && (isNoteFile(`${path}/${name}`) || (cameOrWent && mayHoldNotes(file)));
    if (isRead || matters?.(name) || this.unwatched.has(file) || this.targets.some((target) => isInside(file, target)))
      this.options.onChange(file);
  }

  /** A watch stays with a folder that has moved or gone. The next scan sets a new one. */
  private lose(folder: string): void {
    this.drop(folder);
    this.options.onChange();
  }

  private drop(under?: string): void {
    for (const [folder, { watcher }] of this.folders) {
      if (under !== undefined && !isInside(under, folder)) continue;
      watcher.close();
      this.folders.delete(folder);
    }
  }
}

/** A new folder may get the number of one that was just deleted, but not its time of birth. */
function watchedFolderOf(folder: string): string | undefined {
  try {
    const { dev, ino, birthtimeMs, mode } = statSync(folder);
    return `${dev} ${ino} ${birthtimeMs} ${mode}`;
  } catch {
    return undefined;
  }
}

/** Follows links. Nothing while a file's times cannot vouch for it. */
function fileStateOf(file: string): string | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return `${stats?.dev} ${stats?.ino}`;
    return hasSettled({ ctime: stats.ctimeMs }) ? fileStamp(file) : undefined;
  } catch (error) {
    return systemCode(error);
  }
}

function mayHoldNotes(file: string): boolean {
  try {
    return !lstatSync(file).isFile();
  } catch {
    return false;
  }
}
