import { byInsight } from "../../api/insights";
import type { Settings } from "../../api/settings";
import { once } from "../../platform/once";
import { AnalysisCache, type AnalysisCacheOptions } from "../analysis/analysis-cache";
import { revised, type OutlinedAnalysis } from "../analysis/outline";
import type { Point } from "../analysis/point";
import { scanRecords } from "../analysis/record-files";
import type { Consent } from "../capture/consent";
import { gapsOf } from "../capture/gaps";
import { FixDays } from "../fixes/fix-days";
import { FixStore } from "../fixes/fix-store";
import type { KnownFix } from "../fixes/known-fix";
import type { Catalog } from "../index/catalog";
import type { TrackedLesson } from "../lessons/apply-answer";
import { LessonStore } from "../lessons/lesson-store";
import { linesOverlap } from "../records/citations";
import type { Redactor } from "../redaction/redactor";
import type { EntryStatus } from "../status/entry-status";
import type { Layout } from "../store/layout";
import type { NoteReader } from "../store/read-note";
import type { NoteFile } from "../store/scan";
import type { NoteSource } from "../store/sources";
import type { NoteSync } from "../sync/index-sync";
import { learntByRecord, trackLessons, withLearnt } from "./current-lessons";
import { Publisher } from "./documents/publisher";
import { describeFix, FIXED } from "./documents/wording";
import { pathsInGeneratedFolders } from "./generated-files";
import { isMaskingOutdated } from "./masked-by";

export interface HistoryServices {
  layout: Layout;
  settings: Settings;
  sources: NoteSource[];
  catalog: Catalog;
  entryStatus: EntryStatus;
  indexSync: NoteSync;
  reader: () => Promise<NoteReader>;
  redact: Redactor;
  consent: Consent;
}

export interface History {
  cache: AnalysisCache;
  fixStore: FixStore;
  store: LessonStore;
  publisher: () => Publisher;
  lessons: () => TrackedLesson[];
  /** What every list shows and every count counts: no routine fixes, and one for a bug that came back. Oldest first. */
  fixes: KnownFix[];
  /** What a look-up can find: all but those that someone marked wrong. */
  everyFix: KnownFix[];
  /** The analyses without the statements that someone has forgotten or superseded. */
  analyses: () => OutlinedAnalysis[];
}

const recent = new WeakMap<Catalog, { status: unknown; until: number; history: Promise<History> }>();
/** Logs of tool calls are not indexed, so only time tells that they may have changed. */
const FRESH_MS = 10_000;

/** For views, which ask several things at once and again at each scroll. It is shared, so it must not be changed. */
export async function recentHistory(services: HistoryServices): Promise<History> {
  const { catalog, entryStatus, indexSync } = services;
  await indexSync.sync();
  const [known, status] = [recent.get(catalog), entryStatus.current()];
  if (known?.status === status && Date.now() < known.until) return known.history;
  const fresh = { status, until: Date.now() + FRESH_MS, history: readHistory(services) };
  recent.set(catalog, fresh);
  return fresh.history;
}

/** Reads what the records say now, and writes nothing. `found` is from a scan that the caller has just made. */
export async function readHistory(services: HistoryServices, found?: Map<string, NoteFile>): Promise<History> {
  const { layout, entryStatus } = services;
  await services.indexSync.sync();
  const files = found ?? scanRecords(layout, services.sources);
  const { cache, fixDays, isInUse, holds } = await openRecords(services, files);
  const fixStore = await FixStore.open(layout, fixDays, isInUse);
  const withdrawn = entryStatus.withdrawnLines();
  const kept = <Each extends Point>(points: Each[]): Each[] =>
    points.filter(
      ({ text, sources }) => holds({ text, sources }) && !sources.some((source) => withdrawn.some((lines) => linesOverlap(lines, source))),
    );
  // Describing a fix means reading it, so that is done only if such a description was forgotten.
  const described = entryStatus.withdrawnStatements().some((statement) => statement.startsWith(FIXED));
  const everyFix = fixStore.fixes.filter((known) => holds({ id: known.id, text: described ? describeFix(known) : undefined, sources: [] }));
  const bugs = new Map<string, KnownFix>();
  for (const known of everyFix.filter(({ isLasting }) => isLasting)) {
    const first = bugs.get(known.bug);
    if (first) first.recurs = true;
    else bugs.set(known.bug, known);
  }
  const store = new LessonStore(layout);
  if (isMaskingOutdated(services)) store.mask(services.redact);
  const publisher = once(() => new Publisher(layout, pathsInGeneratedFolders(layout)));
  const lessons = once(() => trackLessons({ ...services, cache, store, publisher: publisher(), fixes: everyFix }));
  return {
    cache,
    fixStore,
    fixes: [...bugs.values()],
    everyFix,
    store,
    publisher,
    lessons,
    analyses() {
      const learntFrom = learntByRecord(lessons(), store);
      const isAnyWithdrawn = withdrawn.length + entryStatus.withdrawnStatements().length + entryStatus.current().successors.size > 0;
      return cache.analyses.map((each) => {
        const learnt = cache.has(each.path) ? withLearnt(each, learntFrom(each.path)) : each;
        if (!isAnyWithdrawn) return learnt;
        return revised(
          learnt,
          byInsight((kind) => kept(learnt[kind])),
          () => ({ tasks: kept(learnt.tasks) }),
        );
      });
    },
  };
}

interface Records {
  cache: AnalysisCache;
  fixDays: FixDays;
  /** Whether a mark or a note has this id. */
  isInUse: (id: string) => boolean;
  holds: ReturnType<EntryStatus["statementTest"]>;
}

/** The notes must be current. */
export async function openRecords(
  services: HistoryServices,
  files: Map<string, NoteFile>,
  isWanted?: AnalysisCacheOptions["isWanted"],
): Promise<Records> {
  const { layout, entryStatus, catalog, consent } = services;
  const cache = await AnalysisCache.open({ ...services, files, isWanted, reader: await services.reader() });
  const marked = new Set(entryStatus.retractedIds());
  return {
    cache,
    fixDays: new FixDays(layout, cache, gapsOf(layout, consent.pauses())),
    isInUse: (id) => marked.has(id) || Boolean(catalog.ownerOf(id)),
    holds: entryStatus.statementTest(),
  };
}
