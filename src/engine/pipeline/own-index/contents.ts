import type { Catalog } from "../../index/catalog";
import { Collection } from "../../index/collection";
import type { Standing } from "../../index/standing";
import { Holdings } from "../holdings";
import { Lives, type UseOf } from "../indexes/lives";
import { LSH_DEFAULTS, type SavedLsh } from "../indexes/lsh";
import { Neighbours } from "../indexes/neighbours";
import type { Profile } from "../profile";
import type { VectorSpace } from "../query";
import type { Structure } from "../stages";
import { Trace, type TraceLine } from "../trace";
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
  readonly holdings: Holdings;
  readonly structure: Structure;
  readonly lives: Lives;
  readonly intake: Intake;
  /** What the insertion stages have done since the index was begun. */
  readonly work: Trace;
  /** The time of the newest entry taken in. */
  clock: number;
  /** As they were at the last pause. */
  openSessions: string;

  constructor(
    { profile, space, useOf, ...from }: { profile: Profile; space?: VectorSpace; useOf: UseOf; catalog: Catalog; standing: Standing },
    stored?: Stored<State>,
  ) {
    const collection = new Collection(stored?.snapshot);
    const hashing = { ...LSH_DEFAULTS, ...profile.structureOptions };
    this.holdings = new Holdings(collection, stored?.state.indexes);
    this.lives = this.holdings.attach("lives", (saved?: ReturnType<Lives["save"]>) => new Lives(useOf, saved));
    const { steps, structure } = profile;
    const looksForNeighbours = structure === "vector" || steps["pre-insert"].length + steps["post-insert"].length > 0;
    if (looksForNeighbours) this.holdings.attach("neighbours", (saved?: SavedLsh) => new Neighbours(collection, space, hashing, saved));
    this.structure = profile.createStructure(this.holdings);
    this.intake = new Intake(from, collection.table, this.lives, stored?.state.taken);
    this.work = new Trace(stored?.state.work);
    this.clock = stored?.state.clock ?? 0;
    this.openSessions = stored?.state.openSessions ?? "";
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
