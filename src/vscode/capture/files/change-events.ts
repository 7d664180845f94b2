import type { BulkChangeEvent, FileEvent } from "../../../api/events";
import type { DiskChange } from "./find-changes";
import type { KnownFiles } from "./known-files";
import { isOwnWrite } from "./own-writes";
import { withText, type Snapshot } from "./read-snapshot";

/** More files than this at once is an install or a formatter's run. */
export const MOST_SINGLE_CHANGES = 20;
const MOST_BULK_PATHS = 1000;
/** A new file whose text is older than this was moved here, perhaps from a place that is excluded. */
const MOVED_AFTER_MS = 5000;

export interface Timed<Event> {
  at: number;
  event: Event;
}

/** Turns changes into events, and takes the files as they now are for the next comparison. */
export async function changeEvents(changes: DiskChange[], known: KnownFiles): Promise<Timed<FileEvent | BulkChangeEvent>[]> {
  const gone = changes.filter(({ now }) => !now);
  const present = changes.flatMap(({ now, ...change }) => (now ? [{ ...change, now }] : []));
  for (const { path } of gone) known.snapshots.delete(path);
  if (changes.length > MOST_SINGLE_CHANGES) {
    await known.learn(new Map(present.map(({ path, now }) => [path, now])));
    const paths = changes.slice(0, MOST_BULK_PATHS).map(({ path }) => path);
    return [
      {
        at: changes.reduce((first, { at }) => Math.min(first, at), Infinity),
        event: { type: "bulk_change", count: changes.length, paths },
      },
    ];
  }

  const events: Timed<FileEvent>[] = [];
  for (const { path, at, created, from, old, now: unread } of present) {
    const now = await withText(known.folder, path, unread);
    known.snapshots.set(path, now);
    const source = old ? undefined : (gone.find((each) => each.path === from) ?? gone.find((each) => isSameFile(each.old, now)));
    if (source) {
      gone.splice(gone.indexOf(source), 1);
      events.push({ at, event: { type: "rename_file", path, from: source.path } });
    }
    const before = (old ?? source?.old)?.text;
    if (before !== undefined && now.text !== undefined) {
      if (before !== now.text) events.push({ at, event: { type: "edit_file", path, before, after: now.text } });
    } else if (created && !old && !source) {
      const isOwnText = now.text !== undefined && at - now.modifiedAt < MOVED_AFTER_MS;
      events.push({ at, event: { type: "write_file", path, after: isOwnText ? now.text : undefined } });
    } else if (!source) {
      events.push({ at, event: { type: "edit_file", path } });
    }
  }
  for (const { path, at } of gone) events.push({ at, event: { type: "delete_file", path } });
  const oldText = (path: string): string | undefined => gone.find((each) => each.path === path)?.old?.text;
  const isOurs = await Promise.all(events.map(({ event }) => isOwnWrite(known.folder, event, oldText(event.path))));
  return events.filter((_, at) => !isOurs[at]);
}

function isSameFile(old: Snapshot | undefined, now: Snapshot): boolean {
  if (old?.size !== now.size) return false;
  return old.text ? old.text === now.text : old.modifiedAt === now.modifiedAt;
}
