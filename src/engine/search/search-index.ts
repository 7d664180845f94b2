import type { ModeReport } from "../core/api";
import { count } from "../core/strings";
import type { Catalog } from "../index/catalog";
import type { Standing } from "../index/standing";
import { closenessOf } from "../pipeline/item-facts";
import { Pipeline } from "../pipeline/pipeline";
import type { StageTimings } from "../pipeline/stage-timings";
import type { Query } from "../pipeline/query";
import type { Retriever } from "../pipeline/retriever";
import type { Trace } from "../pipeline/trace";
import { passes } from "./filters";
import type { Findings, Found } from "./hits";
import { ledByChanges } from "./led-by-changes";
import type { Meaning } from "./meaning";
import type { Reranking } from "./reranking";

export interface IndexSearchOptions {
  catalog: Catalog;
  standing: Standing;
  meaning: Meaning;
  reranking: Reranking;
  timings: StageTimings;
}

/** Near its threshold a cosine tells little. What the reranker finds related is this close at least, and if it finds nothing, all is further off. */
const CLOSENESS = { related: 0.2, doubt: 0.15 };

export async function searchIndex(asked: Query, retriever: Retriever, trace: Trace, options: IndexSearchOptions): Promise<Findings> {
  const { catalog, standing, meaning, reranking, timings } = options;
  const { successors } = standing.current();
  const { collection } = catalog;
  const { profile, structure, chat, caveat, built } = retriever;
  let wantedVector = false;
  // Someone who is typing waits for neither.
  const slow = asked.typing ? {} : { chat, reranker: reranking };
  const pipeline = new Pipeline({ profile, structure, trace, timings, ...slow });
  const { query, candidates, retrieved, used } = await pipeline.search(
    asked,
    (each, model) => ((wantedVector = true), retriever.embed(each, model)),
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
  const verdicts = new Set(candidates.map(({ related }) => related));
  const doubt = verdicts.has(false) && !verdicts.has(true) ? CLOSENESS.doubt : 0;
  for (const { slot, score, related, standing: isStanding, linked } of candidates) {
    if (found.size >= query.limit) break;
    const cosine = retrieved.cosineOf(slot);
    const byCosine = query.meaning?.understood && cosine !== 0 ? closenessOf(cosine, query.meaning.relatedCosine) - doubt : undefined;
    const closeness = related ? Math.max(byCosine ?? 0, CLOSENESS.related) : byCosine;
    for (const item of retriever.shown(slot, query)) {
      const inPeriod = query.period?.alone && passes(item.entry, query.period);
      add({ item, score, closeness, hasVector: cosine > 0, inPeriod, standing: isStanding, linked }, new Set());
    }
  }
  retriever.strengthen?.(used, query.now);

  const total = collection.table.count - collection.hidden.size;
  const isFiltered = Object.values(query.filter).some((value) => value !== undefined);
  const searched = isFiltered ? collection.allowed(query.filter).reduce((sum, each) => sum + each, 0) : total;
  // A profile that asks for no vector lacks nothing.
  const { mode, reason }: ModeReport = wantedVector ? modeOf(query, meaning.report(), total) : { mode: "keyword" };
  return {
    mode,
    reason: [caveat, reason].filter(Boolean).join(" ") || undefined,
    skipped: query.skipped !== undefined,
    built,
    profileNote: query.skipped
      ? `The ${profile.name} profile did not ask memory, because ${query.skipped}.`
      : blindSpotOf(retriever, total),
    found: (await ledByChanges([...found.values()], query.filter, options)).slice(0, query.limit),
    terms: retrieved.terms,
    successors,
    total,
    searched,
    corrections: retrieved.corrections,
    periodAlone: query.period?.alone,
    byMeaning: query.meaning !== undefined,
    suggestedModel: query.meaning?.understood || meaning.understands(query.text) ? undefined : "multilingual",
  };
}

function modeOf({ meaning }: Query, report: ModeReport, total: number): ModeReport {
  return report.mode === "hybrid" && !meaning && total > 0 ? { mode: "keyword", reason: "The model is still loading." } : report;
}

function blindSpotOf({ profile, structure, built }: Retriever, total: number): string | undefined {
  if (profile.structure === "key_value")
    return `The ${profile.name} profile looks only at each entry's key; the default profile searches the text.`;
  if (!built || structure.size() >= total) return undefined;
  return `The ${profile.name} profile holds only ${count(structure.size(), "item")} for ${count(total, "entry", "entries")}; the default profile searches all.`;
}
