import type { Source } from "../../api/archive";
import type { Browsing, LatestRequest, NewestEntry } from "../../api/curation";
import type { Entry } from "../../api/entry";
import { SUMMARY_HEADING } from "../../api/insights";
import { distinct } from "../../platform/grouping";
import type { ArchivistServices } from "../digest/archivist";
import { recentHistory } from "../digest/history";
import type { Catalog } from "../index/catalog";
import { filterSeenBy } from "../index/filters";
import { citationsOf, linesOverlap, originalAmong, overlapsAny } from "../records/citations";
import type { EntryStatus } from "../status/entry-status";
import { SharedNotes } from "../status/shared-notes";
import { passesIsolation, sessionSeenBy } from "../store/isolation";
import type { Layout } from "../store/layout";
import { activityOf } from "./activity";
import { requestsOf, stepsOf } from "./requests";
import { listSessions } from "./sessions";

const DEFAULT_LIMIT = 50;

export function createBrowsing(services: ArchivistServices, catchUp: () => Promise<void>): Browsing {
  return {
    async sources(id) {
      await catchUp();
      services.entryStatus.current();
      return services.entryStatus.marked(sourcesOf(id, services));
    },
    async sessions({ limit = DEFAULT_LIMIT, ...filters } = {}) {
      const sessions = await listSessions(filters, services);
      return { sessions: sessions.slice(0, limit), total: sessions.length };
    },
    requests: (sessions) => requestsOf(sessions, services),
    steps: (request) => stepsOf(request, services),
    async newest(request) {
      await catchUp();
      return latestEntries(request, services);
    },
    async fixes({ limit = DEFAULT_LIMIT, id } = {}) {
      const { fixes, everyFix } = await recentHistory(services);
      const only = sessionSeenBy(undefined, services);
      const listed = (id ? everyFix.filter((known) => known.id === id) : fixes).filter((known) => passesIsolation(only, known)).reverse();
      return { fixes: listed.slice(0, limit).map(({ fix }) => fix), total: listed.length };
    },
    activity: (request = {}) => activityOf(request, services),
    async agents() {
      await catchUp();
      const { table } = services.catalog.collection;
      const samples = new Map<number, number>();
      for (const path of services.catalog.records.keys())
        for (const slot of table.slotsOf(path)) samples.set(table.columns.agent[slot], slot);
      return [...samples.values()].flatMap((slot) => table.item(slot).entry.agent ?? []).sort();
    },
  };
}

/** A link with no lines cites a whole file. */
const MOST_SOURCES = 20;

/** An insight cites records directly, so its digest is the statement that cites the same lines. */
function sourcesOf(id: string, services: { layout: Layout; catalog: Catalog; entryStatus: EntryStatus }): Entry[] {
  const { entry } = services.catalog.require(id);
  const cited = new SharedNotes(services.layout).linesBelow(entry);
  const below = cited
    .flatMap((source) => services.entryStatus.visibleIn(source.path).filter((each) => linesOverlap(each, source)))
    .filter(({ path }) => path !== entry.path);
  const digested = entry.layer === "insights" ? digestsOf(below, cited, services.catalog) : [];
  const covered = digested.flatMap(citationsOf);
  const all = [...digested, ...below.filter((each) => !overlapsAny(each, covered))];
  return distinct(all, ({ id }) => id).slice(0, MOST_SOURCES);
}

/** For each session, the statements of its digest that share most of these sources. */
function digestsOf(records: Entry[], cited: Source[], catalog: Catalog): Entry[] {
  const { collection } = catalog;
  const sessions = new Set(records.flatMap(({ layer, session }) => (layer === "raw" && session) || []));
  return [...sessions].flatMap((session) => {
    const slots = [...(collection.allowed({ layers: ["digest"], session }) ?? [])].flatMap((allowed, slot) => (allowed ? slot : []));
    const scored = slots.map((slot) => {
      const { entry } = collection.table.item(slot);
      const own = citationsOf(entry);
      const shared = own.filter((source) => overlapsAny(source, cited)).length;
      return { entry, score: shared === 0 ? 0 : shared ** 2 / own.length - (entry.title.endsWith(SUMMARY_HEADING) ? 0.1 : 0) };
    });
    const best = Math.max(0, ...scored.map(({ score }) => score));
    return scored.filter(({ score }) => score > 0 && score === best).map(({ entry }) => entry);
  });
}

/** What a search's filters let through when it has no words. Insights share a few files, so they all count. */
async function latestEntries({ limit, ...filters }: LatestRequest, services: ArchivistServices): Promise<NewestEntry[]> {
  const { catalog, entryStatus } = services;
  const filter = filterSeenBy(filters, services);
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
