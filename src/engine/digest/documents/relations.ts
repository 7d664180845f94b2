import { distinct, groupBy } from "../../../platform/grouping";
import { escapeRegExp, lettersOf } from "../../../platform/strings";
import { authorOf, type Group, type Point } from "../../analysis/point";
import type { Knowledge } from "../knowledge";
import type { Document } from "./document";
import { confidenceOf, type Confidence } from "./wording";

/** Names that are also everyday words say nothing when they appear in a sentence. */
const GENERIC = /^(user|agent|assistant|chat|unknown|test|main|default)$/i;
const NAMED_AGENT = /(?<![\w@/.`])@([a-z][\w-]{2,30})(?![\w/.-])|\b([a-z]+[_-]agent)\b/gi;
const MOST_RELATIONS = 15;

interface Relation {
  verb: "Agrees with" | "Disputes" | "Refers to";
  agent: string;
  text: string;
  evidence: Point[];
}

/** How one agent's points stand to those of others. */
export class Relations {
  private readonly groups = new Map<Point, Group>();
  private readonly opponents = new Map<Group, Point[]>();
  private readonly names: { agent: string; pattern: RegExp }[];

  constructor({ findings, conflicts }: Knowledge, agents: string[]) {
    for (const group of findings) for (const point of group) this.groups.set(point, group);
    const lessons = new Map(findings.flatMap(([point]) => (point.lesson ? [[lettersOf(point.text), point] as const] : [])));
    for (const conflict of conflicts) {
      const sides = conflict.sides.map((side) => (this.groups.has(side) ? side : (lessons.get(lettersOf(side.text)) ?? side)));
      for (const [own, other] of [sides, sides.toReversed()]) {
        const group = this.groups.get(own);
        if (group) this.opponents.set(group, [...(this.opponents.get(group) ?? []), other]);
      }
    }
    this.names = agents
      .filter((agent) => agent.length > 1 && !GENERIC.test(agent))
      .map((agent) => ({
        agent,
        pattern: new RegExp(`(?<![a-z\\d])${escapeRegExp(agent).replace(/[-_ ]/g, "[-_ ]?")}(?![a-z\\d])`, "i"),
      }));
  }

  isDisputed(group: Group): boolean {
    return this.opponents.has(group);
  }

  contradictionsOf(group: Group): Point[] {
    return this.opponents.get(group) ?? [];
  }

  /** The findings that contradict this one. */
  opponentsOf(group: Group): Group[] {
    return this.contradictionsOf(group)
      .map((point) => this.groups.get(point))
      .filter((rival) => rival !== undefined);
  }

  /** The middle one of a digest's findings and fixes. A fix has a passing run behind it. */
  confidenceOf(points: Point[], fixes = 0): Confidence {
    const levels = points
      .map((point) => this.groups.get(point))
      .filter((group) => group !== undefined)
      .map((group) => confidenceOf(group, this.isDisputed(group)).confidence);
    const ordered = (["low", "medium", "high"] as const).flatMap((level) => levels.filter((each) => each === level));
    return ordered[(ordered.length + fixes) >> 1] ?? (fixes > 0 ? "high" : "low");
  }

  of(point: Point): Relation[] {
    if (authorOf(point) !== point.agent) return [];
    const group = this.groups.get(point) ?? [];
    const byOthers = (points: Point[]): Point[] =>
      distinct(
        points.map((other) => ({ ...other, agent: authorOf(other) })).filter(({ agent }) => agent && agent !== point.agent),
        ({ agent }) => agent,
      );
    const known = this.names.filter(({ pattern }) => pattern.test(point.text)).map(({ agent }) => agent);
    const mentioned =
      known.length > 0
        ? known
        : Array.from(point.text.matchAll(NAMED_AGENT), ([, handle, name]) => handle ?? name).filter(
            (name) => !/^(user|ssh|gpg|sub)[_-]/i.test(name),
          );
    return [
      ...byOthers(group).map((other): Relation => ({
        verb: "Agrees with",
        agent: other.agent,
        text: point.text,
        evidence: [point, other],
      })),
      ...byOthers(this.opponents.get(group) ?? []).map((other): Relation => ({
        verb: "Disputes",
        agent: other.agent,
        text: other.text,
        evidence: [point, other],
      })),
      ...mentioned
        .filter((agent) => agent !== point.agent)
        .map((agent): Relation => ({ verb: "Refers to", agent, text: point.text, evidence: [point] })),
    ];
  }
}

export function addRelations(document: Document, relations: Relations, points: Point[]): void {
  document.section("Relations to other agents");
  const byStatement = groupBy(
    points.flatMap((point) => relations.of(point)),
    ({ verb, text }) => `${verb} ${text}`,
  );
  for (const same of [...byStatement.values()].slice(0, MOST_RELATIONS)) {
    const [{ verb, text }] = same;
    // Another agent's later word does not make this digest any more recent.
    const evidence = same.flatMap((relation) => relation.evidence).map(({ sources, agent }) => ({ sources, label: agent, time: 0 }));
    document.bullet(
      `${verb} ${[...new Set(same.map(({ agent }) => agent))].join(", ")}${verb === "Disputes" ? ", who says" : ""}: ${text}`,
      evidence,
    );
  }
}
