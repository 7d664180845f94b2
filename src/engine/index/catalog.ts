import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { commitPath, hashNamedBy } from "../../api/commits";
import type { Entry } from "../../api/entry";
import { MemoryError } from "../../platform/errors";
import { givenId, idAmong } from "../store/entry-id";
import { kindredFiles, fileFingerprintOf } from "../store/kindred-files";
import type { Surroundings } from "../store/ledger";
import { Collection } from "./collection";
import { readSavedIndex, savedAsMultilingual, writeSavedIndex, type FileRecord, type HistoryState } from "./manifest";
import { readRecentChanges, writeRecentChanges } from "./recent-changes";
import type { SnapshotFile } from "./snapshot-file";
import { MANIFEST, type Storage } from "./storage";

const FOREIGN_SHARE = 0.25;
/** A snapshot is rewritten whole, so a large one waits until that saves the next start some real work. */
const ALWAYS_SAVE_BELOW = 2000;
const CHANGES_WORTH_SAVING = 200;

/** Until then its changes are saved beside it, once there are this many new ones. */
const RECENT_WORTH_SAVING = 20;
/** Every start reads those changes, so they are kept to this share of the index. */
const RECENT_SHARE = 0.02;
/** Reading in part would save nothing that shows, and damage is best found at the start. */
const READ_WHOLE_BELOW = 4_000_000;

const NO_HISTORY: HistoryState = { stamp: "", reverted: {} };

export function isWorthSaving(changes: number, items: number, leastIfLarge = 0): boolean {
  return changes >= (items < ALWAYS_SAVE_BELOW ? 1 : Math.max(CHANGES_WORTH_SAVING, leastIfLarge));
}

/** The collection together with the record of which files are in it. */
export class Catalog {
  collection = new Collection();
  readonly records = new Map<string, FileRecord>();
  history = NO_HISTORY;
  /** Rises with every change, for caches of what is derived from here. */
  version = 0;
  updating = false;
  private multilingual?: true;
  private unsavedChanges = 0;
  /** The snapshot that the collection began with, and the files that have changed since. */
  private base?: { name: string; changed: Set<string> };
  private file?: SnapshotFile;
  private readonly owners = new Map<string, string>();

  constructor(
    private readonly storage: Storage,
    readonly recipe: string,
  ) {}

  /** Whether the snapshot has proved damaged since it was loaded. */
  get isDamaged(): boolean {
    return this.file?.isDamaged ?? false;
  }

  /** Says whether there was a usable snapshot. `inPart` suits a short life: what a large one holds is read when it is needed, until `close`. */
  load({ inPart }: { inPart: boolean }): boolean {
    const { multilingual, contents } = readSavedIndex(this.storage, this.recipe);
    this.multilingual = multilingual;
    this.unsavedChanges = Infinity;
    if (!contents) return false;
    const { name, snapshot } = contents;
    const recent = readRecentChanges(this.storage, name);
    try {
      if (inPart && snapshot.bytes.length >= READ_WHOLE_BELOW) this.file = snapshot;
      else snapshot.fill(snapshot.bytes);
      this.collection = new Collection(snapshot.bytes, { recent: recent?.collection, fill: this.file?.fill });
    } catch {
      this.file = undefined;
      return false;
    } finally {
      if (!this.file) snapshot.close();
    }
    const records = new Map<string, FileRecord | null>(contents.records.map((record) => [record.path, record]));
    for (const [path, record] of recent?.records ?? []) records.set(path, record);
    for (const record of records.values()) if (record) this.set(record, 0);
    this.history = recent?.history ?? contents.history;
    this.base = { name, changed: new Set(recent?.records.map(([path]) => path)) };
    this.unsavedChanges = 0;
    return true;
  }

  /** Reads what is left of the snapshot. Throws if that is damaged. */
  readAll(): void {
    this.file?.fill(this.file.bytes);
  }

  close(): void {
    this.file?.close();
  }

  /** The one thing that is wanted before `load`. */
  recallModelChoice(): void {
    this.multilingual ??= savedAsMultilingual(this.storage);
  }

  clear(): void {
    this.close();
    this.base = this.file = undefined;
    this.collection = new Collection();
    this.records.clear();
    this.owners.clear();
    this.history = NO_HISTORY;
    this.multilingual = undefined;
    this.unsavedChanges = Infinity;
    this.version++;
  }

  set(record: FileRecord, changes: number): void {
    this.release(record.path);
    this.records.set(record.path, record);
    this.base?.changed.add(record.path);
    if (record.lastingId) this.owners.set(record.lastingId, record.path);
    this.unsavedChanges += changes;
    this.version++;
  }

  delete(path: string): void {
    this.unsavedChanges += 1 + (this.records.get(path)?.ids.length ?? 0);
    this.release(path);
    this.records.delete(path);
    this.base?.changed.add(path);
    this.version++;
  }

  /** `paths` are those of the commits that have come or gone. It is always worth saving, or each start would ask git again. */
  setHistory(history: HistoryState, paths: string[]): void {
    if (paths.length === 0 && isDeepStrictEqual(history, this.history)) return;
    this.history = history;
    for (const path of paths) this.base?.changed.add(path);
    this.unsavedChanges += paths.length + RECENT_WORTH_SAVING;
    this.version++;
  }

  /** By path. */
  commitSlots(): Map<string, number> {
    return this.collection.table.pathsIn("commit");
  }

  /** The paths of the commits with this message. Nothing else in an item looks like its hash, so none is decoded. */
  commitsWith(messageHash: string): string[] {
    const { table } = this.collection;
    return [...this.commitSlots()].flatMap(([path, slot]) => (table.serialized(slot).includes(messageHash) ? path : []));
  }

  /** Whether it is the path of a file or a commit that is known here. */
  has(path: string): boolean {
    return this.records.has(path) || this.collection.table.slotsOf(path).length > 0;
  }

  /** The path of the note whose front matter has this id. */
  ownerOf(lastingId: string): string | undefined {
    return this.owners.get(lastingId);
  }

  entriesOf(path: string): { slot: number; entry: Entry }[] {
    const { table } = this.collection;
    return table
      .slotsOf(path)
      .map((slot) => ({ slot, entry: table.item(slot).entry }))
      .sort((one, other) => one.entry.position - other.entry.position);
  }

  /** A lesson is the first entry of its note, and the rest is evidence. */
  lessonIn(path: string): Entry | undefined {
    return this.records.get(path)?.lesson && this.entriesOf(path).at(0)?.entry;
  }

  lessons(): Entry[] {
    return [...this.records.keys()].flatMap((path) => this.lessonIn(path) ?? []);
  }

  /** Every entry of the file that holds this one. */
  siblingsOf({ path }: Entry): Entry[] {
    return this.entriesOf(path).map(({ entry }) => entry);
  }

  /** With the entries of the files that could be taken for its own, once that is renamed. */
  surroundingsOf(entry: Entry): Surroundings {
    const record = this.records.get(entry.path);
    if (!record || entry.layer !== "note") return { others: this.siblingsOf(entry) };
    const marks = fileFingerprintOf(record, entry.id);
    const paths = new Set([entry.path, ...kindredFiles(marks, this.records.values())]);
    return { marks, others: [...paths].flatMap((path) => this.entriesOf(path).map((each) => each.entry)) };
  }

  find(id: string): { slot: number; entry: Entry } | undefined {
    const path = this.owners.get(id) ?? [...this.records.values()].find(({ ids }) => ids.includes(id))?.path ?? commitPath(id);
    return this.entriesOf(path).find(({ entry }) => entry.id === id);
  }

  /** Takes an id as a person may have pasted it, the start of one that a note's file name ends in, or a commit's hash of any usual length. */
  require(id: string): { slot: number; entry: Entry } {
    const found = this.find(idAmong(id, this.owners.keys()) ?? givenId(id)) ?? this.commitNamed(givenId(id));
    if (!found)
      throw new MemoryError("not_found", `No entry has the id "${id.slice(0, 60)}".`, {
        advice: "A search shows each entry's present id.",
      });
    return found;
  }

  /** Once true it stays true until a rebuild, so that the model does not flap as notes come and go. */
  isMultilingual(): boolean {
    if (this.multilingual) return true;
    const enough = this.isForeignEnough();
    // Half-way through a first build, the files read so far say little about the rest.
    if (enough && !this.updating) this.chooseMultilingual();
    return enough;
  }

  chooseMultilingual(): void {
    if (!this.multilingual) this.unsavedChanges = Infinity;
    this.multilingual = true;
  }

  /** Of all entries, or of all but the project's docs and commits, which must not outvote what a person writes. */
  private isForeignEnough(): boolean {
    const { table } = this.collection;
    const foreign = table.foreignCount();
    if (foreign === 0 || foreign >= table.count * FOREIGN_SHARE) return foreign > 0;
    const docs = [...this.records.values()].flatMap(({ path, isDoc }) => (isDoc ? table.slotsOf(path) : []));
    const others = [...docs, ...this.commitSlots().values()];
    const own = foreign - others.filter((slot) => table.columns.language[slot]).length;
    return own > 0 && own >= (table.count - others.length) * FOREIGN_SHARE;
  }

  /** Says `busy` when another process is saving. Must not overlap a sync. `evenIfMinor` also leaves nothing on disk of what has been removed. */
  async save({ evenIfMinor }: { evenIfMinor: boolean }): Promise<"busy" | undefined> {
    if (!existsSync(join(this.storage.dir, MANIFEST))) this.unsavedChanges = Infinity;
    const isWhole = this.wantsSnapshot(evenIfMinor);
    if (!isWhole && this.unsavedChanges < RECENT_WORTH_SAVING) return;
    return this.storage.withLock("index", (isHeld): undefined => {
      if (isHeld) this.storage.attempt("index", () => (isWhole ? this.saveSnapshot() : this.saveRecent()));
    });
  }

  private wantsSnapshot(evenIfMinor: boolean): boolean {
    const { base, unsavedChanges, collection } = this;
    if (!base || unsavedChanges === Infinity) return true;
    if (evenIfMinor) return unsavedChanges > 0 || base.changed.size > 0;
    const { count, drift } = collection.table;
    return unsavedChanges > 0 && isWorthSaving(Math.max(1, drift + base.changed.size), count, count * RECENT_SHARE);
  }

  private saveSnapshot(): void {
    const [records, snapshot] = [[...this.records.values()], this.collection.snapshot()];
    const name = writeSavedIndex(this.storage, this.recipe, { multilingual: this.multilingual, records, history: this.history, snapshot });
    // The saved form is flat and has no dead items, so it is also the better one to keep in memory.
    this.collection = new Collection(snapshot);
    this.base = { name, changed: new Set() };
    this.unsavedChanges = 0;
    this.version++;
  }

  private saveRecent(): void {
    const { base, storage } = this;
    // Where another process has replaced the snapshot, those who open that one save their changes to it.
    if (base && existsSync(storage.file(base.name))) {
      const records = Array.from(base.changed, (path): [string, FileRecord | null] => [path, this.records.get(path) ?? null]);
      writeRecentChanges(storage, base.name, { records, history: this.history, collection: this.collection.recentChanges(base.changed) });
    }
    this.unsavedChanges = 0;
  }

  private commitNamed(name: string): { slot: number; entry: Entry } | undefined {
    const hash = hashNamedBy(name);
    const paths = hash ? [...this.commitSlots().keys()].filter((path) => path.startsWith(commitPath(hash))) : [];
    return paths.length === 1 ? this.entriesOf(paths[0])[0] : undefined;
  }

  private release(path: string): void {
    const id = this.records.get(path)?.lastingId;
    if (id) this.owners.delete(id);
  }
}

const FIRST_GAP_MS = 5000;

/** A long build saves as it goes, so that an interrupted one is not lost. The gaps double, because each save is larger than the last. */
export function checkpointGapMs(savesSoFar: number): number {
  return FIRST_GAP_MS * 2 ** savesSoFar;
}
