import { appendFileSync, closeSync, fstatSync, openSync, readSync, renameSync, truncateSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { VectorMatrix } from "./vector-matrix";

// The header: dimensions, a random mark that changes when the file is replaced, and a checksum of both.
const HEADER_BYTES = 12;

/** One model's vectors, in an append-only file that several processes read and the holder of the lock writes. */
export class VectorCache {
  matrix?: VectorMatrix;
  private header?: Buffer;
  private readBytes = 0;
  private readonly onDisk = new Set<number>();

  /** The path is asked for at each use, so that it is checked at each use. */
  constructor(private readonly file: (suffix?: string) => string) {}

  has(key: number): boolean {
    return this.matrix?.has(key) ?? false;
  }

  set(key: number, vector: Float32Array): void {
    (this.matrix ??= new VectorMatrix(vector.length)).set(key, vector);
  }

  /** Reads what other processes have added. A missing or damaged file holds nothing, and the next save replaces it. */
  refresh(): void {
    let descriptor: number | undefined;
    try {
      descriptor = openSync(this.file(), "r");
      const header = readAt(descriptor, 0, HEADER_BYTES);
      const { size } = fstatSync(descriptor);
      if (!this.header?.equals(header) || size < this.readBytes) this.startOver(header);
      const matrix = (this.matrix ??= new VectorMatrix(header.readUInt32LE(0)));
      if (header.readUInt32LE(0) !== matrix.dimensions) throw new Error("vectors of another size");
      const rows = readAt(descriptor, this.readBytes, size - this.readBytes - ((size - this.readBytes) % matrix.rowBytes));
      for (const key of matrix.addRows(rows)) this.onDisk.add(key);
      this.readBytes += rows.length;
    } catch {
      this.header = undefined;
      this.onDisk.clear();
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  unsaved(keys: Iterable<number>): number[] {
    return [...keys].filter((key) => !this.onDisk.has(key) && this.has(key));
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
    appendFileSync(this.file(), rows);
    this.readBytes += rows.length;
    for (const key of unsaved) this.onDisk.add(key);
  }

  holdsMoreThan(rows: number): boolean {
    return this.matrix !== undefined && this.readBytes / this.matrix.rowBytes > rows;
  }

  /** Only under the lock. Keeps these keys and no others. */
  replace(keys: number[]): void {
    if (!this.matrix) return;
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt32LE(this.matrix.dimensions, 0);
    header.writeUInt32LE(Math.floor(Math.random() * 2 ** 32), 4);
    header.writeUInt32LE(crc32(header.subarray(0, 8)), 8);
    writeFileSync(this.file(".new"), Buffer.concat([header, this.matrix.rows(keys)]));
    renameSync(this.file(".new"), this.file());
    this.matrix = undefined;
    this.refresh();
  }

  private startOver(header: Buffer): void {
    if (header.readUInt32LE(8) !== crc32(header.subarray(0, 8))) throw new Error("a damaged header");
    this.header = header;
    this.readBytes = HEADER_BYTES;
    this.onDisk.clear();
  }
}

function readAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  readSync(descriptor, bytes, 0, length, position);
  return bytes;
}
