import { insert, remove, search, type AnyOrama, type Results, type SearchParams, type TokenScore } from "@orama/orama";
import type { Layer } from "../../api/entry";
import { packSections, unpackSections, type Fill } from "./binary";
import { Bm25, type Bm25Parameters, type WeightedTerm } from "./bm25";
import { hasFilters, passesLabels, passesTime, type Filter } from "./filters";
import { keywordText, type Item } from "./item";
import { ItemTable } from "./item-table";
import { createOrama, internalId } from "./orama-components";
import { vectorSearchParams } from "./orama-internals";
import { Postings } from "./postings";
import { byScore, topSlots, type Allowed, type Ranking } from "./top-slots";
import type { VectorMatrix } from "./vector-matrix";

/** The one Orama collection: items go in and queries go out through Orama, over storage that we supply. */
export class Collection {
  readonly table: ItemTable;
  readonly postings: Postings;
  readonly bm25: Bm25;
  /** Slots that no search returns. */
  hidden: ReadonlySet<number> = new Set();
  private readonly orama: AnyOrama;
  /** Answers the search under way. Orama's call to an index has no room for weighted terms, a mask or a top-k cut. */
  private findHits: () => TokenScore[] = () => [];

  /** `recent` is what `recentChanges` gave for this snapshot. */
  constructor(snapshot?: Buffer, { recent, fill }: { recent?: Buffer; fill?: Fill } = {}) {
    const [table, postings] = snapshot ? unpackSections(snapshot, fill) : [];
    const [recentRows, recentPostings] = recent ? unpackSections(recent) : [];
    this.table = new ItemTable(table, recentRows, fill);
    this.postings = new Postings(postings, recentPostings, fill);
    this.bm25 = new Bm25(this.table, this.postings);
    this.orama = createOrama(this.table, this.postings, () => this.findHits());
  }

  get visibleCount(): number {
    return this.table.count - this.hidden.size;
  }

  snapshot(): Buffer {
    const { bytes, renumbered } = this.table.encode();
    return packSections([bytes, this.postings.encode((slot) => renumbered[slot])]);
  }

  /** What differs from the snapshot that this began with. It takes every path whose items may have changed since. */
  recentChanges(paths: Iterable<string>): Buffer {
    return packSections([this.table.encodeRecent(paths), this.postings.encodeRecent(this.table.columns.alive)]);
  }

  insert(item: Item): number {
    return Number(insert(this.orama, { id: String(this.table.last + 1), text: keywordText(item), item }));
  }

  remove(slot: number): void {
    void remove(this.orama, String(slot));
  }

  searchKeywords(terms: WeightedTerm[], relevance: Bm25Parameters, filter: Filter, depth: number): Ranking {
    if (terms.length === 0) return { top: [], scores: new Float32Array(this.table.last + 1) };
    const term = terms.flatMap(({ spellings }) => spellings).join(" ");
    return this.search({ term, properties: ["text"] }, depth, () => this.bm25.rank(terms, relevance, this.allowed(filter), depth));
  }

  searchVectors(vector: Float32Array, matrix: VectorMatrix, filter: Filter, depth: number): Ranking {
    if (vector.length !== matrix.dimensions) throw new Error(`The query has ${vector.length} dimensions, not ${matrix.dimensions}.`);
    const params = vectorSearchParams(this.orama, vector, () => this.findHits());
    return this.search(params, depth, () => {
      const scores = matrix.cosines(vector, this.table, this.allowed(filter));
      return { top: topSlots(this.table, scores, depth), scores };
    });
  }

  /** `passes` for every slot, with no item decoded. A mask, since Orama's own filters build a Set of every match. */
  allowed(filter: Filter): Allowed {
    const { since, until, acceptsPath, acceptsSlot, ...labels } = filter;
    const { columns, last } = this.table;
    if (this.hidden.size === 0 && !hasFilters(filter)) return columns.alive;
    const allowed = columns.alive.slice(0, last + 1);
    const keep = (column: ArrayLike<number>, test: (value: number, slot: number) => boolean): void => {
      for (let slot = 1; slot <= last; slot++) if (!test(column[slot], slot)) allowed[slot] = 0;
    };
    if (hasFilters(labels)) this.keepLabels(allowed, labels);
    if (hasFilters({ since, until })) keep(columns.time, (time) => passesTime(time, filter));
    if (acceptsPath) {
      const codes = this.table.codesWhere(acceptsPath);
      keep(columns.path, (code) => codes.has(code));
    }
    if (acceptsSlot) keep(columns.alive, (alive, slot) => alive === 1 && acceptsSlot(slot));
    for (const slot of this.hidden) allowed[slot] = 0;
    return allowed;
  }

  /** A file's items are added together and have the same labels, so a run of slots is asked about once. */
  private keepLabels(allowed: Uint8Array, filter: Filter): void {
    const { table } = this;
    const { layer, agent, session } = table.columns;
    for (let slot = 1, isKept = false; slot < allowed.length; slot++) {
      if (slot === 1 || session[slot] !== session[slot - 1] || agent[slot] !== agent[slot - 1] || layer[slot] !== layer[slot - 1])
        isKept = passesLabels(
          { layer: table.labelOf(layer[slot]) as Layer, agent: table.labelOf(agent[slot]), session: table.labelOf(session[slot]) },
          filter,
        );
      if (!isKept) allowed[slot] = 0;
    }
  }

  /** Orama returns the best hits. Fusion needs every item's score as well, which Orama's results cannot carry. */
  private search(params: SearchParams<AnyOrama>, depth: number, rank: () => Ranking): Ranking {
    let scores: Float32Array = new Float32Array(0);
    this.findHits = () => {
      const ranking = rank();
      scores = ranking.scores;
      return ranking.top.map((slot) => [internalId(this.orama, slot), scores[slot]]);
    };
    const { hits } = search(this.orama, { ...params, limit: depth }) as Results<unknown>;
    const top = hits.map(({ id }) => Number(id));
    // Orama orders equal scores by its internal ids, which depend on past searches.
    top.sort(byScore(this.table, scores));
    return { top, scores };
  }
}
