import { readdirSync, readFileSync, rmSync } from "node:fs";
import { fileStamp } from "../../platform/file-stamp";
import { asFloats, checkedBody, packSections, unpackSections, withChecksum } from "../index/binary";
import type { Storage } from "../index/storage";

/** By path: the entries that have been taken in and, once that is all of them, the file's state then. */
export type Taken = [path: string, stamp: string | null, sources: string[]][];

export const PROFILES_FOLDER = "profiles";
export interface Stored<State> {
  state: State;
  snapshot: Buffer;
  vectorKeys: Float64Array;
}

/** One profile's index in one file, with a checksum. */
export class SavedProfileIndex<State> {
  private readonly names: string[];

  constructor(
    private readonly storage: Storage,
    profile: string,
    variant: string,
  ) {
    this.names = [PROFILES_FOLDER, profile, `${variant}.bin`];
  }

  /** Differs after each save. Nothing when there is no file. */
  stamp(): string | undefined {
    return this.storage.read(this.names, fileStamp);
  }

  read(recipe: string): Stored<State> | undefined {
    return this.storage.read(this.names, (file) => {
      const [own, vectorKeys, state, snapshot] = sectionsOf(file);
      return own.toString() === recipe
        ? { state: JSON.parse(state.toString()) as State, snapshot, vectorKeys: asFloats(vectorKeys) }
        : undefined;
    });
  }

  /** Only under the profile's lock. */
  write(recipe: string, { vectorKeys, state, snapshot }: Stored<State>): boolean {
    return this.storage.attempt("profile", () => {
      const bytes = packSections([Buffer.from(recipe), vectorKeys, Buffer.from(JSON.stringify(state)), snapshot]);
      this.storage.write(this.names, withChecksum(bytes));
    });
  }
}

/** The vectors that any profile's saved index uses. */
export function savedVectorKeys(storage: Storage): number[] {
  return indexFiles(storage).flatMap((name) => storage.read([PROFILES_FOLDER, name], (file) => [...asFloats(sectionsOf(file)[1])]) ?? []);
}

/** They build themselves again. One is spared if every entry that it has taken in passes. What was recalled is always kept. */
export function dropSavedIndexes(storage: Storage, isPresent?: (source: string) => boolean): void {
  for (const name of indexFiles(storage)) {
    const taken = (file: string): Taken => (JSON.parse(sectionsOf(file)[2].toString()) as { taken: Taken }).taken;
    if (isPresent && storage.read([PROFILES_FOLDER, name], (file) => taken(file).every(([, , sources]) => sources.every(isPresent))))
      continue;
    storage.attempt(`profile ${name}`, () => rmSync(storage.file(PROFILES_FOLDER, name), { force: true }));
  }
}

function indexFiles(storage: Storage): string[] {
  const names = storage.read([PROFILES_FOLDER], (folder) => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];
  return names.filter((name) => name.endsWith(".bin"));
}

function sectionsOf(file: string): Buffer[] {
  return unpackSections(checkedBody(readFileSync(file)));
}
