import { describeReach } from "../../api/profiles";
import type { ModeReport } from "../../api/search";
import { closenessOf } from "../../platform/vectors";
import type { Catalog } from "../index/catalog";
import type { Embeddings } from "../index/embeddings";
import { hasFilters, passes, type Filter } from "../index/filters";
import type { Retriever } from "../profiles/retriever";
import { Pipeline } from "../ranking/pipeline";
import type { Query, SearchedTerm } from "../ranking/query";
import type { Reranking } from "../ranking/reranking";
import { coverage, matchesIn } from "../ranking/snippet";
import type { StageTimings } from "../ranking/stage-timings";
import { withEchoesLast } from "../ranking/strategies/post-retrieval/echoes";
import type { Trace } from "../ranking/trace";
import type { EntryStatus } from "../status/entry-status";
import type { RankedItem, SearchOutcome } from "./hits";

export interface IndexSearchOptions {
  catalog: Catalog;
  entryStatus: EntryStatus;
  embeddings: Embeddings;
  reranking: Reranking;
  timings: StageTimings;
}

/** Near its threshold a cosine tells little. What the reranker finds related is this close at least, and if it finds nothing, all is further off. */
const CLOSENESS = { related: 0.2, doubt: 0.15 };

export async function searchIndex(asked: Query, retriever: Retriever, options: IndexSearchOptions, trace?: Trace): Promise<SearchOutcome> {
  const { catalog, entryStatus, embeddings, reranking, timings } = options;
  const { successors } = entryStatus.current();
  const { collection } = catalog;
  const { profile, structure, chat, caveat, built } = retriever;
  // Someone who is typing waits for neither.
  const slow = asked.typing ? {} : { chat, reranker: reranking };
  const pipeline = new Pipeline({ profile, structure, trace, timings, ...slow });
  const { query, candidates, retrieved, used } = await pipeline.search(asked, retriever.embed);

  const found = new Map<string, RankedItem>();
  const verdicts = new Set(candidates.map(({ related }) => related));
  const doubt = verdicts.has(false) && !verdicts.has(true) ? CLOSENESS.doubt : 0;
  for (const { slot, score, related, isBackground, linked } of candidates) {
    if (found.size >= query.limit) break;
    const cosine = retrieved.cosineOf(slot);
    const byCosine = query.embedding?.understood && cosine !== 0 ? closenessOf(cosine, query.embedding.relatedCosine) - doubt : undefined;
    const closeness = related ? Math.max(byCosine ?? 0, CLOSENESS.related) : byCosine;
    for (const item of retriever.shown(slot, query)) {
      const inPeriod = query.period?.alone && passes(item.entry, query.period);
      if (!found.has(item.entry.id))
        found.set(item.entry.id, { item, score, closeness, hasVector: cosine > 0, inPeriod, isBackground, linked });
    }
  }
  retriever.strengthen?.(used, query.now);

  const total = retriever.count();
  const searched = hasFilters(query.filter) ? retriever.count(query.filter) : total;
  // A profile that asks for no vector lacks nothing.
  const { mode, reason }: ModeReport =
    profile.searchesByMeaning && !query.skipped ? modeOf(query, embeddings.report(), total) : { mode: "keyword" };
  return {
    mode,
    reason: [caveat, reason].filter(Boolean).join(" ") || undefined,
    skipped: query.skipped !== undefined,
    built,
    profileNote: query.skipped
      ? `The ${profile.name} profile did not ask memory, because ${query.skipped}.`
      : blindSpotOf(retriever, total, collection.visibleCount),
    found: withSuccessorsFirst(withEchoesLast([...found.values()]), query.filter, retrieved.terms, entryStatus).slice(0, query.limit),
    terms: retrieved.terms,
    successors,
    total,
    searched,
    corrections: retrieved.corrections,
    period: query.period,
    byMeaning: query.embedding !== undefined,
    suggestedModel: query.embedding?.understood || embeddings.understands(query.text) ? undefined : "multilingual",
  };
}

/** What replaces a note leads it, even when only the old wording matches. */
function withSuccessorsFirst(found: RankedItem[], filter: Filter, terms: SearchedTerm[], entryStatus: EntryStatus): RankedItem[] {
  const covered = (text: string): number => coverage(matchesIn(text, terms));
  const successors = entryStatus.successorsOf(
    found.map(({ item }) => item.entry),
    { accepts: (entry) => passes(entry, filter), wantedFor: (claim, { text }) => covered(claim) >= covered(text) / 2 },
  );
  const [ordered, seen] = [[] as RankedItem[], new Set<string>()];
  const add = (each: RankedItem): void => {
    const { id } = each.item.entry;
    if (seen.has(id)) return;
    seen.add(id);
    const entry = successors.get(id);
    if (entry) add({ ...each, matched: each.matched ?? each.item, item: { entry } });
    ordered.push(each);
  };
  found.forEach(add);
  return ordered;
}

function modeOf({ embedding }: Query, report: ModeReport, total: number): ModeReport {
  return report.mode === "hybrid" && !embedding && total > 0 ? { mode: "keyword", reason: "The model is still loading." } : report;
}

function blindSpotOf({ profile, built }: Retriever, entries: number, total: number): string | undefined {
  const { blindSpot } = profile.structureType;
  if (blindSpot) return `The ${profile.name} profile ${blindSpot}; the default profile searches the text.`;
  if (!built || entries >= total) return undefined;
  return `The ${profile.name} profile holds only ${describeReach({ entries }, total)}; the default profile searches all.`;
}
