import type { LatestRequest, NewestEntry } from "../../api/curation";
import type { Entry } from "../../api/entry";
import type { ArchivistServices } from "../digest/archivist";
import { filterSeenBy } from "../index/filters";
import { originalAmong } from "../records/citations";

/** What a search's filters let through when it has no words. Insights share a few files, so they all count. */
export async function latestEntries({ limit, ...filters }: LatestRequest, services: ArchivistServices): Promise<NewestEntry[]> {
  const { catalog, entryStatus } = services;
  const filter = await filterSeenBy(filters, services);
  entryStatus.current();
  const { collection } = catalog;
  const { columns, last } = collection.table;
  const allowed = collection.allowed(filter);
  const slots = Array.from({ length: last }, (_, at) => at + 1).filter((slot) => allowed[slot]);
  const [entries, listed] = [[] as Entry[], new Set<number>()];
  for (const slot of slots.sort((one, other) => columns.time[other] - columns.time[one])) {
    if (entries.length === limit) break;
    if (listed.has(columns.path[slot])) continue;
    const { entry } = collection.table.item(slot);
    const isListed = entry.document !== "project" && entry.text.trim() !== "" && entryStatus.isCurrent(entry);
    if (isListed) entries.push(entry);
    if (entry.document === "project" || (isListed && entry.layer !== "insights")) listed.add(columns.path[slot]);
  }
  const originalOf = originalAmong(catalog.lessons());
  const marked = await entryStatus.marked(entries);
  return marked.map((entry) => ({ ...entry, copyOf: entry.sourceType === "summary" ? originalOf(entry)?.id : undefined }));
}
