import type { Source } from "../core/recall-api";
import type { Analysis, LastRun } from "./analyse";
import type { Claim, Closeness } from "./claims/claim";
import { findConflicts } from "./claims/conflicts";
import { groupClaims } from "./claims/group-claims";
import { findSettled } from "./claims/settles";
import type { FiledFix } from "./fix-book";
import { distinct, groupBy, latestFirst, type Point } from "./point";

/** Points that say the same thing. The first is the one to show. */
export type Group = Point[];

export interface Conflict {
  reason: "number" | "name" | "negation";
  /** Older first. */
  sides: [Point, Point];
}

/** What all the records say when taken together. */
export interface Knowledge {
  findings: Group[];
  openQuestions: Group[];
  actions: Group[];
  leftFailing: LastRun[];
  conflicts: Conflict[];
  fixes: FiledFix[];
}

export interface Evidence {
  analyses: Analysis[];
  fixes: FiledFix[];
  /** Plain statements from people's notes. */
  assertions: Point[];
  embed: (texts: string[]) => Promise<({ vectors: (Float32Array | undefined)[] } & Closeness) | undefined>;
}

/** Bounds the time that a run can spend on the model. Older points are compared by their words alone. */
const MOST_EMBEDDED = 1500;

export async function gatherKnowledge({ analyses, fixes, assertions, embed }: Evidence): Promise<Knowledge> {
  const all = (kind: "findings" | "uncertainties" | "actions"): Point[] => analyses.flatMap((analysis) => analysis[kind]);
  const [findings, uncertainties, actions] = [all("findings"), all("uncertainties"), all("actions")];
  const texts = [...new Set([...findings, ...uncertainties, ...actions].sort(latestFirst).map(({ text }) => text))].slice(0, MOST_EMBEDDED);
  const closeness = texts.length > 1 ? await embed(texts) : undefined;
  const vectors = new Map(texts.map((text, at) => [text, closeness?.vectors[at]]));
  const claims = (points: Point[]): Claim[] => points.map(({ text }) => ({ text, vector: vectors.get(text) }));
  const grouped = (points: Point[]): Group[] => groupClaims(claims(points), closeness).map((members) => members.map((at) => points[at]));

  const reports = [...findings, ...analyses.flatMap(({ ended }) => ended ?? [])];
  const stillOpen = (points: Point[]): Group[] => {
    const settled = findSettled(claims(points), claims(reports));
    const isOpen = (point: Point, at: number): boolean => !settled.get(at)?.some((by) => reports[by].time > point.time);
    return grouped(points.filter(isOpen)).sort(latestGroupFirst);
  };
  const findingGroups = grouped(findings).sort(latestGroupFirst);
  return {
    findings: findingGroups,
    openQuestions: stillOpen(uncertainties),
    actions: stillOpen(actions),
    leftFailing: leftFailing(analyses),
    conflicts: conflictsAmong([...findingGroups, ...assertions.map((point) => [point])], claims, closeness),
    fixes: fixes.toReversed(),
  };
}

export function timeOf(group: Group): number {
  return group.reduce((latest, { time }) => Math.max(latest, time), 0);
}

export function agentsOf(group: Group): string[] {
  return [...new Set(group.map(({ agent }) => agent))];
}

function latestGroupFirst(one: Group, other: Group): number {
  return timeOf(other) - timeOf(one) || latestFirst(one[0], other[0]);
}

function leftFailing(analyses: Analysis[]): LastRun[] {
  const byCommand = groupBy(analyses.flatMap(({ lastRuns }) => lastRuns), ({ key }) => key);
  const latest = Array.from(byCommand.values(), (runs) => runs.reduce((last, run) => (run.time >= last.time ? run : last)));
  return latest.filter(({ worthAnAction }) => worthAnAction).sort(latestFirst);
}

/** One conflict for each pair of groups, however many of their members disagree. */
function conflictsAmong(groups: Group[], claims: (points: Point[]) => Claim[], closeness?: Closeness): Conflict[] {
  const members = groups.flatMap((group, groupAt) => distinct(group, ({ text }) => text).map((point) => ({ point, groupAt })));
  const place = ({ path, startLine }: Source): string => `${path}:${startLine}`;
  const pairs = findConflicts(claims(members.map(({ point }) => point)), closeness)
    .map(({ one, other, reason }) => ({ reason, pair: [members[one], members[other]] }))
    .filter(({ pair: [one, other] }) => one.groupAt !== other.groupAt && place(one.point.sources[0]) !== place(other.point.sources[0]));
  // A claim that is repeated in several places is still one side of one conflict.
  const sideOf = ({ point, groupAt }: (typeof members)[number]): string => (groups[groupAt].length > 1 ? String(groupAt) : point.text);
  return distinct(pairs, ({ pair }) => pair.map(sideOf).sort().join("\n"))
    .map(({ reason, pair }): Conflict => ({ reason, sides: pair.map(({ point }) => point).sort((one, other) => latestFirst(other, one)) as [Point, Point] }))
    .sort((one, other) => latestFirst(one.sides[1], other.sides[1]));
}
