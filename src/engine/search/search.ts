import { assertCount, formatBytes, LIMITS } from "../../api/limits";
import { isOfSearch } from "../../api/profiles";
import type { SearchRequest, SearchResult, Trial, TrialRequest } from "../../api/search";
import { describeMiss } from "../../api/search-text";
import type { Settings } from "../../api/settings";
import { causeOf, MemoryError } from "../../platform/errors";
import { isoTimeIn } from "../../platform/local-time";
import { within } from "../../platform/waiting";
import type { Sessions } from "../capture/sessions";
import { withRemedy } from "../index/embeddings";
import { filterOf, hasFilters, isolated, type Filter } from "../index/filters";
import type { Storage } from "../index/storage";
import type { Profiles } from "../profiles/profiles";
import { modeUnder, type Profile } from "../ranking/profile";
import type { Query } from "../ranking/query";
import { Trace } from "../ranking/trace";
import type { Redactor } from "../redaction/redactor";
import type { MarkdownNotes } from "../status/markdown-notes";
import { STILL_BUILDING, type IndexSync } from "../sync/index-sync";
import { parseTime } from "../text/parse-time";
import { missOf, nextStepAfter, previewed, toHits, type SearchOutcome } from "./hits";
import { orMissedNotes } from "./missed-notes";
import { withSessions, type RecapServices } from "./period-sessions";
import { withPersonalHits } from "./personal-hits";
import { searchIndex, type IndexSearchOptions } from "./search-index";
import { searchMarkdown } from "./search-markdown";

export interface SearchServices extends IndexSearchOptions, RecapServices {
  settings: Settings;
  indexSync: IndexSync;
  storage: Storage;
  profiles: Profiles;
  sessions: Sessions;
  now: () => Date;
  background: boolean;
  projectOnly: boolean;
  redactPersonal: Redactor;
  markdownNotes: () => MarkdownNotes;
}

/** How long a one-off search spends on entries that have no vector yet. */
const EMBEDDING_BUDGET_MS = 2000;
/** How long a search in a running editor waits for the index, and then reads Markdown. */
const WAIT_MS = 1000;

/** A rule on the order of entries is a strategy, in `ranking/`. Here is only what must hold in every profile, or joins hits from elsewhere. */
export async function search(request: SearchRequest, services: SearchServices, profile?: Profile): Promise<SearchResult> {
  const asked = queryOf(request, { limit: services.settings["retrieval.limit"], now: services.now() });
  const query = { ...asked, filter: isolated(asked.filter, request.callerSession, services) };
  const trace = request.explain ? new Trace() : undefined;
  const findings = await find(query, services, { ...request, trace, profile });
  const { found, terms, total, mode, reason, searched, corrections, suggestedModel, skipped, built, profileNote } = findings;
  const plain = toHits(found, terms, services.settings);
  // Without an index, they have come with all the marks that can be told.
  const marked =
    mode === "markdown" ? plain : (await services.entryStatus.marked(plain)).map((hit, rank) => previewed(hit, rank, services.settings));
  const hits = profile || skipped || services.projectOnly ? marked : await withPersonalHits(marked, query, findings, services);
  const miss = missOf(hits, findings, query.filter);
  const result: SearchResult = {
    mode,
    ...(reason && { reason }),
    hits,
    searched,
    corrections,
    ...(miss && { miss }),
    ...(miss && hasFilters(asked.filter) && { narrowed: true }),
    ...(miss && services.settings.isolateBySession && { isolated: true }),
    ...(skipped && { skipped }),
    ...(findings.overview && { overview: findings.overview }),
    ...(miss && profileNote && { profileNote }),
    suggestedModel,
    ...(trace && {
      explain: built ? [...built, ...trace.steps.filter(isOfSearch)] : trace.steps,
    }),
  };
  if (query.text.trim() === "" && total > 0) return { ...result, advice: "Type words to search for." };
  return { ...result, advice: miss && describeMiss([result], nextStepAfter(miss, hits, findings)) };
}

interface FindOptions {
  assumeCurrent?: boolean;
  trace?: Trace;
  /** In place of the one in force. */
  profile?: Profile;
}

/** Hybrid, else by keyword, else straight from the Markdown. */
export async function find(query: Query, services: SearchServices, options: FindOptions): Promise<SearchOutcome> {
  const { assumeCurrent, trace } = options;
  const { indexSync, embeddings, entryStatus, profiles, background } = services;
  const fromMarkdown = (reason: string, budgetMs: number): SearchOutcome =>
    searchMarkdown(query, services.markdownNotes(), { reason, budgetMs });

  try {
    const isCurrent = indexSync.built && (assumeCurrent || (background && query.typing && !indexSync.stale));
    let isBehind = false;
    if (!isCurrent) {
      const isFirst = !indexSync.built && !background && query.text.trim() !== "";
      if (isFirst) embeddings.startOn(query.text);
      const synced = indexSync.sync({ trace }).then(() => true);
      isBehind = !(await (background ? within(WAIT_MS, synced) : synced));
      if (!indexSync.built) return fromMarkdown(STILL_BUILDING, WAIT_MS);
      if (!background) await indexSync.keepIndexOfDocs();
      if (!background) await embeddings.complete({ persist: services.storage.mayWrite, budgetMs: EMBEDDING_BUDGET_MS });
      if (!query.typing) services.reranking.startFor(query.text);
    }
    if (query.text.trim() === "") {
      const total = entryStatus.visibleCount();
      return {
        ...modeUnder(profiles.active, embeddings.report()),
        found: [],
        terms: [],
        successors: entryStatus.current().successors,
        searched: total,
        total,
        corrections: [],
        byMeaning: false,
      };
    }
    const catchingUp = isBehind || indexSync.progress?.phase === "reading";
    const retriever = await profiles.retriever(options.profile ?? profiles.refresh());
    const own = await searchIndex(query, options.profile ? { ...retriever, strengthen: undefined } : retriever, services, trace);
    // A trial shows what the profile finds by itself.
    const entries = options.profile || !own.built ? own : await orMissedNotes(own, query, services);
    const filtered = (filter: Filter): Promise<SearchOutcome> => searchIndex({ ...query, filter }, retriever, services);
    const findings = options.profile ? entries : await withSessions(entries, query, services, filtered);
    if (catchingUp) findings.reason = `The index is still catching up with changed files. ${findings.reason ?? ""}`.trim();
    const unread = indexSync.unreadCommits;
    if (unread) {
      const [done, total] = [unread.done, unread.total].map((number) => number.toLocaleString("en"));
      findings.reason = withRemedy(
        `Only the newest ${done} of ${total} commits are read so far. ${findings.reason ?? ""}`.trim(),
        background,
      );
    }
    return findings;
  } catch (error) {
    return fromMarkdown(`The index failed (${causeOf(error)}). Rebuilding it may help.`, Infinity);
  }
}

const WORK_MS = 1500;

export async function tryProfile({ profile: name, ...request }: TrialRequest, services: SearchServices): Promise<Trial> {
  const { profiles, embeddings, indexSync, background } = services;
  profiles.refresh();
  const profile = profiles.named(name);
  await indexSync.catchUp();
  if (!background) await embeddings.complete({ persist: services.storage.mayWrite, budgetMs: WORK_MS });
  if (indexSync.built) await profiles.advance(profile, WORK_MS);
  const holdings = profiles.holdings(profile);
  const about = { profile: profile.name, structure: profile.structure, holdings };
  if (holdings && (holdings.pending > 0 || !indexSync.built)) return { ...about, waiting: embeddings.report().reason };
  return { ...about, result: await search({ ...request, explain: true, assumeCurrent: true }, services, profile) };
}

export function queryOf(request: SearchRequest, defaults: { limit: number; now: Date }): Query {
  const { query, limit = defaults.limit, typing = false } = request;
  if (typeof query !== "string") throw new MemoryError("usage", "The query must be text.");
  if (Buffer.byteLength(query) > LIMITS.queryBytes)
    throw new MemoryError("limit", `The query is over the limit of ${formatBytes(LIMITS.queryBytes)}.`);
  assertCount("limit", limit);
  const now = request.now === undefined ? defaults.now : parseNow(request.now);
  return { text: query, limit: Math.min(limit, LIMITS.entries), typing, now, filter: filterOf(request, now) };
}

export function parseNow(text: string): Date {
  return isoTimeIn(text) ?? new Date(parseTime(String(text), new Date()).since);
}
