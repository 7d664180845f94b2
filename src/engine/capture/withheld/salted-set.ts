import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { numericHash } from "../../../platform/hashes";
import { parseJson } from "../../../platform/json";
import { writeWhole } from "../../../platform/whole-file";

const KEY_BYTES = 8;

/** Says whether it holds a text, and cannot give one back. Its file is a line of JSON and then sorted hashes, which are searched in place. */
export class SaltedSet<Facts extends object = object> {
  readonly salt: string;
  /** Saved with it, in the clear. */
  readonly facts: Partial<Facts>;
  private readonly keys: Buffer;
  private readonly added = new Set<number>();

  constructor(private readonly file: string) {
    const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
    const end = bytes.indexOf("\n");
    const header = parseJson(bytes.toString("utf8", 0, Math.max(end, 0))) as { salt?: string; facts?: Facts } | undefined;
    this.salt = header?.salt ?? randomUUID();
    this.facts = header?.facts ?? {};
    this.keys = bytes.subarray(header?.salt ? end + 1 : bytes.length);
  }

  get isEmpty(): boolean {
    return this.savedCount + this.added.size === 0;
  }

  has(text: string): boolean {
    return !this.isEmpty && this.hasKey(numericHash(this.salt + text));
  }

  add(text: string): void {
    const key = numericHash(this.salt + text);
    if (!this.hasKey(key)) this.added.add(key);
  }

  /** Only under the lock that it was read under. */
  save(): void {
    if (this.added.size === 0) return;
    const saved = Array.from({ length: this.savedCount }, (_, at) => this.keys.readDoubleLE(at * KEY_BYTES));
    const keys = Float64Array.from([...saved, ...this.added]).sort();
    const bytes = Buffer.alloc(keys.length * KEY_BYTES);
    keys.forEach((key, at) => bytes.writeDoubleLE(key, at * KEY_BYTES));
    writeWhole(this.file, Buffer.concat([Buffer.from(`${JSON.stringify({ salt: this.salt, facts: this.facts })}\n`), bytes]));
  }

  private get savedCount(): number {
    return Math.floor(this.keys.length / KEY_BYTES);
  }

  private hasKey(key: number): boolean {
    for (let [low, high] = [0, this.savedCount]; low < high;) {
      const middle = (low + high) >>> 1;
      const found = this.keys.readDoubleLE(middle * KEY_BYTES);
      if (found === key) return true;
      if (found < key) low = middle + 1;
      else high = middle;
    }
    return this.added.has(key);
  }
}
