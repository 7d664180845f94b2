import { childOf } from "../../../workspace/list-files";
import type { KnownFiles } from "./known-files";
import { statSnapshot, type Snapshot } from "./read-snapshot";

const LONGEST_LAG_MS = 5000;

/** Word from the editor that something happened at a path. Only the disk can say what. */
export interface Touch {
  at: number;
  /** Whether the first word of it was that it is new. */
  created?: boolean;
  /** Its old path, when the editor renamed it. */
  from?: string;
}

export interface DiskChange extends Touch {
  path: string;
  old?: Snapshot;
  /** Missing when it is gone. */
  now?: Snapshot;
}

/** The recordable files that differ from how they were last seen. A save and the watcher's echo of it are thus one change. */
export async function findChanges(touches: Map<string, Touch>, known: KnownFiles): Promise<DiskChange[]> {
  const changes = new Map<string, DiskChange>();
  const compare = (path: string, touch: Touch, now?: Snapshot): void => {
    const old = known.snapshots.get(path);
    const isSame = old && now && old.modifiedAt === now.modifiedAt && old.size === now.size;
    const wasFleeting = !old && !now && touch.created;
    // The file's own time is free of the watcher's lag, but moving its folder does not update it.
    const at = now && touch.at - now.changedAt < LONGEST_LAG_MS ? Math.min(touch.at, now.changedAt) : touch.at;
    // A file found in a new folder is new, even if the watcher started too late to report more than a change to it.
    const created = touch.created ?? changes.get(path)?.created;
    if (!isSame && !wasFleeting) changes.set(path, { ...touch, created, at, path, old, now });
  };
  const strangers: string[] = [];
  for (const path of await known.recordable([...touches.keys()])) {
    const touch = touches.get(path)!;
    const now = await statSnapshot(known.folder, path);
    // A folder that is moved or deleted is reported without its files.
    if (now?.kind === "folder") {
      const files = touch.created && !hasNewParent(path, touches) ? (await known.filesUnder(path)).files : [];
      for (const file of files) compare(file, { at: touch.at, created: true }, await statSnapshot(known.folder, file));
    } else if (now || known.snapshots.has(path)) {
      compare(path, touch, now);
    } else if (!touch.created) {
      strangers.push(path);
    }
  }
  const allowed = new Set(strangers.length > 0 ? await known.recordable(strangers.map(childOf)) : []);
  const gone = strangers.filter((each) => allowed.has(childOf(each)));
  const contents = known.inside(gone);
  for (const path of gone) {
    const files = contents.get(path) ?? [];
    for (const file of files) compare(file, { at: touches.get(path)!.at }, await statSnapshot(known.folder, file));
    if (files.length === 0 && !known.isComplete) compare(path, touches.get(path)!);
  }
  return [...changes.values()];
}

function hasNewParent(path: string, touches: Map<string, Touch>): boolean {
  return touches.get(path.slice(0, Math.max(path.lastIndexOf("/"), 0)))?.created ?? false;
}
