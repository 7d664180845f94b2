import { existsSync, rmSync } from "node:fs";
import type { Source } from "../../api/archive";
import { RECORD_REMOVED } from "../../api/citations";
import { inline } from "../../platform/markdown";
import { writeWhole } from "../../platform/whole-file";
import { POINT_LISTS } from "../analysis/analyse";
import { wholeOf } from "../analysis/outline";
import { recordedTextsOf, type Point } from "../analysis/point";
import { readState, recordsOf, sessionKeys, stateFile } from "../capture/session-state";
import type { Sessions } from "../capture/sessions";
import { blockHash, splitIntoBlocks } from "../digest/documents/merge";
import { Publisher } from "../digest/documents/publisher";
import { deriveHistory, type HistoryServices } from "../digest/history";
import { LessonStore, recordedWordsOf } from "../lessons/lesson-store";
import { citationsIn, overlapsAny } from "../records/citations";
import type { Layout } from "../store/layout";
import { fileLinesOf } from "../store/memory-files";
import { documentOf, isRetired } from "../store/path-facts";
import type { LineSet } from "./line-set";
import { generatedPaths, holdsText, type Selection, type SelectServices } from "./select";

/** Each as its path and hash. */
export function statementsCiting(erased: LineSet, services: SelectServices): Set<string> {
  const { layout } = services;
  const citing = (path: string): string[] =>
    splitIntoBlocks(fileLinesOf(layout, path).join("\n")).blocks.filter((block) =>
      citationsIn(path, block).some((source) => erased.touches(source)),
    );
  return new Set(generatedPaths(services).flatMap((path) => citing(path).map((block) => `${path} ${blockHash(block)}`)));
}

/** The archivist leaves a person's edits of its statements alone. An erasure does not. */
export function eraseEditedStatements(derived: Set<string>, selection: Selection, services: SelectServices): void {
  const { layout, catalog } = services;
  const holds = holdsText(selection);
  for (const path of generatedPaths(services)) {
    const text = fileLinesOf(layout, path).join("\n");
    const { fields, blocks } = splitIntoBlocks(text);
    const erased = [
      ...fields.filter((field) => holds(field.replace(/^\w+:/, ""))),
      ...blocks.filter((block) => holds(block) || derived.has(`${path} ${blockHash(block)}`)),
    ];
    if (erased.length === 0) continue;
    if (catalog.records.get(path)?.lastingId) rmSync(layout.fileOf(path));
    else writeWhole(layout.fileOf(path), erased.reduce(withoutLines, text));
  }
}

/** Only whole lines count, and the last need not end in a line break. */
function withoutLines(text: string, lines: string): string {
  return `\n${text}\n`.replace(`\n${lines}\n`, "\n").slice(1, -1);
}

/** The notes of lessons that a person has touched. They may have lost their links, and still quote their source. */
export async function lessonNotesFrom(sources: Source[], services: HistoryServices): Promise<string[]> {
  if (sources.length === 0) return [];
  const { layout, catalog } = services;
  const publisher = new Publisher(layout);
  const stored = new LessonStore(layout).saved.lessons;
  const touched = [...catalog.records.values()].flatMap(({ lastingId: id, lesson, byAgent, path }) => {
    const mayBeLesson = id && (lesson !== undefined || id in stored || (documentOf(path) === "inbox" && !byAgent && !isRetired(path)));
    return mayBeLesson && publisher.stateOf(id, path) === "touched" ? { id, path } : [];
  });
  // A lesson that no model wrote, or that was stated again after one retired it, has its sources in the records alone.
  const needsRecords = touched.some(({ id }) => !(id in stored) || stored[id].retiredBy);
  const lessons = [...Object.values(stored), ...(needsRecords ? (await deriveHistory(services)).lessons() : [])];
  const isErased = (source: Source): boolean => overlapsAny(source, sources);
  const erased = new Set(lessons.filter((lesson) => lesson.sources.some(isErased)).map(({ id }) => id));
  return touched.filter(({ id }) => erased.has(id)).map(({ path }) => path);
}

/** A lesson goes with any of its sources, and with its own note. Only under the archivist's lock. */
export function eraseLessons(erased: LineSet, selection: Selection, layout: Layout): void {
  const [store, holds] = [new LessonStore(layout), holdsText(selection)];
  store.keepOnly((point) => !point.sources.some((source) => erased.touches(source)) && !holds(recordedWordsOf(point)));
  if (selection.entry) delete store.saved.lessons[selection.entry.id];
  store.save();
}

/** A session's bookkeeping holds its front matter. Only under the capture lock. */
export function eraseSessions(selection: Selection, { layout, sessions }: { layout: Layout; sessions: Sessions }): void {
  const holds = holdsText(selection);
  for (const key of sessionKeys(layout)) {
    const { header = {} } = readState(layout, key) ?? {};
    if (recordsOf(layout, key).length === 0 || holds(Object.values(header).join("\n"))) rmSync(stateFile(layout, key));
  }
  sessions.save(sessions.listed().filter(({ key }) => existsSync(stateFile(layout, key))));
}

/** What is kept of records that retention has removed. */
export async function eraseExpiredPoints(selection: Selection, services: HistoryServices): Promise<void> {
  const { entry, since = Infinity } = selection;
  const holds = holdsText(selection);
  const isKept = (point: Point): boolean =>
    !recordedTextsOf(point).some(holds) &&
    !(entry?.text.includes(RECORD_REMOVED) && point.text !== "" && entry.text.includes(inline(point.text)));
  const kept = (point: Point | undefined): Point | undefined => (point && isKept(point) ? point : undefined);
  const { cache, fixStore } = await deriveHistory(services);
  for (const [path, { isExpired, analysis }] of cache.cached) {
    if (!isExpired) continue;
    const lists = Object.fromEntries(POINT_LISTS.map((list) => [list, analysis[list].filter(isKept)]));
    const summary = { wanted: kept(analysis.wanted), done: kept(analysis.done), ended: kept(analysis.ended) };
    if (analysis.end >= since) cache.discard(path);
    else cache.replace({ ...wholeOf(analysis), ...lists, ...summary });
  }
  cache.save();
  fixStore.save();
}
