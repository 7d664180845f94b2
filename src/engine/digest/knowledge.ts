import { byInsight, INSIGHT_KINDS, type InsightKind } from "../../api/insights";
import { distinct, groupBy } from "../../platform/grouping";
import { DAY_MS } from "../../platform/local-time";
import type { Analysis } from "../analysis/analyse";
import { leftToFix, type LastRun } from "../analysis/last-runs";
import { latestFirst, outcomeOf, timeOf, type Group, type Point } from "../analysis/point";
import type { KnownFix } from "../fixes/known-fix";
import type { Claim, Closeness } from "../language/claims/claim";
import { findConflicts } from "../language/likeness/conflicts";
import { groupClaims } from "../language/likeness/group-claims";
import { findSettled } from "../language/likeness/settles";
import { findDisputes, type Assertion, type Dispute } from "./disputes";

/** What all the records say when taken together. */
export interface Knowledge extends Record<InsightKind, Group[]> {
  leftFailing: LastRun[];
  conflicts: Dispute[];
  fixes: KnownFix[];
}

export interface Gathered {
  analyses: Analysis[];
  fixes: KnownFix[];
  now: number;
  /** Plain statements from notes. */
  assertions: Assertion[];
  embed: (texts: string[]) => Promise<({ vectors: (Float32Array | undefined)[] } & Closeness) | undefined>;
}

/** Bounds the time that a run can spend on the model. Older points are compared by their words alone. */
const MOST_EMBEDDED = 1500;
/** When this many later sessions have changed files and passed a check, a command that none of them ran again blocks nobody. */
const SESSIONS_TO_MOVE_ON = 3;
const ACTION_LIFE_MS = 14 * DAY_MS;

export async function gatherKnowledge({ analyses, fixes, now, assertions, embed }: Gathered): Promise<Knowledge> {
  const all = (kind: InsightKind): Point[] => (kind === "actions" ? actionsIn(analyses) : analyses.flatMap((analysis) => analysis[kind]));
  const findings = all("findings");
  const texts = [
    ...new Set(
      INSIGHT_KINDS.flatMap(all)
        .sort(latestFirst)
        .map(({ text }) => text),
    ),
  ].slice(0, MOST_EMBEDDED);
  const closeness = texts.length > 1 ? await embed(texts) : undefined;
  const vectors = new Map(texts.map((text, at) => [text, closeness?.vectors[at]]));
  const claims = (points: Point[]): Claim[] => points.map(({ text }) => ({ text, vector: vectors.get(text) }));
  const grouped = (points: Point[]): Group[] => groupClaims(claims(points), closeness).map((members) => members.map((at) => points[at]));

  const stillOpen = (points: Point[]): Group[] => {
    const first = points.reduce((least, { time }) => Math.min(least, time), Infinity);
    const later = analyses.filter(({ end }) => end > first);
    const reports = [...findings, ...later.flatMap(({ ended, tasks }) => [...(ended ? [ended] : []), ...tasks.map(outcomeOf)])];
    const settled = findSettled(claims(points), claims(reports));
    const isOpen = (point: Point, at: number): boolean => !settled.get(at)?.some((by) => reports[by].time > point.time);
    return grouped(points.filter(isOpen)).sort(latestGroupFirst);
  };
  // Lessons that say the same were joined when they were learnt, so two that are left alike may well be opposites.
  const lessons = groupBy(
    findings.filter(({ lesson }) => lesson),
    ({ text }) => text,
  );
  const disputes = findDisputes([...grouped(findings.filter(({ lesson }) => !lesson)), ...lessons.values()], assertions, (points) =>
    findConflicts(claims(points), closeness),
  );
  // Research is often read long after it was written, so its next steps age only as more of it is written.
  const research = analyses.filter(({ ours }) => !ours);
  const [researchPaths, researchEnd] = [
    new Set(research.map(({ path }) => path)),
    research.reduce((last, { end }) => Math.max(last, end), 0),
  ];
  const isFreshIn = (path: string, time: number): boolean => (researchPaths.has(path) ? researchEnd : now) - time < ACTION_LIFE_MS;
  const isFresh = ({ time, sources }: Point): boolean => isFreshIn(sources[0].path, time);
  // An old action counts only through a fresh one that says the same, and an old run not at all.
  const actions = all("actions");
  const wanted = new Set(actions.some(isFresh) ? grouped(actions).flatMap((group) => (group.some(isFresh) ? group : [])) : []);
  const failedFrom = analyses.reduce(
    (least, { path, start, end, failures }) => (failures > 0 && isFreshIn(path, end) ? Math.min(least, start) : least),
    Infinity,
  );
  const byOwnRules: Partial<Record<InsightKind, Group[]>> = {
    findings: disputes.findings.sort(latestGroupFirst),
    actions: stillOpen(actions.filter((point) => wanted.has(point))).filter((group) => group.some(isFresh)),
  };
  return {
    ...byInsight((kind) => byOwnRules[kind] ?? stillOpen(all(kind))),
    leftFailing: leftFailing(
      analyses.filter(({ end }) => end >= failedFrom),
      isFresh,
    ),
    conflicts: disputes.conflicts,
    fixes: fixes.toReversed(),
  };
}

function latestGroupFirst(one: Group, other: Group): number {
  return timeOf(other) - timeOf(one) || latestFirst(one[0], other[0]);
}

/** Of a session's to-do lists, only the last counts. */
function actionsIn(analyses: Analysis[]): Point[] {
  const lastLists = new Map(analyses.filter(({ hasList }) => hasList).map(({ session, path }) => [session, path]));
  return analyses.flatMap(({ actions, session, path }) => actions.filter(({ isListed }) => !isListed || lastLists.get(session) === path));
}

function leftFailing(analyses: Analysis[], isFresh: (point: Point) => boolean): LastRun[] {
  const isGreen = ({ files, lastRuns }: Analysis): boolean => files.length > 0 && lastRuns.some(({ passed, isCheck }) => passed && isCheck);
  let [greens, movedOnAt] = [0, -Infinity];
  for (const analysis of analyses.toSorted((one, other) => other.start - one.start)) {
    if (!isGreen(analysis) || ++greens < SESSIONS_TO_MOVE_ON) continue;
    movedOnAt = analysis.start;
    break;
  }
  const runs = analyses.filter(({ end }) => end >= movedOnAt).flatMap(({ lastRuns }) => lastRuns);
  const open = leftToFix(runs).filter((run) => isFresh(run) && run.time >= movedOnAt);
  return distinct(open.sort(latestFirst), ({ session, text, key }) => `${session} ${text || key}`);
}
