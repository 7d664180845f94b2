export function groupBy<Item, Key = string>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** The first item of each key. */
export function distinct<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return Array.from(groupBy(items, keyOf).values(), ([first]) => first);
}

/** The items in order, in runs that are never empty. A new run begins at each that `startsRun`. */
export function splitBefore<Item>(items: Item[], startsRun: (item: Item) => boolean): Item[][] {
  const runs: Item[][] = [];
  for (const item of items) {
    if (runs.length === 0 || startsRun(item)) runs.push([]);
    runs[runs.length - 1].push(item);
  }
  return runs;
}
