import type { Catalog } from "../index/catalog";
import { Collection } from "../index/collection";
import type { Filter } from "../index/filters";
import type { VectorSpace } from "../index/embeddings";
import { ItemUsage, type UseOf } from "../ranking/indexes/item-usage";
import { LSH_DEFAULTS, type SavedLsh } from "../ranking/indexes/lsh";
import { Neighbours } from "../ranking/indexes/neighbours";
import { ItemStore } from "../ranking/item-store";
import type { Profile } from "../ranking/profile";
import type { Structure } from "../ranking/stages";
import { Trace, type TraceLine } from "../ranking/trace";
import type { EntryStatus } from "../status/entry-status";
import { Intake } from "./intake";
import type { Stored, Taken } from "./saved-index";

export interface State {
  indexes: Record<string, unknown>;
  taken: Taken;
  clock: number;
  openSessions: string;
  work: TraceLine[];
}

/** All that one profile holds. It is replaced whole when another process has saved, so a search keeps the one that it began with. */
export class Contents {
  readonly holdings: ItemStore;
  readonly structure: Structure;
  readonly usage: ItemUsage;
  readonly intake: Intake;
  /** What the insertion stages have done since the index was begun. */
  readonly work: Trace;
  /** The time of the newest entry taken in. */
  clock: number;
  /** As they were at the last pause. */
  openSessions: string;

  constructor(
    { profile, space, useOf, ...from }: { profile: Profile; space?: VectorSpace; useOf: UseOf; catalog: Catalog; entryStatus: EntryStatus },
    stored?: Stored<State>,
  ) {
    const collection = new Collection(stored?.snapshot);
    const hashing = { ...LSH_DEFAULTS, ...profile.structureOptions };
    this.holdings = new ItemStore(collection, stored?.state.indexes);
    this.usage = this.holdings.attach("lives", (saved?: ReturnType<ItemUsage["save"]>) => new ItemUsage(useOf, saved));
    const { steps, structureType } = profile;
    const looksForNeighbours = structureType.usesNeighbours || steps["pre-insert"].length + steps["post-insert"].length > 0;
    if (looksForNeighbours) this.holdings.attach("neighbours", (saved?: SavedLsh) => new Neighbours(collection, space, hashing, saved));
    this.structure = profile.createStructure(this.holdings);
    this.intake = new Intake(from, collection.table, this.usage, stored?.state.taken);
    this.work = new Trace(stored?.state.work);
    this.clock = stored?.state.clock ?? 0;
    this.openSessions = stored?.state.openSessions ?? "";
  }

  /** An item may stand for several entries, and an entry may have several items. */
  countEntries(filter: Filter = {}): number {
    const allowed = this.holdings.collection.allowed(filter);
    return new Set(this.structure.living().flatMap((slot) => (allowed[slot] ? this.usage.sourcesOf(slot) : []))).size;
  }

  toStore(): Stored<State> {
    const { holdings, intake, work, clock, openSessions } = this;
    const { table } = holdings.collection;
    return {
      state: { indexes: holdings.save(), taken: intake.save(), clock, openSessions, work: work.lines },
      snapshot: holdings.collection.snapshot(),
      vectorKeys: Float64Array.from(table.living(), (slot) => table.columns.vectorKey[slot]),
    };
  }
}
