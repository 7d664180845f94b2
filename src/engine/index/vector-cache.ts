import { appendFileSync, closeSync, existsSync, fstatSync, openSync, readdirSync, readSync, truncateSync } from "node:fs";
import { basename } from "node:path";
import { crc32 } from "node:zlib";
import { OWNER_FILE } from "../../platform/owner-only";
import { VECTORS_FOLDER } from "../../workspace/memory-folder";
import type { Storage } from "./storage";
import { VectorMatrix } from "./vector-matrix";

// The header: dimensions, a random mark that changes when the file is replaced, and a checksum of both.
const HEADER_BYTES = 12;
/** Raise it when the rows' layout changes. It seeds the header's checksum, so a file of another layout is made anew. */
const ROW_LAYOUT = 1;

/** How a model's files end, by the lock that guards each. */
const ENDINGS = { statements: ".statements.bin", vectors: ".bin" };
export type VectorKind = keyof typeof ENDINGS;
export const VECTOR_KINDS = Object.keys(ENDINGS) as VectorKind[];

/** One model's vectors, in an append-only file that several processes read and the holder of the lock writes. */
export class VectorCache {
  matrix?: VectorMatrix;
  private header?: Buffer;
  private readBytes = 0;
  /** While there is a header, the keys that the file lacks. Without one it lacks all. */
  private notOnDisk = new Set<number>();
  private readonly names: string[];

  constructor(
    private readonly storage: Storage,
    model: string,
    kind: VectorKind,
  ) {
    this.names = [VECTORS_FOLDER, model + ENDINGS[kind]];
  }

  isSaved(): boolean {
    return this.storage.read(this.names, () => true) ?? false;
  }

  /** Keeps only what the file holds. After an erasure, a row in memory may be of erased text. */
  reload(): void {
    this.matrix = this.header = undefined;
    this.refresh();
  }

  has(key: number): boolean {
    return this.matrix?.has(key) ?? false;
  }

  set(key: number, vector: Float32Array): void {
    (this.matrix ??= new VectorMatrix(vector.length)).set(key, vector);
    this.notOnDisk.add(key);
  }

  /** Reads what other processes have added. A missing or damaged file holds nothing, and the next save replaces it. */
  refresh(): void {
    let descriptor = -1;
    try {
      descriptor = openSync(this.file(), "r");
      const header = Buffer.alloc(HEADER_BYTES);
      readSync(descriptor, header, { position: 0 });
      const { size } = fstatSync(descriptor);
      if (!this.header?.equals(header) || size < this.readBytes) this.startOver(header);
      const matrix = (this.matrix ??= new VectorMatrix(header.readUInt32LE(0)));
      if (header.readUInt32LE(0) !== matrix.dimensions) throw new Error("vectors of another size");
      const length = size - this.readBytes - ((size - this.readBytes) % matrix.rowBytes);
      // A file that shrinks meanwhile gives a short read, and what the memory held before must not pass for its rows.
      const keys = matrix.addRows(length, (rows) => rows.fill(0, readSync(descriptor, rows, { position: this.readBytes })));
      if (this.notOnDisk.size > 0) for (const key of keys) this.notOnDisk.delete(key);
      this.readBytes += length;
    } catch {
      this.header = undefined;
    } finally {
      if (descriptor >= 0) closeSync(descriptor);
    }
  }

  unsaved(keys: Iterable<number>): number[] {
    if (this.header && this.notOnDisk.size === 0) return [];
    return [...new Set(keys)].filter((key) => (this.header ? this.notOnDisk.has(key) : this.has(key)));
  }

  /** Only under the lock. */
  save(keys: Iterable<number>): void {
    this.refresh();
    const unsaved = this.unsaved(keys);
    if (!this.matrix || unsaved.length === 0) return;
    if (!this.header) return this.replace(this.matrix.keys());
    const rows = this.matrix.rows(unsaved);
    // A writer that was killed may have left part of a row.
    truncateSync(this.file(), this.readBytes);
    appendFileSync(this.file(), rows, OWNER_FILE);
    this.readBytes += rows.length;
    for (const key of unsaved) this.notOnDisk.delete(key);
  }

  /** Whether most of the file is of no use, beyond the rows that may be spare. */
  isBloated(used: number, spare: number): boolean {
    return this.matrix !== undefined && this.readBytes / this.matrix.rowBytes > used * 2 + spare;
  }

  /** Only under the lock. Keeps these keys and no others. */
  replace(keys: number[]): void {
    if (!this.matrix) return;
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt32LE(this.matrix.dimensions, 0);
    header.writeUInt32LE(Math.floor(Math.random() * 2 ** 32), 4);
    header.writeUInt32LE(crc32(header.subarray(0, 8), ROW_LAYOUT), 8);
    this.storage.write(this.names, Buffer.concat([header, this.matrix.rows(keys)]));
    this.reload();
  }

  /** Asked for at each use, so that it is checked at each use. */
  private file(): string {
    return this.storage.file(...this.names);
  }

  private startOver(header: Buffer): void {
    if (header.readUInt32LE(8) !== crc32(header.subarray(0, 8), ROW_LAYOUT)) throw new Error("a damaged header");
    this.header = header;
    this.readBytes = HEADER_BYTES;
    this.notOnDisk = new Set(this.matrix?.keys());
  }
}

/** Only under the kind's lock. Leaves these keys and no others in every model's file. */
export function keepVectors(storage: Storage, kind: VectorKind, keys: number[]): void {
  storage.attempt(kind, () => {
    const folder = storage.file(VECTORS_FOLDER);
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      if (VECTOR_KINDS.find((each) => name.endsWith(ENDINGS[each])) !== kind) continue;
      const cache = new VectorCache(storage, basename(name, ENDINGS[kind]), kind);
      cache.refresh();
      cache.replace(keys);
    }
  });
}
