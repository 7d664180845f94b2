import type { ItemTable } from "./item-table";
import { COUNT_BITS, COUNT_MASK, type Postings } from "./postings";
import type { Allowed } from "./ranking";

export interface WeightedTerm {
  /** These count as one term. */
  spellings: string[];
  weight: number;
}

export interface Bm25Parameters {
  k: number;
  b: number;
}

/** Okapi BM25. Its statistics count living items only, so a much-edited index ranks exactly as a fresh one does. */
export class Bm25 {
  constructor(
    private readonly table: ItemTable,
    private readonly postings: Postings,
  ) {}

  score(terms: WeightedTerm[], { k, b }: Bm25Parameters, allowed: Allowed): Float32Array {
    const scores = new Float32Array(this.table.last + 1);
    const lengths = this.table.columns.terms;
    const [fixed, perTerm] = [k * (1 - b), (k * b * this.table.count) / Math.max(1, this.table.totalTerms)];
    for (const { spellings, weight } of terms) {
      const list = this.listOf(spellings);
      const factor = weight * this.idf(this.livingIn(list)) * (k + 1);
      for (let at = 0; at < list.length; at++) {
        const slot = list[at] >>> COUNT_BITS;
        const count = list[at] & COUNT_MASK;
        if (allowed[slot]) scores[slot] += (factor * count) / (count + fixed + perTerm * lengths[slot]);
      }
    }
    return scores;
  }

  /** For the few items that are looked at closely: how often one holds each term, and what such counts would score in it. */
  lookUp(
    terms: WeightedTerm[],
    { k, b }: Bm25Parameters,
  ): { countsIn: (slot: number) => number[]; scoreOf: (slot: number, counts: number[]) => number } {
    const lists = terms.map(({ spellings }) => this.listOf(spellings));
    const factors = terms.map(({ weight }, at) => weight * this.idf(this.livingIn(lists[at])) * (k + 1));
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
      scoreOf: (slot, counts) => {
        const damping = k * (1 - b + (b * this.table.columns.terms[slot] * this.table.count) / Math.max(1, this.table.totalTerms));
        return counts.reduce((sum, count, at) => sum + (count && (factors[at] * count) / (count + damping)), 0);
      },
    };
  }

  /** How many items hold any of these terms. */
  frequency(spellings: string[]): number {
    return this.livingIn(this.listOf(spellings));
  }

  idf(frequency: number): number {
    return Math.log(1 + (this.table.count - frequency + 0.5) / (frequency + 0.5));
  }

  private livingIn(list: Uint32Array): number {
    if (this.table.count === this.table.last) return list.length;
    const { alive } = this.table.columns;
    return list.reduce((count, posting) => count + alive[posting >>> COUNT_BITS], 0);
  }

  private listOf(spellings: string[]): Uint32Array {
    if (spellings.length === 1) return this.postings.of(spellings[0]);
    const bySlot = new Map<number, number>();
    for (const posting of spellings.flatMap((spelling) => [...this.postings.of(spelling)])) {
      bySlot.set(posting >>> COUNT_BITS, Math.max(posting, bySlot.get(posting >>> COUNT_BITS) ?? 0));
    }
    return Uint32Array.from(bySlot.values()).sort();
  }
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
