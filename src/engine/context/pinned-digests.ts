import { readFileSync, statSync } from "node:fs";
import { sep } from "node:path";
import { PIN_MARK } from "../../api/entry";
import { folderStamp, SLOWEST_TICK_MS } from "../../platform/file-stamp";
import { contentHash } from "../../platform/hashes";
import { readJson } from "../../platform/json-file";
import { isNoteFile } from "../../workspace/memory-folder";
import type { Storage } from "../index/storage";
import type { Layout } from "../store/layout";
import { filesUnder } from "../store/memory-files";
import { among } from "./entry-source";
import { readRules } from "./rules";

const FILE = "pins.json";

interface Saved {
  folder: string;
  /** Files that last changed before this time have been read. */
  readUpTo: number;
  /** Hashes, since a name can hold recorded words. */
  pinned: string[];
}

interface Services {
  layout: Layout;
  storage: Storage;
}

/** Those with a pinned statement, and those that the rules load into every context. Only a digest that has changed is read. */
export function pinnedDigests({ layout, storage }: Services): string[] {
  const folder = layout.localDir("digest");
  const names = layout.contains(folder) ? filesUnder(folder).filter(isNoteFile) : [];
  if (names.length === 0) return [];
  const now: Saved = { folder: folderStamp(folder), readUpTo: Date.now() - SLOWEST_TICK_MS, pinned: [] };
  const saved = storage.read([FILE], readJson<Saved>);
  const known = saved?.folder === now.folder && saved.readUpTo <= now.readUpTo && Array.isArray(saved.pinned) ? saved : undefined;
  const pinned = new Set(
    names.filter((name) => {
      try {
        const file = folder + sep + name;
        if (known && statSync(file).ctimeMs < known.readUpTo) return known.pinned.length > 0 && known.pinned.includes(contentHash(name));
        return readFileSync(file).includes(PIN_MARK);
      } catch {
        // The index reports what cannot be read.
        return false;
      }
    }),
  );
  if (storage.mayWrite)
    storage.attempt("pins", () => storage.write([FILE], JSON.stringify({ ...now, pinned: Array.from(pinned, contentHash) })));
  const [isNamed, path] = [among(readRules(layout).rules.alwaysLoad, layout), layout.pathOf(folder)];
  return names.filter((name) => pinned.has(name) || isNamed(`${path}/${name}`)).map((name) => `${path}/${name}`);
}
