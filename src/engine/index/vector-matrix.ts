import { crc32 } from "node:zlib";
import type { Allowed } from "./ranking";

// A row: checksum of the rest (4 bytes), scale (4), key (8), then one signed byte a dimension.
const [SCALE_AT, KEY_AT, VALUES_AT] = [4, 8, 16];
/** A score of 0 means "has no vector", so opposite vectors stop just above it. */
const LEAST_COSINE = 1e-6;

/** Vectors of one model, quantised to int8, by the hash of their text. Rows have the same layout here and on disk. */
export class VectorMatrix {
  readonly rowBytes: number;
  private bytes: Buffer = Buffer.alloc(0);
  private used = 0;
  private readonly offsets = new Map<number, number>();

  constructor(readonly dimensions: number) {
    this.rowBytes = VALUES_AT + dimensions;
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
    const row = Buffer.alloc(this.rowBytes);
    const scale = vector.reduce((most, value) => Math.max(most, Math.abs(value)), Number.EPSILON) / 127;
    row.writeFloatLE(scale, SCALE_AT);
    row.writeDoubleLE(key, KEY_AT);
    vector.forEach((value, at) => row.writeInt8(Math.round(value / scale), VALUES_AT + at));
    row.writeUInt32LE(crc32(row.subarray(SCALE_AT)), 0);
    this.addRows(row);
  }

  /** Takes whole rows, and returns the keys of the undamaged ones. */
  addRows(rows: Buffer): number[] {
    const start = this.used;
    if (start === 0) {
      this.bytes = rows;
    } else {
      if (start + rows.length > this.bytes.length) this.bytes = Buffer.concat([this.bytes], Math.ceil((start + rows.length) * 1.25));
      rows.copy(this.bytes, start);
    }
    this.used += rows.length;
    const keys: number[] = [];
    for (let offset = start; offset < this.used; offset += this.rowBytes) {
      if (this.bytes.readUInt32LE(offset) !== crc32(this.bytes.subarray(offset + SCALE_AT, offset + this.rowBytes))) continue;
      keys.push(this.bytes.readDoubleLE(offset + KEY_AT));
      this.offsets.set(keys[keys.length - 1], offset);
    }
    return keys;
  }

  rows(keys: number[]): Buffer {
    const offsets = keys.flatMap((key) => this.offsets.get(key) ?? []);
    return Buffer.concat(offsets.map((offset) => this.bytes.subarray(offset, offset + this.rowBytes)));
  }

  unitVector(key: number): Float32Array | undefined {
    const offset = this.offsets.get(key);
    if (offset === undefined) return undefined;
    const vector = new Float32Array(new Int8Array(this.bytes.buffer, this.bytes.byteOffset + offset + VALUES_AT, this.dimensions));
    const length = Math.sqrt(dot(vector, vector)) || 1;
    for (let at = 0; at < vector.length; at++) vector[at] /= length;
    return vector;
  }

  /** 0 when there is no such row. */
  cosine(query: Float32Array, key: number): number {
    const offset = this.offsets.get(key);
    return offset === undefined ? 0 : this.cosineAt(query, new Int8Array(this.bytes.buffer, this.bytes.byteOffset, this.used), offset);
  }

  /** An exact scan. `keys` and the result are by slot. */
  cosines(query: Float32Array, keys: Float64Array, allowed: Allowed): Float32Array {
    const cosines = new Float32Array(keys.length);
    const values = new Int8Array(this.bytes.buffer, this.bytes.byteOffset, this.used);
    for (let slot = 1; slot < keys.length; slot++) {
      const offset = allowed[slot] ? this.offsets.get(keys[slot]) : undefined;
      if (offset !== undefined) cosines[slot] = this.cosineAt(query, values, offset);
    }
    return cosines;
  }

  private cosineAt(query: Float32Array, values: Int8Array, offset: number): number {
    let sum = 0;
    for (let at = 0; at < query.length; at++) sum += query[at] * values[offset + VALUES_AT + at];
    return Math.max(LEAST_COSINE, sum * this.bytes.readFloatLE(offset + SCALE_AT));
  }
}

export function dot(one: Float32Array, other: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += one[at] * other[at];
  return sum;
}
