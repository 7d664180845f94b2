import { setTimeout as sleep } from "node:timers/promises";
import type { SearchRequest, SearchResult } from "./core/api";
import { causeOf } from "./core/errors";
import type { Filter } from "./index/collection";
import { marked } from "./marks";
import type { Parts } from "./parts";
import { DEFAULT_NAME, type Profile } from "./pipeline/profile";
import type { Query } from "./pipeline/query";
import { StageTimings } from "./pipeline/stage-timings";
import { Trace } from "./pipeline/trace";
import { adviceFor, toHits, type Findings } from "./search/hits";
import { queryOf } from "./search/query";
import { searchIndex } from "./search/search-index";

/** How long a one-off search spends on entries that have no vector yet. */
const EMBEDDING_BUDGET_MS = 2000;
/** How long a search in a running editor waits for the index, and then reads Markdown. */
const PATIENCE_MS = 1000;

export async function search(request: SearchRequest, parts: Parts, background: boolean, profile?: Profile): Promise<SearchResult> {
  const asked = await queryOf(request, { limit: parts.settings["retrieval.limit"], now: parts.now() });
  const query = { ...asked, filter: isolated(asked.filter, parts) };
  const trace = new Trace();
  const findings = await find(query, parts, { ...request, background, trace, profile });
  const { found, terms, total, mode, reason, searched, corrections, suggestedModel, skipped, built, profileNote } = findings;
  const plain = toHits(found, terms, parts.settings);
  // Without an index, nothing can be looked up about them.
  const hits = mode === "markdown" ? plain : await marked(plain, parts);
  const advice = query.text.trim() === "" && total > 0 ? "Type words to search for." : skipped ? profileNote : adviceFor(hits, findings);
  const isolation = parts.settings.isolateBySession && "memory.isolateBySession hides what other sessions recorded.";
  const explained = advice && [advice, !skipped && profileNote, isolation].filter(Boolean).join(" ");
  return {
    mode,
    ...(reason && { reason }),
    hits,
    searched,
    corrections,
    advice: explained,
    ...(advice && profileNote && { profileNote }),
    suggestedModel,
    ...(request.explain && {
      explain: built ? [...built, ...trace.steps.filter(({ stage }) => stage.endsWith("retrieval"))] : trace.steps,
    }),
  };
}

/** Under `isolateBySession`, a filter's session says which one is the caller's, and no longer shuts out people's notes. */
export function isolated(filter: Filter, { settings, sessions }: Parts): Filter {
  return settings.isolateBySession ? { ...filter, session: undefined, isolatedTo: filter.session ?? sessions.current() ?? "" } : filter;
}

interface FindOptions {
  background: boolean;
  assumeCurrent?: boolean;
  trace?: Trace;
  /** In place of the one in force. */
  profile?: Profile;
}

/** Hybrid, else by keyword, else straight from the Markdown. */
export async function find(query: Query, parts: Parts, options: FindOptions): Promise<Findings> {
  const { background, assumeCurrent, trace = new Trace() } = options;
  const { upkeep, meaning, catalog, standing, profiles } = parts;
  const fromMarkdown = async (reason: string, budgetMs: number): Promise<Findings> => {
    const [{ searchMarkdown }, reader] = await Promise.all([import("./search/search-markdown"), parts.reader()]);
    return searchMarkdown(query, { files: parts.scan().files, reader, decisions: parts.ledger.decisions(), reason, budgetMs });
  };

  try {
    const isCurrent = upkeep.built && (assumeCurrent || (background && query.typing && !upkeep.stale));
    let isBehind = false;
    if (!isCurrent) {
      const isFirst = !upkeep.built && !background && query.text.trim() !== "";
      if (isFirst) meaning.startOn(query.text);
      const synced = upkeep.sync({ trace });
      const patience = background ? [sleep(PATIENCE_MS, true, { ref: false })] : [];
      isBehind = await Promise.race([synced.then(() => false), ...patience]);
      if (!upkeep.built) return await fromMarkdown("The index is still being built.", PATIENCE_MS);
      if (!background) await meaning.complete({ persist: upkeep.mayWrite, budgetMs: EMBEDDING_BUDGET_MS });
      if (isFirst && !query.typing) parts.reranking.startFor(query.text);
      if (isFirst && (await meaning.isStillLoading())) await rehearse(query, parts);
    }
    if (query.text.trim() === "") {
      const total = catalog.collection.table.count - standing.hidden().size;
      return {
        ...meaning.report(),
        found: [],
        terms: [],
        successors: standing.current().successors,
        searched: total,
        total,
        corrections: [],
        byMeaning: false,
      };
    }
    const catchingUp = isBehind || upkeep.progress?.phase === "reading";
    const retriever = await profiles.retriever(options.profile ?? (await profiles.refresh()));
    const findings = await searchIndex(query, options.profile ? { ...retriever, strengthen: undefined } : retriever, trace, parts);
    if (catchingUp) findings.reason = `The index is still catching up with changed files. ${findings.reason ?? ""}`.trim();
    return findings;
  } catch (error) {
    return fromMarkdown(`The index failed (${causeOf(error)}). Rebuilding it may help.`, Infinity);
  }
}

/** A first search spends most of its time compiling code and patterns. One by keyword, whose answer is dropped, does that while the model loads. */
async function rehearse(query: Query, parts: Parts): Promise<void> {
  const { profiles, storage, settings } = parts;
  const byKeyword = { ...(await profiles.retriever(await profiles.named(DEFAULT_NAME))), embed: () => Promise.resolve(undefined) };
  const uncounted = { ...parts, timings: new StageTimings(storage) };
  const { found, terms } = await searchIndex({ ...query, typing: true }, byKeyword, new Trace(), uncounted);
  await marked(toHits(found, terms, settings), parts);
}
