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
import { oneForEachBug, type KnownFix } from "../fixes/known-fix";
import type { StoredFix } from "../fixes/stored-fix";
import type { Catalog } from "../index/catalog";
import { instructionsIn, learntByRecord, trackLessons, withLearnt, type TrackedLesson } from "../lessons/current-lessons";
import { LessonStore } from "../lessons/lesson-store";
import { sureLessons } from "../lessons/sure-lessons";
import type { Redactor } from "../redaction/redactor";
import type { EntryStatus } from "../status/entry-status";
import type { StatementStatus } from "../status/statement-status";
import type { Layout } from "../store/layout";
import type { NoteReader } from "../store/read-note";
import type { NoteFile } from "../store/scan";
import type { NoteSource } from "../store/sources";
import type { NoteSync } from "../sync/index-sync";
import { Publisher } from "./documents/publisher";
import { describeFix, FIXED } from "./documents/wording";
import { isMaskingOutdated } from "./masked-by";

export interface HistoryServices {
  layout: Layout;
  settings: Settings;
  sources: NoteSource[];
  catalog: Catalog;
  entryStatus: EntryStatus;
  indexSync: NoteSync;
  reader: NoteReader;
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
  const fresh = { status, until: Date.now() + FRESH_MS, history: deriveHistory(services) };
  recent.set(catalog, fresh);
  return fresh.history;
}

/**
 * Derives all that the records teach, and writes nothing: their analyses, then the fixes, then the lessons that need no model.
 * `found` is from a scan that the caller has just made.
 */
export async function deriveHistory(services: HistoryServices, found?: Map<string, NoteFile>): Promise<History> {
  const { layout, entryStatus } = services;
  await services.indexSync.sync();
  const { cache, fixDays, isInUse, fixHolds } = await openRecords(services, found ?? scanRecords(layout, services.sources));
  const fixStore = await FixStore.open(layout, fixDays, isInUse);
  const everyFix = fixStore.fixes.filter((known) => fixHolds(known.id, known));
  const store = new LessonStore(layout);
  if (isMaskingOutdated(services)) store.mask(services.redact);
  const publisher = once(() => new Publisher(layout));
  const lessons = once(() => {
    const teaching = cache.analyses.filter(({ path }) => cache.teaches(path));
    const sure = sureLessons(teaching, everyFix, instructionsIn(services));
    return trackLessons(store.joinedWith(sure), { ...services, cache, publisher: publisher() });
  });
  const statements = entryStatus.statements();
  const analyses = (): OutlinedAnalysis[] => {
    const learntFrom = learntByRecord(lessons(), store);
    const all = cache.analyses.map((each) => (cache.has(each.path) ? withLearnt(each, learntFrom(each.path)) : each));
    return statements.allHold ? all : all.map((each) => withoutEnded(each, statements));
  };
  return { cache, fixStore, fixes: oneForEachBug(everyFix), everyFix, store, publisher, lessons, analyses };
}

function withoutEnded(analysis: OutlinedAnalysis, statements: StatementStatus): OutlinedAnalysis {
  const kept = <Each extends Point>(points: Each[]): Each[] => points.filter(({ text, sources }) => statements.holds({ text, sources }));
  const insights = byInsight((kind) => kept(analysis[kind]));
  return revised(analysis, insights, () => ({ tasks: kept(analysis.tasks) }));
}

interface Records {
  cache: AnalysisCache;
  fixDays: FixDays;
  /** Whether a mark or a note has this id. */
  isInUse: (id: string) => boolean;
  /** Nobody has marked it wrong, or forgotten its note or its line in a digest. */
  fixHolds: (id: string, fix: Pick<StoredFix, "fix">) => boolean;
}

/** The notes must be current. */
export async function openRecords(
  services: HistoryServices,
  files: Map<string, NoteFile>,
  isWanted?: AnalysisCacheOptions["isWanted"],
): Promise<Records> {
  const { layout, entryStatus, catalog, consent } = services;
  const cache = await AnalysisCache.open({ ...services, files, isWanted });
  const { retractedIds } = entryStatus.current();
  const statements = entryStatus.statements();
  // Describing a fix means reading it, so that is done only if such a description was forgotten.
  const isAnyDescribed = statements.ended.some((statement) => statement.includes(FIXED));
  return {
    cache,
    fixDays: new FixDays(layout, cache, gapsOf(layout, consent.pauses())),
    isInUse: (id) => retractedIds.has(id) || Boolean(catalog.ownerOf(id)),
    fixHolds: (id, fix) => statements.holds({ id, text: isAnyDescribed ? describeFix(fix) : undefined }),
  };
}
