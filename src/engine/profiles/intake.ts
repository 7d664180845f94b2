import type { Entry } from "../../api/entry";
import { compareText } from "../../platform/strings";
import type { Catalog } from "../index/catalog";
import type { ItemTable } from "../index/item-table";
import type { ItemUsage } from "../ranking/indexes/item-usage";
import { placeOfSource, sourceKey } from "../ranking/indexes/source-key";
import type { EntryStatus } from "../status/entry-status";
import type { Taken } from "./saved-index";

interface Waiting {
  source: string;
  entry: Entry;
}

/** Keeps track of which of the catalog's entries a profile has taken in, and works out what it must drop and take next. */
export class Intake {
  private readonly taken: Map<string, { stamp: string | null; sources: Set<string> }>;
  /** Newest first, so that the next is popped. */
  private queue: Waiting[] = [];
  private readonly unfinished = new Map<string, { stamp: string; entries: Waiting[] }>();
  private surveyed?: { version: number; hidden: ReadonlySet<number> };

  constructor(
    private readonly from: { catalog: Catalog; entryStatus: EntryStatus },
    private readonly table: ItemTable,
    private readonly lives: ItemUsage,
    saved: Taken = [],
  ) {
    this.taken = new Map(saved.map(([path, stamp, sources]) => [path, { stamp, sources: new Set(sources) }]));
  }

  get pending(): number {
    return this.queue.length;
  }

  get next(): Entry | undefined {
    return this.queue.at(-1)?.entry;
  }

  /** Returns the items that must go, because an entry that they answer for has changed, gone or been forgotten. */
  survey(): number[] {
    const { catalog, entryStatus } = this.from;
    const hidden = entryStatus.hidden();
    if (this.surveyed?.version === catalog.version && this.surveyed.hidden === hidden) return [];
    this.surveyed = { version: catalog.version, hidden };
    const stamps = this.stamps(hidden);
    const gone = new Set<string>();
    for (const [path, { stamp, sources }] of this.taken) {
      if (stamp === stamps.get(path)) continue;
      const present = new Set(this.read(path, stamps.get(path)).map(({ source }) => source));
      for (const source of sources) if (!present.has(source)) gone.add(source);
    }
    const leaving = this.withDependents(gone);
    for (const source of gone) {
      const file = this.taken.get(placeOfSource(source).path);
      file?.sources.delete(source);
      if (file) file.stamp = null;
    }
    for (const path of [...this.taken.keys(), ...this.unfinished.keys()].filter((each) => !stamps.has(each))) {
      this.taken.delete(path);
      this.unfinished.delete(path);
    }
    this.queue = [...stamps]
      .flatMap(([path, stamp]) => (this.taken.get(path)?.stamp === stamp ? [] : this.read(path, stamp)))
      .filter(({ source, entry }) => !this.taken.get(entry.path)?.sources.has(source))
      .sort(
        ({ entry: one }, { entry: other }) =>
          compareText(other.timestamp, one.timestamp) || compareText(other.path, one.path) || other.position - one.position,
      );
    return leaving;
  }

  /** Notes that `next` has been taken in. */
  advance(): void {
    const { source, entry } = this.queue.pop() as Waiting;
    this.taken.set(entry.path, { stamp: null, sources: (this.taken.get(entry.path)?.sources ?? new Set<string>()).add(source) });
  }

  /** Once nothing is pending, notes the files as done, and records the order of their items. */
  finish(): void {
    for (const [path, { stamp, entries }] of this.unfinished) {
      this.taken.set(path, { stamp, sources: this.taken.get(path)?.sources ?? new Set() });
      const places = new Map(entries.map(({ source }, at) => [source, at]));
      const placeOf = (slot: number): number => places.get(this.lives.sourcesOf(slot)[0]) ?? 0;
      this.table.chain(this.table.slotsOf(path).sort((one, other) => placeOf(one) - placeOf(other) || one - other));
    }
    this.unfinished.clear();
  }

  save(): Taken {
    return Array.from(this.taken, ([path, { stamp, sources }]) => [path, stamp, [...sources]]);
  }

  private stamps(hidden: ReadonlySet<number>): Map<string, string> {
    const { records, collection } = this.from.catalog;
    const stamps = new Map(Array.from(records.values(), ({ path, hash, ids }) => [path, `${hash} ${ids[0]}`]));
    const forgotten = Array.from(hidden, (slot) => collection.table.item(slot).entry).sort((one, other) => compareText(one.id, other.id));
    for (const { path, id } of forgotten) stamps.set(path, `${stamps.get(path)} ${id}`);
    return stamps;
  }

  private read(path: string, stamp: string | undefined): Waiting[] {
    if (stamp === undefined) return [];
    const known = this.unfinished.get(path);
    if (known?.stamp === stamp) return known.entries;
    // An answer from memory says all that its sources do, so it would outrank, absorb or replace them.
    const entries = this.from.entryStatus
      .visibleIn(path)
      .flatMap((entry) => (entry.role === "echo" ? [] : { source: sourceKey(entry), entry }));
    this.unfinished.set(path, { stamp, entries });
    return entries;
  }

  /** What such an item had absorbed or replaced is added to `gone`, and so is taken in afresh. */
  private withDependents(gone: Set<string>): number[] {
    if (gone.size === 0) return [];
    const holders = new Map<string, number[]>();
    for (const slot of this.table.living()) {
      // An item holds no word of what it only replaced, so it can stay.
      this.lives.release(slot, gone);
      for (const source of this.lives.dependentsOf(slot)) holders.set(source, [...(holders.get(source) ?? []), slot]);
    }
    const leaving = new Set<number>();
    // The loop also visits what it adds.
    for (const source of gone) {
      for (const slot of (holders.get(source) ?? []).filter((each) => !leaving.has(each))) {
        leaving.add(slot);
        for (const dependent of this.lives.dependentsOf(slot)) gone.add(dependent);
      }
    }
    return [...leaving];
  }
}
