import { LRUCache } from "lru-cache";
import { listFiles, type Recordable } from "../../../workspace/list-files";
import { LARGEST_TEXT, statSnapshot, withText, type Snapshot } from "./read-snapshot";

const MOST_PATHS = 20_000;

const MOST_CHARACTERS = 16 * 1024 * 1024;
/** What one sweep may read. The rest of the room is for files that are opened or changed later. */
const SWEEP = { files: 2000, bytes: MOST_CHARACTERS / 2 };

/** How each file was when last seen, so that a change on disk can become a diff. Paths are relative, with `/`. */
export class KnownFiles {
  /** Whether the survey reached every file. If so, an unknown path that is deleted was an empty folder or a passing file. */
  isComplete = false;
  readonly snapshots = new LRUCache<string, Snapshot>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: ({ text = "" }, path) => text.length + path.length + 100,
  });

  constructor(
    readonly folder: string,
    readonly recordable: Recordable,
  ) {}

  filesUnder(start: string): ReturnType<typeof listFiles> {
    return listFiles(this.folder, this.recordable, { start, most: MOST_PATHS });
  }

  /** Starts afresh from the disk. Returns the files changed after `startedAt`. */
  async survey(startedAt: number): Promise<string[]> {
    const found = new Map<string, Snapshot>();
    const { files, isComplete } = await this.filesUnder("");
    this.isComplete = isComplete;
    for (const path of files) {
      const snapshot = await statSnapshot(this.folder, path);
      if (snapshot) found.set(path, snapshot);
    }
    this.snapshots.clear();
    await this.learn(found);
    // Taken as the old text, such a change would never be reported.
    const late = [...found].flatMap(([path, { changedAt }]) => (changedAt > startedAt ? path : []));
    for (const path of late) this.snapshots.delete(path);
    return late;
  }

  /** Notes every file, and reads the most recently changed, which are the likeliest to change again. */
  async learn(files: Map<string, Snapshot>): Promise<void> {
    const newestFirst = [...files].sort(([, one], [, other]) => other.changedAt - one.changedAt);
    for (const [path, snapshot] of newestFirst) this.snapshots.set(path, snapshot);
    let bytes = 0;
    for (const [path, snapshot] of newestFirst.filter(([, { size }]) => size <= LARGEST_TEXT).slice(0, SWEEP.files)) {
      if ((bytes += snapshot.size) > SWEEP.bytes) break;
      this.snapshots.set(path, await withText(this.folder, path, snapshot));
    }
  }

  /** For a file that the user has opened, and may be about to change. */
  async read(path: string): Promise<void> {
    const known = this.snapshots.get(path);
    if (known?.text !== undefined || (await this.recordable([path])).length === 0) return;
    const snapshot = await statSnapshot(this.folder, path);
    // If it has changed meanwhile, that change is still to be reported.
    if (snapshot && (!known || known.modifiedAt === snapshot.modifiedAt))
      this.snapshots.set(path, await withText(this.folder, path, snapshot));
  }

  /** The known files in each of these folders. */
  inside(folders: string[]): Map<string, string[]> {
    const contents = new Map(folders.map((folder): [string, string[]] => [folder, []]));
    for (const path of folders.length > 0 ? this.snapshots.keys() : []) {
      for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) contents.get(path.slice(0, end))?.push(path);
    }
    return contents;
  }
}
