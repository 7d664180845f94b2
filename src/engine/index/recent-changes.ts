import { readFileSync } from "node:fs";
import { checkedBody, packSections, unpackSections, withChecksum } from "./binary";
import type { FileRecord, HistoryState } from "./manifest";
import type { Storage } from "./storage";

/** All that differs from one snapshot, so that a change to a large index costs its own size to save. */
export interface RecentChanges {
  /** By path. `null` for a file that is gone. */
  records: [path: string, record: FileRecord | null][];
  history: HistoryState;
  collection: Buffer;
}

/** Nothing when there are none or they are damaged. The notes then supply them again. */
export function readRecentChanges(storage: Storage, snapshot: string): RecentChanges | undefined {
  return storage.read([`${snapshot}.recent`], (file) => {
    const [changes, collection] = unpackSections(checkedBody(readFileSync(file)));
    return { ...(JSON.parse(changes.toString()) as Omit<RecentChanges, "collection">), collection };
  });
}

/** Only under the lock. The file is named for its snapshot, and goes with it. */
export function writeRecentChanges(storage: Storage, snapshot: string, { collection, ...changes }: RecentChanges): void {
  const body = packSections([Buffer.from(JSON.stringify(changes)), collection]);
  storage.write([`${snapshot}.recent`], withChecksum(body));
}
