import { LRUCache } from "lru-cache";
import { numericHash } from "../../../platform/hashes";
import { closenessOf } from "../../../platform/vectors";
import type { Collection } from "../../index/collection";
import type { VectorSpace } from "../../index/embeddings";
import { embeddingText, indexedText, type Item } from "../../index/item";
import { overlap } from "../../language/likeness/overlap";
import { termsOf } from "../../language/terms";
import type { Neighbour } from "../item-facts";
import { Lsh, LSH_DEFAULTS, type SavedLsh } from "./lsh";

/** What bounds one look for neighbours, however many items there are. */
const READ = { rarestTerms: 8, perTerm: 16, byTerms: 16, byVector: 32 };

/** Finds an item's near neighbours among those that share its rarest words or its LSH buckets. */
export class Neighbours extends Lsh {
  private readonly terms = new LRUCache<number, Set<string>>({
    max: 5000,
    memoMethod: (slot) => this.termsIn(this.collection.table.item(slot)),
  });

  constructor(
    private readonly collection: Collection,
    private readonly space: VectorSpace | undefined,
    options: typeof LSH_DEFAULTS,
    saved?: SavedLsh,
  ) {
    super(options, (slot) => space?.matrix()?.unitVector(collection.table.columns.vectorKey[slot]), saved);
  }

  /** By cosine where it has a vector, and otherwise by the words in common. */
  similar(given: Item | number, most: number): Neighbour[] {
    const { alive, vectorKey } = this.collection.table.columns;
    const [terms, key] =
      typeof given === "number" ? [this.terms.memo(given), vectorKey[given]] : [this.termsIn(given), numericHash(embeddingText(given))];
    const matrix = this.space?.matrix();
    const vector = matrix?.unitVector(key);
    const leaders = (scores: Map<number, number>, count: number): number[] =>
      [...scores]
        .filter(([slot]) => slot !== given && alive[slot])
        .sort((one, other) => other[1] - one[1] || other[0] - one[0])
        .slice(0, Math.max(count, most))
        .map(([slot]) => slot);
    const slots = new Set([
      ...leaders(this.sharingWords(terms), READ.byTerms),
      ...(vector ? leaders(this.near(vector, { wide: false }), READ.byVector) : []),
    ]);
    const closeness = (slot: number): number =>
      this.space && matrix && vector
        ? closenessOf(matrix.cosine(vector, vectorKey[slot]), this.space.relatedCosine)
        : overlap(terms, this.terms.memo(slot));
    return Array.from(slots, (slot) => ({ slot, closeness: Math.min(1, closeness(slot)) }))
      .filter((each) => each.closeness > 0)
      .sort((one, other) => other.closeness - one.closeness || other.slot - one.slot)
      .slice(0, most);
  }

  private termsIn(item: Item): Set<string> {
    return termsOf(indexedText(item));
  }

  private sharingWords(terms: Set<string>): Map<number, number> {
    const lists = Array.from(terms, (term) => this.collection.postings.latest(term, READ.perTerm)).filter(({ frequency }) => frequency > 0);
    // A word that only this item has would take the place of one that leads somewhere.
    const rarest = lists.sort(
      (one, other) => Number(one.frequency === 1) - Number(other.frequency === 1) || one.frequency - other.frequency,
    );
    const scores = new Map<number, number>();
    for (const { slots, frequency } of rarest.slice(0, READ.rarestTerms)) {
      for (const slot of slots) scores.set(slot, (scores.get(slot) ?? 0) + 1 / Math.log2(1 + frequency));
    }
    return scores;
  }
}
