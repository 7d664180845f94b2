import { readFileSync, writeFileSync } from "node:fs";
import type { Storage } from "../../index/storage";

const ERASURE = "erased.txt";

/** Tells every process that is building a profile to look at the files again first. */
export function noteErasure(storage: Storage): void {
  storage.attempt("erasure", () => writeFileSync(storage.file(ERASURE), String(Date.now())));
}

export function lastErasure(storage: Storage): number {
  return Number(storage.read([ERASURE], (file) => readFileSync(file, "utf8"))) || 0;
}
