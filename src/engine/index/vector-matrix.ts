import { crc32 } from "node:zlib";
import { dot, lengthOf } from "../../platform/vectors";
import type { ItemTable } from "./item-table";
import { KEY_AT, largestMagnitude, RowScanner, SCALE_AT, VALUES_AT } from "./row-scanner";
import { topSlots, type Allowed } from "./top-slots";

/** Where one table's vectors are. Rows never move, so only new and missing slots are looked up again. */
interface SlotOffsets {
  /** By slot. */
  offsets: Uint32Array;
  missing: number[];
  lastSlot: number;
  rows: number;
}

/** How many of a scan's best are scored again, with the two bits that the scan leaves out. */
const RESCORED = 64;

/** Vectors of one model, quantised to ten bits, by the hash of their text. Rows have the same layout here and on disk. */
export class VectorMatrix {
  readonly rowBytes: number;
  private readonly scanner: RowScanner;
  private readonly offsets = new Map<number, number>();
  private readonly slotOffsets = new WeakMap<ItemTable, SlotOffsets>();

  constructor(readonly dimensions: number) {
    this.rowBytes = VALUES_AT + dimensions + Math.ceil(dimensions / 4);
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
    const quarters = vector.map((value, at) => Math.min(3, Math.floor((value / step - values[at] + 0.5) * 4)));
    const kept = values.map((value, at) => refined(value, quarters[at]));
    this.addRows(this.rowBytes, (row) => {
      row.fill(0);
      // This scale leaves no error along the vector itself, which is the way that any query close to it mostly points.
      row.writeFloatLE(dot(vector, vector) / dot(vector, kept) || step, SCALE_AT);
      row.writeDoubleLE(key, KEY_AT);
      row.set(values, VALUES_AT);
      quarters.forEach((quarter, at) => (row[VALUES_AT + this.dimensions + (at >> 2)] |= quarter << ((at & 3) * 2)));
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
    const vector = this.read(offset);
    const length = lengthOf(vector) || 1;
    for (let at = 0; at < vector.length; at++) vector[at] /= length;
    return vector;
  }

  /** 0 when there is no such row. */
  cosine(query: Float32Array, key: number): number {
    const offset = this.offsets.get(key);
    return offset === undefined ? 0 : this.scanner.scoreFinely(query, offset);
  }

  /** A scan of every allowed row, by slot. */
  cosines(query: Float32Array, table: ItemTable, allowed: Allowed): Float32Array {
    const offsets = this.slotOffsetsIn(table).offsets.slice(0, table.last + 1);
    if (allowed !== table.columns.alive || table.count < table.last) {
      for (let slot = 1; slot < offsets.length; slot++) if (!allowed[slot]) offsets[slot] = 0;
    }
    const scores = this.scanner.score(query, offsets);
    for (const slot of topSlots(table, scores, RESCORED)) scores[slot] = this.cosine(query, table.columns.vectorKey[slot]);
    return scores;
  }

  /** The living slots that have no vector. */
  missingIn(table: ItemTable): number[] {
    return this.slotOffsetsIn(table).missing.filter((slot) => table.columns.alive[slot]);
  }

  private slotOffsetsIn(table: ItemTable): SlotOffsets {
    const known = this.slotOffsets.get(table) ?? { offsets: new Uint32Array(0), missing: [], lastSlot: 0, rows: 0 };
    const { alive, vectorKey } = table.columns;
    let { offsets, missing } = known;
    if (offsets.length < alive.length) (offsets = new Uint32Array(alive.length)).set(known.offsets);
    const isMissing = (slot: number): boolean => alive[slot] === 1 && (offsets[slot] = this.offsets.get(vectorKey[slot]) ?? 0) === 0;
    if (known.rows < this.size) missing = missing.filter(isMissing);
    for (let slot = known.lastSlot + 1; slot <= table.last; slot++) if (isMissing(slot)) missing.push(slot);
    const updated = { offsets, missing, lastSlot: table.last, rows: this.size };
    this.slotOffsets.set(table, updated);
    return updated;
  }

  /** A row's values, before its scale. */
  private read(offset: number): Float32Array {
    const { bytes } = this.scanner;
    const into = new Float32Array(this.dimensions);
    const [values, quartersAt] = [new Int8Array(bytes.buffer, offset + VALUES_AT, into.length), offset + VALUES_AT + into.length];
    for (let at = 0; at < into.length; at++) into[at] = refined(values[at], (bytes[quartersAt + (at >> 2)] >> ((at & 3) * 2)) & 3);
    return into;
  }
}

/** The middle of that quarter of the span which rounds to `value`. The scanner's `fineProduct` must agree. */
function refined(value: number, quarter: number): number {
  return value + (quarter - 1.5) / 4;
}
