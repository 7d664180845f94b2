import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { crc32 } from "node:zlib";
import { OWNER_FOLDER } from "../../platform/owner-only";
import { compareText } from "../../platform/strings";
import type { ReportedChange } from "../language/reported-changes";
import type { NoteFacts } from "../store/parse-note";
import { SnapshotFile, writeSnapshotFile } from "./snapshot-file";
import { INDEX_FORMAT, MANIFEST, type Storage } from "./storage";

export interface FileRecord extends NoteFacts {
  path: string;
  mtime: number;
  /** 0 when the file had only just changed, so that its times could not yet vouch for its content. */
  ctime: number;
  size: number;
  isDoc?: true;
  hash: string;
  readonly ids: string[];
  /** Its statements that report a change, such as "We moved to pnpm". */
  changes?: ReportedChange[];
  /** Some entry takes its date from the file's mtime. */
  undated?: true;
  /** It could not be read. `warnings` says why. */
  unread?: true;
  /** The time of its newest entry, by which files leave a full index. */
  latest?: number;
  /** How many entries it has, while the index has no room for them. */
  leftOut?: number;
}

/** Commits are items with no record, so that thousands of them add nothing to a look at the files. */
export interface HistoryState {
  /** Of the history that the items follow. Missing while some commits are still to be read. */
  stamp?: string;
  /** The `withheldStamp` that the items were last checked against. */
  withheld?: string;
  /** By id, the commit that undid each. */
  reverted: Record<string, string>;
}

const SNAPSHOT_PREFIX = "index-";
const IDS_KEY = Buffer.from(',"ids":');

interface Header {
  format: number;
  /** Stands for everything besides the notes that shapes the index. */
  recipe: string;
  /** Set once `auto` has chosen the multilingual model. */
  multilingual?: true;
  history: HistoryState;
  snapshot: string;
  snapshotCrc: number;
}

/** `crc` covers the rest of the header, and the records. */
type SavedHeader = Header & { crc: number };

export interface SavedIndex {
  multilingual?: true;
  /** The caller closes `snapshot`, whose file is called `name`. */
  contents?: { records: FileRecord[]; history: HistoryState; name: string; snapshot: SnapshotFile };
}

/** Gives no contents when the saved index is missing, damaged or made another way. */
export function readSavedIndex(storage: Storage, recipe: string): SavedIndex {
  let multilingual: true | undefined;
  // A writer may replace the snapshot between our two reads.
  for (let attempt = 0; attempt < 2; attempt++) {
    try {
      const manifest = readFileSync(storage.file(MANIFEST));
      const records = manifest.subarray(manifest.indexOf("\n") + 1);
      const { crc, ...header } = headerOf(manifest);
      multilingual = header.multilingual;
      if (header.format !== INDEX_FORMAT || header.recipe !== recipe || crc !== checksum(header, records)) break;
      const parsed = recordsIn(records);
      const snapshot = new SnapshotFile(storage.file(header.snapshot), header.snapshotCrc);
      return { multilingual, contents: { records: parsed, history: header.history, name: header.snapshot, snapshot } };
    } catch {
      continue;
    }
  }
  return { multilingual };
}

/** A line ends in its ids. They are most of the manifest and seldom needed, so they are parsed when first asked for. */
function recordsIn(lines: Buffer): FileRecord[] {
  const records: FileRecord[] = [];
  for (let start = 0; start < lines.length;) {
    const end = lines.indexOf("\n", start);
    const cut = lines.lastIndexOf(IDS_KEY, end);
    const record = JSON.parse(`${lines.toString("utf8", start, cut)}}`) as FileRecord;
    let ids: string[] | undefined;
    const get = (): string[] => (ids ??= JSON.parse(lines.toString("utf8", cut + IDS_KEY.length, end - 1)) as string[]);
    records.push(Object.defineProperty(record, "ids", { enumerable: true, get }));
    start = end + 1;
  }
  return records;
}

export function savedAsMultilingual(storage: Storage): true | undefined {
  return storage.read([MANIFEST], (file) => headerOf(readFileSync(file)).multilingual);
}

function headerOf(manifest: Buffer): SavedHeader {
  return JSON.parse(manifest.toString("utf8", 0, manifest.indexOf("\n"))) as SavedHeader;
}

function checksum(header: Header, records: Buffer | string): number {
  return crc32(records, crc32(JSON.stringify(header)));
}

/** Only under the lock. The manifest is renamed into place last, so a reader sees the old index or the new one, whole. Returns the snapshot's name. */
export function writeSavedIndex(
  storage: Storage,
  recipe: string,
  contents: { multilingual?: true; records: FileRecord[]; history: HistoryState; snapshot: Buffer },
): string {
  const records = contents.records.map(({ ids, ...rest }) => `${JSON.stringify({ ...rest, ids })}\n`).join("");
  const snapshot = `${SNAPSHOT_PREFIX}${randomUUID().slice(0, 8)}.bin`;
  mkdirSync(storage.file(), OWNER_FOLDER);
  try {
    const snapshotCrc = writeSnapshotFile(storage.file(snapshot), contents.snapshot);
    const { multilingual, history } = contents;
    const header: Header = { format: INDEX_FORMAT, recipe, multilingual, history, snapshot, snapshotCrc };
    const saved: SavedHeader = { ...header, crc: checksum(header, records) };
    storage.write([MANIFEST], `${JSON.stringify(saved)}\n${records}`);
  } catch (error) {
    removeSnapshots(storage, (file) => file === snapshot);
    throw error;
  }
  removeSnapshots(storage, (file) => file !== snapshot);
  return snapshot;
}

/** The next process to open the index reads the notes again. */
export function dropSnapshot(storage: Storage): void {
  storage.attempt("snapshot", () => {
    rmSync(storage.file(MANIFEST), { force: true });
    removeSnapshots(storage, () => true);
  });
}

function removeSnapshots(storage: Storage, test: (file: string) => boolean): void {
  for (const file of readdirSync(storage.file()).filter((each) => each.startsWith(SNAPSHOT_PREFIX) && test(each)))
    rmSync(storage.file(file), { force: true });
}

export function newestFirst(one: Pick<FileRecord, "path" | "timestamp">, other: Pick<FileRecord, "path" | "timestamp">): number {
  return compareText(other.timestamp, one.timestamp) || compareText(one.path, other.path);
}
