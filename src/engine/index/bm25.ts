import type { ItemTable } from "./item-table";
import { COUNT_BITS, COUNT_MASK, joinedLists, type Postings } from "./postings";
import { Leaders, type Allowed, type Ranking } from "./top-slots";

export interface WeightedTerm {
  /** These count as one term. */
  spellings: string[];
  weight: number;
}

export interface Bm25Parameters {
  k: number;
  b: number;
}

interface TermPostings {
  list: Uint32Array;
  live: number;
}

/** The parts of the formula that are the same for every item. */
type Weighing = [factor: number, fixed: number, perTerm: number];

const RECENT_TERMS = 64;
/** A score is summed in single precision, so it may be a little over the sum of its parts. */
const ROUNDING = 1.001;

/** Okapi BM25. Its statistics count live items only, so a much-edited index ranks exactly as a fresh one does. */
export class Bm25 {
  private recent = { last: 0, count: 0, byTerm: new Map<string, TermPostings>() };

  constructor(
    private readonly table: ItemTable,
    private readonly postings: Postings,
  ) {}

  rank(terms: WeightedTerm[], relevance: Bm25Parameters, allowed: Allowed, depth: number): Ranking {
    const scores = new Float32Array(this.table.last + 1);
    const scored = terms.map((term) => this.addTo(scores, term, relevance, allowed)).sort((one, other) => other.most - one.most);
    const leaders = new Leaders(this.table, scores, depth);
    let reach = scored.reduce((sum, { most }) => sum + most, 0);
    for (const { list, most } of scored) {
      // An item that holds only the terms that are left cannot catch up, and those are the long lists.
      if (reach * ROUNDING < leaders.floor) break;
      reach -= most;
      for (let at = 0; at < list.length; at++) {
        const slot = list[at] >>> COUNT_BITS;
        if (scores[slot] >= leaders.floor) leaders.offer(slot);
      }
    }
    return { top: leaders.bestFirst(), scores };
  }

  /** For the few items that are looked at closely: how often one holds each term, and what such counts would score in it. */
  lookUp(
    terms: WeightedTerm[],
    relevance: Bm25Parameters,
  ): { countsIn: (slot: number) => number[]; scoreOf: (slot: number, counts: number[]) => number } {
    const lists = terms.map(({ spellings }) => this.postingsOf(spellings).list);
    const weighings = terms.map((term) => this.weighingOf(term, relevance));
    const known = new Map<number, number[]>();
    return {
      countsIn: (slot) =>
        known.get(slot) ??
        (known
          .set(
            slot,
            lists.map((list) => countIn(list, slot)),
          )
          .get(slot) as number[]),
      scoreOf: (slot, counts) =>
        counts.reduce((sum, count, at) => sum + (count && gainOf(count, this.table.columns.terms[slot], ...weighings[at])), 0),
    };
  }

  /** How many items hold any of these terms. */
  frequency(spellings: string[]): number {
    return this.postingsOf(spellings).live;
  }

  idf(frequency: number): number {
    return Math.log(1 + (this.table.count - frequency + 0.5) / (frequency + 0.5));
  }

  private weighingOf({ spellings, weight }: WeightedTerm, { k, b }: Bm25Parameters): Weighing {
    const factor = weight * this.idf(this.frequency(spellings)) * (k + 1);
    return [factor, k * (1 - b), (k * b * this.table.count) / Math.max(1, this.table.totalTerms)];
  }

  /** Adds one term's part to the scores. `most` is the most that any item gained. */
  private addTo(
    scores: Float32Array,
    term: WeightedTerm,
    relevance: Bm25Parameters,
    allowed: Allowed,
  ): { list: Uint32Array; most: number } {
    const lengths = this.table.columns.terms;
    const { list } = this.postingsOf(term.spellings);
    const [factor, fixed, perTerm] = this.weighingOf(term, relevance);
    let most = 0;
    for (let at = 0; at < list.length; at++) {
      const slot = list[at] >>> COUNT_BITS;
      if (!allowed[slot]) continue;
      const gain = gainOf(list[at] & COUNT_MASK, lengths[slot], factor, fixed, perTerm);
      scores[slot] += gain;
      if (gain > most) most = gain;
    }
    return { list, most };
  }

  /** One search asks about each of its terms several times. */
  private postingsOf(spellings: string[]): TermPostings {
    const [{ last, count }, key] = [this.table, spellings.join("|")];
    if (this.recent.last !== last || this.recent.count !== count || this.recent.byTerm.size > RECENT_TERMS)
      this.recent = { last, count, byTerm: new Map() };
    let found = this.recent.byTerm.get(key);
    if (!found) {
      const list = spellings.length === 1 ? this.postings.of(key) : merged(spellings.map((spelling) => this.postings.of(spelling)));
      this.recent.byTerm.set(key, (found = { list, live: count === last ? list.length : countLive(list, this.table.columns.alive) }));
    }
    return found;
  }
}

/** What a term adds to the score of an item that holds it `count` times, among `length` terms. */
function gainOf(count: number, length: number, factor: number, fixed: number, perTerm: number): number {
  return (factor * count) / (count + fixed + perTerm * length);
}

function countLive(list: Uint32Array, alive: Uint8Array): number {
  let live = 0;
  for (let at = 0; at < list.length; at++) live += alive[list[at] >>> COUNT_BITS];
  return live;
}

/** Each slot once, with its highest count. */
function merged(lists: Uint32Array[]): Uint32Array {
  const all = joinedLists(lists).sort();
  let kept = 0;
  for (let at = 0; at < all.length; at++) {
    if (at + 1 === all.length || all[at + 1] >>> COUNT_BITS !== all[at] >>> COUNT_BITS) all[kept++] = all[at];
  }
  return all.subarray(0, kept);
}

function countIn(list: Uint32Array, slot: number): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (list[middle] >>> COUNT_BITS < slot) low = middle + 1;
    else high = middle;
  }
  return list[low] >>> COUNT_BITS === slot ? list[low] & COUNT_MASK : 0;
}
