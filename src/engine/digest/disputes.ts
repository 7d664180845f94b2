import { distinct } from "../../platform/grouping";
import { lettersOf } from "../../platform/strings";
import { latestFirst, type Group, type Point } from "../analysis/point";

export interface Dispute {
  reason: "number" | "name" | "negation";
  /** Older first. */
  sides: [Point, Point];
}

export interface Assertion extends Point {
  /** The statement that its writer says it contradicts. */
  against?: Point;
}

type Compare = (points: Point[]) => { one: number; other: number; reason: Dispute["reason"] }[];

/**
 * Lists each disagreement once. Claims that one statement contradicts in the same way, and that do not contradict each other,
 * are one side, even where their wording was too far apart to group them.
 */
export function findDisputes(findings: Group[], assertions: Assertion[], compare: Compare): { findings: Group[]; conflicts: Dispute[] } {
  const groups = [...findings, ...assertions.filter(({ against }) => !against).map((point) => [point])];
  const members = groups.flatMap((group, at) => distinct(group, ({ text }) => text).map((point) => ({ point, at })));
  const placeOf = ({ sources: [{ path, startLine }] }: Point): string => `${path}:${startLine}`;
  const placesOf = (points: Point[]): string => points.map(placeOf).sort().join();
  const declared = assertions.flatMap(({ against, ...point }): Dispute[] =>
    against ? [{ reason: compare([against, point]).at(0)?.reason ?? "negation", sides: [against, point] }] : [],
  );
  // A lesson is known by its note's lines in one list, and by its record's in another. Its words are the same in both.
  const wordingOf = (points: Point[]): string =>
    points
      .map(({ text }) => lettersOf(text))
      .sort()
      .join();
  const listed = new Set(declared.flatMap(({ sides }) => [placesOf(sides), wordingOf(sides)]));
  const pairs = compare(members.map(({ point }) => point))
    .map(({ one, other, reason }) => ({ reason, one: members[one], other: members[other] }))
    .filter(({ one, other }) => one.at !== other.at && placeOf(one.point) !== placeOf(other.point));

  const opposed = new Set(pairs.flatMap(({ one, other }) => [`${one.at} ${other.at}`, `${other.at} ${one.at}`]));
  const sides = groups.map((_, at) => [at]);
  const firstOpponent = new Map<string, number>();
  for (const [own, opponent, reason] of pairs.flatMap(({ one, other, reason }) => [
    [one.at, other.at, reason] as const,
    [other.at, one.at, reason] as const,
  ])) {
    const ally = firstOpponent.get(`${own} ${reason}`) ?? opponent;
    firstOpponent.set(`${own} ${reason}`, ally);
    const [side, joining] = [sides[ally], sides[opponent]];
    if (side === joining || side.some((one) => joining.some((other) => opposed.has(`${one} ${other}`)))) continue;
    side.push(...joining);
    for (const at of joining) sides[at] = side;
  }

  const merged = [...new Set(sides.slice(0, findings.length))].map((side) =>
    side
      .filter((at) => at < findings.length)
      .map((at) => groups[at])
      .sort((one, other) => other.length - one.length)
      .flat(),
  );
  const conflicts = distinct(pairs, ({ one, other }) => [sides[one.at][0], sides[other.at][0]].sort().join())
    .map(({ reason, one, other }): Dispute => ({
      reason,
      sides: latestFirst(one.point, other.point) > 0 ? [one.point, other.point] : [other.point, one.point],
    }))
    .filter(({ sides }) => !listed.has(placesOf(sides)) && !listed.has(wordingOf(sides)));
  const newestFirst = (one: Dispute, other: Dispute): number => latestFirst(one.sides[1], other.sides[1]);
  return { findings: merged, conflicts: [...declared.sort(newestFirst), ...conflicts.sort(newestFirst)] };
}
