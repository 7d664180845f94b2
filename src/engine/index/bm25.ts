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
    return Uint32Array.from(bySlot.values());
  }
}
