import type { Catalog } from "../index/catalog";
import type { Standing } from "../index/standing";
import { Pipeline } from "../pipeline/pipeline";
import type { Profile } from "../pipeline/profile";
import type { StageTimings } from "../pipeline/stage-timings";
import type { Query } from "../pipeline/stages";
import type { Trace } from "../pipeline/trace";
import { passes } from "./filters";
import type { Findings, Found } from "./hits";
import type { Meaning } from "./meaning";

export interface IndexSearchOptions {
  catalog: Catalog;
  standing: Standing;
  meaning: Meaning;
  profile: Profile;
  timings: StageTimings;
}

export async function searchIndex(asked: Query, trace: Trace, options: IndexSearchOptions): Promise<Findings> {
  const { catalog, standing, meaning, profile, timings } = options;
  const { successors } = standing.current();
  // Held for the whole search: a save swaps the catalog's collection, and with it every slot.
  const { collection } = catalog;
  const { query, candidates, retrieved } = await new Pipeline(profile, collection, trace, timings).search(asked, (each) =>
    meaning.embed(each),
  );

  const found = new Map<string, Found>();
  const add = (each: Found, visited: Set<string>): void => {
    const { id } = each.item.entry;
    const supersededBy = successors.get(id);
    const successor = supersededBy && !visited.has(supersededBy) ? catalog.find(supersededBy)?.entry : undefined;
    // What replaces a note leads it, even when only the old wording matches.
    if (successor && passes(successor, query.filter))
      add({ ...each, matched: each.matched ?? each.item, item: { entry: successor } }, visited.add(id));
    if (!found.has(id)) found.set(id, { ...each, supersededBy });
  };
  for (const { slot, score } of candidates) {
    if (found.size >= query.limit) break;
    const cosine = retrieved.cosineOf(slot);
    const closeness = query.meaning?.understood ? (cosine - query.meaning.relatedCosine) / (1 - query.meaning.relatedCosine) : undefined;
    const item = collection.table.item(slot);
    add({ item, score, closeness, hasVector: cosine > 0, inPeriod: query.period?.alone && passes(item.entry, query.period) }, new Set());
  }

  const total = collection.table.count - collection.hidden.size;
  const isFiltered = Object.values(query.filter).some((value) => value !== undefined);
  const searched = isFiltered ? (collection.allowed(query.filter) as Uint8Array).reduce((sum, each) => sum + each, 0) : total;
  const report = meaning.report();
  const wentWithout = report.mode === "hybrid" && !query.meaning && total > 0;
  return {
    ...(wentWithout ? { mode: "keyword", reason: "The model is still loading." } : report),
    found: [...found.values()].slice(0, query.limit),
    terms: retrieved.terms,
    successors,
    total,
    searched,
    corrections: retrieved.corrections,
    periodAlone: query.period?.alone,
    byMeaning: query.meaning !== undefined,
    suggestedModel: meaning.understands(query.text) ? undefined : "multilingual",
  };
}
