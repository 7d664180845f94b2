// A lesson's life:
// 1. Learnt: `sure-lessons.ts` needs no model. A model's answer enters by `apply-answer.ts`, called from `digest/learner.ts`, into `lesson-store.ts`.
// 2. Judged: `trackLessons`, below, decides at each digest whether it is live, retired or forgotten.
// 3. Written: `digest/documents/inbox.ts` makes its note. From then on, every reader goes by the note.
// 4. Curated: `notes/lessons.ts` lists, keeps and rewords it, and `digest/deleted-lessons.ts` brings a deleted one back.
// 5. Given: `context/playbook.ts` ranks it and `context/note-line.ts` words it, for `context/lessons.ts` and for hooks (`delivery/prepare.ts`).

import { mayReplace, ORIGINS, type LessonState } from "../../api/lessons";
import { distinct, groupBy } from "../../platform/grouping";
import { inline } from "../../platform/markdown";
import type { AnalysisCache } from "../analysis/analysis-cache";
import { revised, type OutlinedAnalysis } from "../analysis/outline";
import type { Point, Task } from "../analysis/point";
import type { Catalog } from "../index/catalog";
import { firstParagraphOf } from "../records/citations";
import { isInPersonsWords, isPersonsOwn } from "../status/authorship";
import type { EntryStatus } from "../status/entry-status";
import { stateIn } from "../status/resolve-decisions";
import { SharedNotes } from "../status/shared-notes";
import type { Layout } from "../store/layout";
import { opensContext } from "../store/path-facts";
import { ROOT_INSTRUCTIONS } from "../store/project-places";
import type { LearntLesson, LessonStore, SessionAccount } from "./lesson-store";

/** More than a playbook holds, since the others still come at their files and commands. */
const MOST_LIVE = 100;
/** What its own writer rates lower is seldom worth anyone's attention, unless the person said it. */
const LEAST_IMPORTANCE = 3;

/** A lesson with what has become of it. */
export interface TrackedLesson extends LearntLesson {
  state: LessonState;
  /** See `isPersonsOwn`. */
  isTheirs: boolean;
  /** See `isInPersonsWords`. */
  byPerson?: boolean;
  /** It counts as forgotten only because its note was shared on another branch. */
  isElsewhere?: boolean;
}

interface Origins {
  layout: Layout;
  /** Knows what has become of each note that the archivist proposed. */
  publisher: { stateOf(id: string, path: string | undefined): "new" | "untouched" | "touched" | "deleted" };
  catalog: Catalog;
  entryStatus: EntryStatus;
  cache: AnalysisCache;
}

/** What every agent is told anyway. */
export function instructionsIn({ catalog, entryStatus, layout }: Pick<Origins, "catalog" | "entryStatus" | "layout">): string[] {
  const paths = [...catalog.records.keys()].filter((path) => ROOT_INSTRUCTIONS.includes(path) || opensContext(path, layout.folder));
  return paths.sort().flatMap((path) => entryStatus.visibleIn(path).map(({ text }) => text));
}

/**
 * Of the lessons that were learnt, those whose sources still stand, the most important first. What a person did always wins.
 * This decides what becomes of each. The archivist writes that into the notes, where `stateIn` reads it.
 */
export function trackLessons(learnt: LearntLesson[], { layout, publisher, catalog, entryStatus, cache }: Origins): TrackedLesson[] {
  const [decided, statements] = [entryStatus.current(), entryStatus.statements()];
  const { successors, settlements, pins } = decided;
  const lost = new Set([...settlements.values()].map(({ statement }) => statement));
  // One lesson's claim on another is judged afresh below, since a person may have touched the old one since.
  const isCorrected = (id: string): boolean =>
    settlements.has(id) || (successors.has(id) && !learnt.some((each) => each.id === successors.get(id)));

  const shared = new SharedNotes(layout);
  const lessons = learnt.flatMap((lesson): TrackedLesson[] => {
    const { id, text, sources } = lesson;
    if (statements.hasEndedSource(sources)) return [];
    if (!sources.some(({ path }) => cache.teaches(path) || cache.cached.get(path)?.isExpired)) return [];
    const path = catalog.ownerOf(id);
    const note = publisher.stateOf(id, path);
    // A note that was changed is no longer ours to reword or move, so it is what it is to every reader.
    const settled = path && note === "touched" ? stateIn(decided, { id, path }) : undefined;
    const isTheirs = isPersonsOwn(catalog.records.get(path ?? ""), pins, { isTouched: note === "touched" });
    // Correcting its copy in a digest ends those words too, and that only retires it.
    const isForgotten = note === "deleted" || settled === "forgotten" || !statements.holds({ id, text: isCorrected(id) ? "" : text });
    const isElsewhere = note === "deleted" && shared.wasSharedOnAnotherBranch(id);
    const isMinor = lesson.importance < LEAST_IMPORTANCE && lesson.origin !== "person" && lesson.replaces.length === 0;
    const isRetired =
      settled === "retired" || isCorrected(id) || lost.has(inline(text)) || ((isMinor || lesson.retiredBy !== undefined) && !isTheirs);
    const theirs = note === "touched" ? catalog.find(id)?.entry : undefined;
    const byPerson = lesson.origin === "person" || isInPersonsWords(catalog.records.get(path ?? ""));
    const state = isForgotten ? "forgotten" : isRetired ? "retired" : "live";
    return [{ ...lesson, text: theirs && !isForgotten ? firstParagraphOf(theirs.text) : text, state, isTheirs, byPerson, isElsewhere }];
  });

  lessons.sort(byImportance);
  const byId = new Map(lessons.map((lesson) => [lesson.id, lesson]));
  for (const lesson of lessons.filter(({ state, isElsewhere }) => state !== "forgotten" || isElsewhere))
    for (const old of lesson.replaces.flatMap((id) => byId.get(id) ?? []))
      if (old.state === "live" && mayReplace(lesson, old)) old.state = "retired";
  const live = lessons.filter(({ state }) => state === "live");
  const room = MOST_LIVE - live.filter(({ isTheirs }) => isTheirs).length;
  for (const lesson of live.filter(({ isTheirs }) => !isTheirs).slice(Math.max(room, 0))) lesson.state = "retired";
  return lessons;
}

interface LearntFromRecord {
  lessons: TrackedLesson[];
  accounts: SessionAccount[];
}

/** The live lessons that cite a record, and what models said of it. */
export function learntByRecord(lessons: TrackedLesson[], store: LessonStore): (path: string) => LearntFromRecord {
  const cited = lessons
    .filter(({ state }) => state === "live")
    .flatMap((lesson) => distinct(lesson.sources, ({ path }) => path).map(({ path }) => ({ path, lesson })));
  const [citing, accounts] = [groupBy(cited, ({ path }) => path), groupBy(Object.values(store.saved.accounts), ({ path }) => path)];
  return (path) => ({ lessons: citing.get(path)?.map(({ lesson }) => lesson) ?? [], accounts: accounts.get(path) ?? [] });
}

/** An analysis with the lessons that came from its record, and with a model's account where one has read it. */
export function withLearnt(analysis: OutlinedAnalysis, { lessons, accounts }: LearntFromRecord): OutlinedAnalysis {
  if (lessons.length + accounts.length === 0) return analysis;
  const { path, agent, session } = analysis;
  const points = lessons.flatMap(({ text, sources, time, origin, importance, isTheirs, byPerson }): Point[] => {
    const own = sources.filter((source) => source.path === path);
    return own.length > 0 ? [{ text, sources: own, time, agent, session, byPerson, lesson: { origin, importance, isTheirs } }] : [];
  });
  const isUnread = ({ sources: [{ startLine }] }: Point): boolean =>
    !accounts.some(({ after, upTo }) => startLine > after && startLine <= upTo);
  const told = accounts
    .flatMap(({ tasks }) => tasks)
    .map((task): Task => ({ ...task, title: task.title ?? task.text.split(": ")[0], byModel: true }));
  const actions = [...accounts.flatMap(({ left }) => left), ...analysis.actions.filter(isUnread)];
  return revised(analysis, { findings: [...analysis.findings, ...points], actions }, () => ({
    tasks: [...told, ...analysis.tasks.filter(isUnread)].sort((one, other) => one.sources[0].startLine - other.sources[0].startLine),
  }));
}

function byImportance(one: LearntLesson, other: LearntLesson): number {
  const sureness = ORIGINS.indexOf(one.origin) - ORIGINS.indexOf(other.origin);
  return other.importance - one.importance || sureness || other.time - one.time || (one.id < other.id ? -1 : 1);
}
