import { crc32 } from "node:zlib";
import type { ItemTable } from "./item-table";
import type { Allowed } from "./ranking";
import { KEY_AT, largestMagnitude, LEAST_COSINE, RowScanner, SCALE_AT, VALUES_AT } from "./row-scanner";

/** Where one table's vectors are. Rows never move, so only new and missing slots are looked up again. */
interface Placement {
  /** By slot. */
  offsets: Uint32Array;
  missing: number[];
  lastSlot: number;
  rows: number;
}

/** Vectors of one model, quantised to int8, by the hash of their text. Rows have the same layout here and on disk. */
export class VectorMatrix {
  readonly rowBytes: number;
  private readonly scanner: RowScanner;
  private readonly offsets = new Map<number, number>();
  private readonly placements = new WeakMap<ItemTable, Placement>();

  constructor(readonly dimensions: number) {
    this.rowBytes = VALUES_AT + dimensions;
    this.scanner = new RowScanner(dimensions);
  }

  get size(): number {
    return this.offsets.size;
  }

  keys(): number[] {
    return [...this.offsets.keys()];
  }

  has(key: number): boolean {
    return this.offsets.has(key);
  }

  set(key: number, vector: Float32Array): void {
    const step = largestMagnitude(vector) / 127;
    const values = vector.map((value) => Math.round(value / step));
    this.addRows(this.rowBytes, (row) => {
      // This scale leaves no error along the vector itself, which is the way that any query close to it mostly points.
      row.writeFloatLE(dot(vector, vector) / dot(vector, values) || step, SCALE_AT);
      row.writeDoubleLE(key, KEY_AT);
      row.set(values, VALUES_AT);
      row.writeUInt32LE(crc32(row.subarray(SCALE_AT)), 0);
    });
  }

  /** Has whole rows written in place, and returns the keys of the undamaged ones. A later row replaces an earlier one of its key. */
  addRows(length: number, write: (rows: Buffer) => void): number[] {
    const { rowBytes, scanner } = this;
    const start = scanner.firstRow + this.size * rowBytes;
    scanner.reserve(start + length);
    const [{ bytes }, view] = [scanner, new DataView(scanner.bytes.buffer)];
    write(bytes.subarray(start, start + length));
    const keys: number[] = [];
    for (let from = start; from < start + length; from += rowBytes) {
      if (view.getUint32(from, true) !== crc32(new Uint8Array(view.buffer, from + SCALE_AT, rowBytes - SCALE_AT))) continue;
      const key = view.getFloat64(from + KEY_AT, true);
      const offset = this.offsets.get(key) ?? scanner.firstRow + this.size * rowBytes;
      if (offset !== from) bytes.copyWithin(offset, from, from + rowBytes);
      this.offsets.set(key, offset);
      keys.push(key);
    }
    return keys;
  }

  rows(keys: number[]): Buffer {
    const offsets = keys.flatMap((key) => this.offsets.get(key) ?? []);
    return Buffer.concat(offsets.map((offset) => this.scanner.bytes.subarray(offset, offset + this.rowBytes)));
  }

  unitVector(key: number): Float32Array | undefined {
    const offset = this.offsets.get(key);
    if (offset === undefined) return undefined;
    const vector = new Float32Array(this.valuesAt(offset));
    const length = Math.sqrt(dot(vector, vector)) || 1;
    for (let at = 0; at < vector.length; at++) vector[at] /= length;
    return vector;
  }

  /** 0 when there is no such row. */
  cosine(query: Float32Array, key: number): number {
    const offset = this.offsets.get(key);
    if (offset === undefined) return 0;
    const values = this.valuesAt(offset);
    let sum = 0;
    for (let at = 0; at < values.length; at++) sum += query[at] * values[at];
    return Math.max(LEAST_COSINE, sum * this.scanner.bytes.readFloatLE(offset + SCALE_AT));
  }

  /** An exact scan, by slot. */
  cosines(query: Float32Array, table: ItemTable, allowed: Allowed): Float32Array {
    const offsets = this.placementIn(table).offsets.slice(0, table.last + 1);
    if (allowed !== table.columns.alive || table.count < table.last) {
      for (let slot = 1; slot < offsets.length; slot++) if (!allowed[slot]) offsets[slot] = 0;
    }
    return this.scanner.score(query, offsets);
  }

  /** The living slots that have no vector. */
  missingIn(table: ItemTable): number[] {
    return this.placementIn(table).missing.filter((slot) => table.columns.alive[slot]);
  }

  private placementIn(table: ItemTable): Placement {
    const known = this.placements.get(table) ?? { offsets: new Uint32Array(0), missing: [], lastSlot: 0, rows: 0 };
    const { alive, vectorKey } = table.columns;
    let { offsets, missing } = known;
    if (offsets.length < alive.length) (offsets = new Uint32Array(alive.length)).set(known.offsets);
    const isMissing = (slot: number): boolean => alive[slot] === 1 && (offsets[slot] = this.offsets.get(vectorKey[slot]) ?? 0) === 0;
    if (known.rows < this.size) missing = missing.filter(isMissing);
    for (let slot = known.lastSlot + 1; slot <= table.last; slot++) if (isMissing(slot)) missing.push(slot);
    const placement = { offsets, missing, lastSlot: table.last, rows: this.size };
    this.placements.set(table, placement);
    return placement;
  }

  private valuesAt(offset: number): Int8Array {
    return new Int8Array(this.scanner.bytes.buffer, offset + VALUES_AT, this.dimensions);
  }
}

export function dot(one: Float32Array, other: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += one[at] * other[at];
  return sum;
}
