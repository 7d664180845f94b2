import { dot } from "../../../platform/vectors";
import { savedBySlot, type AddedIndex, type Renumber } from "./added-index";

export const LSH_DEFAULTS = { tables: 8, bits: 16, bucket_size: 16 };

export interface SavedLsh {
  centre?: number[];
  centredOn: number;
  signatures: [number, number[]][];
}

/** The mean of this many vectors has stopped moving. */
const SETTLED = 2048;

/**
 * Locality-sensitive hashing. In each table, a vector's bits say which side of each random hyperplane it is on, and its first bits name its
 * bucket. More bits are used as the items grow, so a bucket stays small.
 */
export class Lsh implements AddedIndex {
  private readonly signatures: Map<number, number[]>;
  /** A model's vectors all point much the same way, so the planes pass through their mean and not the origin. */
  private centre?: Float32Array;
  private centredOn: number;
  private planes?: Float32Array[];
  private buckets = new Map<number, number[]>();
  private depth = 0;

  constructor(
    private readonly options: typeof LSH_DEFAULTS,
    private readonly vectorOf: (slot: number) => Float32Array | undefined,
    saved?: SavedLsh,
  ) {
    this.signatures = new Map(saved?.signatures);
    this.centre = saved?.centre && Float32Array.from(saved.centre);
    this.centredOn = saved?.centredOn ?? 0;
    this.optimize();
  }

  status(): Record<string, number> {
    return this.buckets.size > 0 ? { buckets: this.buckets.size } : {};
  }

  add(slot: number): void {
    const vector = this.vectorOf(slot);
    if (!vector) return;
    this.signatures.set(slot, this.signatureOf(vector));
    // Each of these waits for the items to double, so together they cost no more than the insertions.
    if (this.centredOn < SETTLED && this.signatures.size >= this.centredOn * 2) this.recentre();
    else if (this.fittingDepth() > this.depth) this.optimize();
    else this.file(slot);
  }

  /** Its place in the buckets is cleared when they are next sorted. */
  remove(slot: number): void {
    this.signatures.delete(slot);
  }

  /**
   * The items that share a bucket with the vector, each with the share of all bits that agree. `wide` also reads the buckets one bit away,
   * and reads them whole. Otherwise only a bucket's latest are read, since equal texts can crowd it.
   */
  near(vector: Float32Array, { wide }: { wide: boolean }): Map<number, number> {
    const { tables, bits, bucket_size } = this.options;
    const signature = this.signatureOf(vector);
    const flips = [0, ...Array.from({ length: wide ? this.depth : 0 }, (_, bit) => 1 << bit)];
    const found = new Map<number, number>();
    for (let table = 0; table < tables; table++) {
      for (const flip of flips) {
        for (const slot of this.buckets.get(this.bucketOf(signature[table] ^ flip, table))?.slice(wide ? 0 : -2 * bucket_size) ?? []) {
          const other = found.has(slot) ? undefined : this.signatures.get(slot);
          if (other) found.set(slot, 1 - other.reduce((sum, each, at) => sum + bitsSetIn(each ^ signature[at]), 0) / (tables * bits));
        }
      }
    }
    return found;
  }

  /** Sorts the items into their buckets afresh. */
  optimize(): void {
    this.depth = this.fittingDepth();
    this.buckets = new Map();
    for (const slot of this.signatures.keys()) this.file(slot);
  }

  save(renumber: Renumber): SavedLsh {
    return { centre: this.centre && [...this.centre], centredOn: this.centredOn, signatures: savedBySlot(this.signatures, renumber) };
  }

  private recentre(): void {
    const vectors = [...this.signatures.keys()].flatMap((slot) => {
      const vector = this.vectorOf(slot);
      return vector ? [[slot, vector] as const] : [];
    });
    this.centre = vectors[0][1].map((_, at) => vectors.reduce((sum, [, vector]) => sum + vector[at], 0) / vectors.length);
    this.centredOn = vectors.length;
    for (const [slot, vector] of vectors) this.signatures.set(slot, this.signatureOf(vector));
    this.optimize();
  }

  private fittingDepth(): number {
    return Math.min(this.options.bits, Math.max(0, Math.ceil(Math.log2(this.signatures.size / this.options.bucket_size))));
  }

  private file(slot: number): void {
    this.signatures.get(slot)?.forEach((bits, table) => {
      const name = this.bucketOf(bits, table);
      const bucket = this.buckets.get(name);
      if (bucket) bucket.push(slot);
      else this.buckets.set(name, [slot]);
    });
  }

  private bucketOf(bits: number, table: number): number {
    return (bits & ((1 << this.depth) - 1)) * this.options.tables + table;
  }

  private signatureOf(vector: Float32Array): number[] {
    const { tables, bits } = this.options;
    const planes = (this.planes ??= randomPlanes(tables * bits, vector.length));
    const centred = vector.map((value, at) => value - (this.centre?.[at] ?? 0));
    return Array.from({ length: tables }, (_, table) => {
      let signature = 0;
      for (let bit = 0; bit < bits; bit++) if (dot(centred, planes[table * bits + bit]) > 0) signature |= 1 << bit;
      return signature;
    });
  }
}

/** The same in every process, so that saved signatures stay true. */
function randomPlanes(count: number, dimensions: number): Float32Array[] {
  let state = 1;
  const uniform = (): number => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const normal = (): number => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return Array.from({ length: count }, () => Float32Array.from({ length: dimensions }, normal));
}

function bitsSetIn(value: number): number {
  const pairs = value - ((value >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
