import { appendFileSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { contentHash } from "../../platform/hashes";
import { OWNER_FILE, OWNER_FOLDER } from "../../platform/owner-only";
import { writeWhole } from "../../platform/whole-file";
import type { Storage } from "../index/storage";
import { PROFILES_FOLDER } from "./saved-index";

const LINE = /^(\w{16}) (\d{1,9}) (\d{1,15})$/gm;
const SPARE_LINES = 1000;

/** How often each entry has been recalled under one profile. A journal, so that a search adds a line and saves no index. */
export class Uses {
  private readonly uses = new Map<string, { visits: number; last: number }>();
  private size = 0;
  private lines = 0;
  private readonly folder: string[];

  constructor(
    private readonly storage: Storage,
    profile: string,
  ) {
    this.folder = [PROFILES_FOLDER, profile];
  }

  of(source: string): { visits: number; last: number } | undefined {
    return this.uses.size > 0 ? this.uses.get(contentHash(source)) : undefined;
  }

  /** Reads what any process has added. */
  refresh(): void {
    const names = [...this.folder, "uses.txt"];
    const size = this.storage.read(names, (file) => statSync(file).size) ?? 0;
    if (size === this.size) return;
    this.uses.clear();
    [this.size, this.lines] = [size, 0];
    for (const [, key, visits, last] of (this.storage.read(names, (file) => readFileSync(file, "utf8")) ?? "").matchAll(LINE))
      this.count(key, Number(visits), Number(last));
  }

  add(sources: string[], now: Date, { persist }: { persist: boolean }): void {
    const keys = sources.map(contentHash);
    for (const key of keys) this.count(key, 1, now.getTime());
    if (!persist || keys.length === 0) return;
    this.storage.attempt("uses", () => {
      const file = this.storage.file(...this.folder, "uses.txt");
      mkdirSync(this.storage.file(...this.folder), OWNER_FOLDER);
      if (this.lines <= this.uses.size + SPARE_LINES)
        return appendFileSync(file, keys.map((key) => `${key} 1 ${now.getTime()}\n`).join(""), OWNER_FILE);
      writeWhole(file, Array.from(this.uses, ([key, { visits, last }]) => `${key} ${visits} ${last}\n`).join(""));
    });
  }

  private count(key: string, visits: number, last: number): void {
    const known = this.uses.get(key);
    this.uses.set(key, { visits: (known?.visits ?? 0) + visits, last: Math.max(known?.last ?? 0, last) });
    this.lines++;
  }
}
