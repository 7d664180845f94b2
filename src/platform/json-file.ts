import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { OWNER_FOLDER } from "./owner-only";
import { writeWhole } from "./whole-file";

/** For our own bookkeeping: a missing or damaged file gives nothing. */
export function readJson<Value>(file: string): Value | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8")) as Value;
  } catch {
    return undefined;
  }
}

export function writeJson(file: string, value: unknown, { durable = false }: { durable?: boolean } = {}): void {
  mkdirSync(dirname(file), OWNER_FOLDER);
  writeWhole(file, JSON.stringify(value), { durable });
}
