import type { Catalog } from "../../index/catalog";
import type { Item } from "../../index/item";
import type { Standing } from "../../index/standing";
import { placeOfSource } from "../indexes/source-key";

/** For one search. The catalog has the last word, so an index that lags shows no deleted or forgotten entry, and no old line numbers. */
export function presentItems({ catalog, standing }: { catalog: Catalog; standing: Standing }): (sources: string[]) => Item[] {
  const files = new Map<string, Map<string, Item>>();
  const present = ({ path, id }: { path: string; id: string }): Item | undefined => {
    if (!files.has(path)) {
      const [hidden, { table }] = [standing.hidden(), catalog.collection];
      const visible = table.slotsOf(path).flatMap((slot) => (hidden.has(slot) ? [] : table.item(slot)));
      files.set(path, new Map(visible.map((item) => [item.entry.id, item])));
    }
    return files.get(path)?.get(id);
  };
  return (sources) => sources.flatMap((source) => present(placeOfSource(source)) ?? []);
}
