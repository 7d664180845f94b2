import type { Entry } from "../../api/entry";
import { LIMITS } from "../../api/limits";
import type { Progress } from "../../api/status";
import { causeOf, MemoryError, type Warning } from "../../platform/errors";
import { hasSettled } from "../../platform/file-stamp";
import { contentHash } from "../../platform/hashes";
import { pacer } from "../../platform/pace";
import { compareText } from "../../platform/strings";
import type { Catalog } from "../index/catalog";
import { serialize, type Item } from "../index/item";
import type { FileRecord } from "../index/manifest";
import { changesReportedIn } from "../language/reported-changes";
import { Pipeline } from "../ranking/pipeline";
import { structureOver, type Profile } from "../ranking/profile";
import type { StageTimings } from "../ranking/stage-timings";
import type { Trace } from "../ranking/trace";
import type { NoteReader } from "../store/read-note";
import type { NoteFile, Scan, ScanObserver } from "../store/scan";
import { chooseIndexed, leftOutWarnings } from "./room";

export interface IndexerOptions {
  catalog: Catalog;
  profile: Profile;
  timings: StageTimings;
  scan: (observer?: ScanObserver) => Scan;
  reader: NoteReader;
  /** The files in which someone has forgotten, pinned or settled an entry. */
  decidedPaths?: () => string[];
}

interface SyncOptions {
  /** When only some notes can have changed, and none has come or gone. */
  only?: NoteFile[];
  observer?: ScanObserver;
  trace?: Trace;
  signal: AbortSignal;
  sliceMs: number;
  onProgress: (progress: Progress) => void;
}

/** A full index takes in this much more before it makes room, so that a record which has grown is not taken out and read twice. */
const HEADROOM = 1.02;

/** Brings the catalog in line with the files. The Markdown is the journal: whatever a snapshot missed is found again here. */
export class Indexer {
  private scanWarnings: Warning[] = [];

  constructor(private readonly options: IndexerOptions) {}

  get warnings(): Warning[] {
    const records = [...this.options.catalog.records.values()];
    const own = records.flatMap(({ path, warnings = [] }) => warnings.map((message) => ({ path, message })));
    return [...this.scanWarnings, ...own, ...leftOutWarnings(records)].sort((one, other) => compareText(one.path, other.path));
  }

  /** Calls must not overlap. `unfinished` means that the time ran out, with the catalog whole for the files done so far. */
  async sync({ only, observer, trace, signal, sliceMs, onProgress }: SyncOptions): Promise<"same" | "changed" | "unfinished"> {
    const deadline = performance.now() + sliceMs;
    const { catalog, profile, timings } = this.options;
    const { version } = catalog;
    const { files, warnings } = only
      ? { files: new Map(only.map((file) => [file.path, file])), warnings: this.scanWarnings }
      : this.options.scan(observer);
    const pipeline = new Pipeline({ profile, structure: structureOver(catalog.collection, profile), trace, timings });
    const gone = only ? [] : [...catalog.records.keys()].filter((path) => !files.has(path));
    const warningsChanged = JSON.stringify(warnings) !== JSON.stringify(this.scanWarnings);
    this.scanWarnings = warnings;

    // Removals come first, so that a renamed note finds its lasting id free.
    for (const path of gone) {
      pipeline.replace(catalog.collection.table.slotsOf(path), []);
      catalog.delete(path);
    }
    const changed = [...files.values()].filter((file) => {
      const record = catalog.records.get(file.path);
      return !isUnchanged(file, record) || this.canClaimId(record);
    });
    const pace = pacer();
    let done = files.size - changed.length;
    for (const step of this.steps(changed, only ? undefined : files, pipeline)) {
      await step();
      done++;
      if (!(await pace())) continue;
      onProgress({ phase: "reading", done: Math.min(done, files.size), total: files.size });
      signal.throwIfAborted();
      if (performance.now() > deadline) return "unfinished";
    }
    return catalog.version !== version || warningsChanged ? "changed" : "same";
  }

  /** Reads what has changed, then moves files out of a full index, and into one that has room again. */
  private *steps(changed: NoteFile[], all: Scan["files"] | undefined, pipeline: Pipeline): Generator<() => Promise<void> | void> {
    const { catalog, decidedPaths, scan } = this.options;
    for (const file of changed) yield () => this.update(file, pipeline);
    // A file that returns may no longer be what was counted, so the choice is made until it stands.
    for (let version; version !== catalog.version;) {
      version = catalog.version;
      const records = [...catalog.records.values()];
      if (catalog.collection.table.count <= LIMITS.entries && !records.some(({ leftOut }) => leftOut)) return;
      const decided = new Set(decidedPaths?.());
      const chosen = chooseIndexed(records, (path) => decided.has(path));
      for (const record of records) if (record.ids.length > 0 && !chosen.has(record.path)) yield () => this.leaveOut(record, pipeline);
      for (const { path, leftOut } of records) {
        const file = leftOut && chosen.has(path) && (all ??= scan().files).get(path);
        if (file) yield () => this.update(file, pipeline, { hasRoom: true });
      }
    }
  }

  private leaveOut(record: FileRecord, pipeline: Pipeline): void {
    const { catalog } = this.options;
    pipeline.replace(catalog.collection.table.slotsOf(record.path), []);
    catalog.set(withoutEntries(record), record.ids.length + 1);
  }

  private async update(file: NoteFile, pipeline: Pipeline, { hasRoom = false } = {}): Promise<void> {
    const { catalog } = this.options;
    const { reader } = this.options;
    const known = catalog.records.get(file.path);
    const stamp = { path: file.path, mtime: file.mtime, ctime: hasSettled(file) ? file.ctime : 0, size: file.size, isDoc: file.isDoc };
    let [record, entries]: [FileRecord, Entry[]] = [{ ...stamp, hash: "", ids: [], title: "", timestamp: "" }, []];
    try {
      const bytes = reader.bytes(file);
      const hash = contentHash(bytes);
      const isSame = known?.hash === hash && known.isDoc === file.isDoc;
      if (!hasRoom && isSame && !(known.undated && known.mtime !== file.mtime) && !this.canClaimId(known))
        return catalog.set({ ...known, ...stamp }, 1);
      const note = reader.parse(file, bytes, (id) => (catalog.ownerOf(id) ?? file.path) !== file.path);
      entries = note.entries;
      record = {
        ...stamp,
        hash,
        ...note.facts,
        ids: entries.map(({ id }) => id),
        changes: file.isDoc ? undefined : changesReportedIn(entries),
        undated: entries.find((entry) => entry.undated)?.undated,
        latest: entries.reduce((latest, { timestamp }) => Math.max(latest, Date.parse(timestamp)), 0),
      };
      const total = catalog.collection.table.count - (known?.ids.length ?? 0) + entries.length;
      if (!hasRoom && entries.length > 0 && total > LIMITS.entries * HEADROOM) [record, entries] = [withoutEntries(record), []];
    } catch (error) {
      // Only the file's own content is sure to fail again. Anything else is tried at the next look.
      const ctime = error instanceof MemoryError ? stamp.ctime : 0;
      record = { ...record, ctime, unread: true, warnings: [`It cannot be read: ${causeOf(error)}.`] };
      if (JSON.stringify(record) === JSON.stringify(known)) return;
    }
    const items: Item[] = [];
    for (const entry of entries) items.push(...(await pipeline.prepare(entry)));
    const inserted = this.replaceItems(file.path, items, pipeline);
    // Counting a file takes as long as reading it, so that is as much worth saving.
    catalog.set(record, (record.leftOut ?? inserted.length) + 1);
    await pipeline.consolidate(inserted);
  }

  /** The copy of a note takes its id when the original goes. */
  private canClaimId(record: FileRecord | undefined): boolean {
    return record?.wantedId !== undefined && this.options.catalog.ownerOf(record.wantedId) === undefined;
  }

  /** Leaves in place the items that are exactly as they were, which for an appended log is nearly all. */
  private replaceItems(path: string, items: Item[], pipeline: Pipeline): number[] {
    const { table } = this.options.catalog.collection;
    const old = new Map(table.slotsOf(path).map((slot) => [table.serialized(slot), slot]));
    const kept = items.map((item) => (old.size > 0 ? old.get(serialize(item)) : undefined));
    const staying = new Set(kept);
    const inserted = pipeline.replace(
      [...old.values()].filter((slot) => !staying.has(slot)),
      items.filter((_, at) => kept[at] === undefined),
    );
    kept.forEach((slot, at) => slot && (table.columns.time[slot] = Date.parse(items[at].entry.timestamp)));
    let next = 0;
    table.chain(kept.map((slot) => slot ?? inserted[next++]));
    return inserted;
  }
}

/** It keeps its hash and times, so the archivist still follows it and no command reads it again. */
function withoutEntries(record: FileRecord): FileRecord {
  return { ...record, ids: [], changes: undefined, leftOut: record.ids.length };
}

function isUnchanged(file: NoteFile, record: FileRecord | undefined): boolean {
  return (
    record !== undefined &&
    record.ctime === file.ctime &&
    record.mtime === file.mtime &&
    record.size === file.size &&
    record.isDoc === file.isDoc
  );
}
