import type { Entry } from "../core/entry";
import type { Catalog } from "../index/catalog";
import { placeOf } from "../store/place";
import type { AnchorParts } from "./inspection";
import { namedPaths, type NamedPath } from "./named-paths";

interface Naming {
  entry: Entry;
  named: NamedPath[];
}

/** By note path. A file's record is replaced whenever the file changes. */
const known = new WeakMap<Catalog, Map<string, { record: object; namings: Naming[] }>>();

/** The entries that may name a file, and are neither forgotten nor replaced. A note's `files` go with the first of its entries. */
export function currentNotes({ catalog, standing, layout }: AnchorParts): Naming[] {
  const [before, after] = [known.get(catalog), new Map<string, { record: object; namings: Naming[] }>()];
  const { successors, retractions } = standing.current();
  const current: Naming[] = [];
  for (const [path, record] of catalog.records) {
    if (record.retracted || placeOf(path).layer !== "note") continue;
    const earlier = before?.get(path);
    const namings =
      earlier?.record === record
        ? earlier.namings
        : catalog
            .entriesOf(path)
            .map(({ entry }) => ({ entry, named: namedPaths(entry, layout) }))
            .filter(({ named }) => named.length > 0);
    after.set(path, { record, namings });
    namings
      .filter(({ entry }) => !successors.has(entry.id) && !retractions.has(entry.id))
      .forEach(({ entry, named }, at) => current.push({ entry, named: at === 0 ? named : named.filter(({ listed }) => !listed) }));
  }
  known.set(catalog, after);
  return current;
}
