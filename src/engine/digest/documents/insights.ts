import { posix } from "node:path";
import { evidenceLines } from "../../../api/entry";
import { FROM_A_LESSON, INSIGHTS, OPEN_KINDS, type InsightKind } from "../../../api/insights";
import { authorityOf } from "../../../api/lessons";
import { groupBy } from "../../../platform/grouping";
import { inline } from "../../../platform/markdown";
import { placeOfInsight, PLACES } from "../../../workspace/memory-folder";
import { agentsOf, authorOf, groupKeyOf, timeOf, type Group, type Point } from "../../analysis/point";
import { decay } from "../../ranking/item-facts";
import { withoutFullStop } from "../../text/sentences";
import type { Knowledge } from "../knowledge";
import { Document, type DocumentContext } from "./document";
import type { Relations } from "./relations";
import { confidenceOf, describeFailing } from "./wording";

const MOST_CONFLICTS = 20;
/** Counted back from the latest record and not from today, so that a run with nothing new changes nothing. */
const HALF_LIFE_DAYS = 30;
const REASONS = { number: "The numbers differ", name: "The names differ", negation: "One denies the other" };

export function insightDocuments(knowledge: Knowledge, relations: Relations, context: DocumentContext): Document[] {
  const checklists = OPEN_KINDS.map((kind) => {
    const [list, { most }] = [listFor(kind, context), INSIGHTS[kind]];
    if (kind === "actions")
      list.fill(knowledge.leftFailing, most, (run) =>
        list.bullet(`${describeFailing(run)}.`, [run], { key: `${run.key} ${run.time}`, checkbox: true }),
      );
    list.fill(knowledge[kind], most, (group) => list.bullet(group[0].text, group, { key: groupKeyOf(group), checkbox: true }));
    return list;
  });

  const conflicts = new Document(PLACES.contradictions, "Contradictions to settle", context);
  conflicts.fill(knowledge.conflicts, MOST_CONFLICTS, ({ reason, sides }) => {
    const details = sides.map((side) => `${inline(side.text)} ${conflicts.cite([{ ...side, label: labelOf(side) }])}`);
    conflicts.bullet(`${REASONS[reason]}:`, [], {
      key: sides
        .map(({ text }) => text)
        .sort()
        .join("\n"),
      checkbox: true,
      details,
    });
  });
  return [keyFindings(knowledge, relations, context), ...checklists, conflicts];
}

function listFor(kind: InsightKind, context: DocumentContext): Document {
  return new Document(placeOfInsight(kind), INSIGHTS[kind].title, context);
}

function keyFindings({ findings }: Knowledge, relations: Relations, context: DocumentContext): Document {
  const document = listFor("findings", context);
  const addFinding = (group: Group): void => {
    const { status, confidence, toVerify } = confidenceOf(group, relations.isDisputed(group));
    const [rival] = relations.contradictionsOf(group);
    const doubt = rival
      ? `${inline(`${authorOf(rival) || labelOf(rival)} says otherwise: ${withoutFullStop(rival.text)}`)} ${document.cite([rival])}`
      : inline(toVerify);
    const evidence = agentsOf(group)
      .slice(0, 4)
      .map((agent) => `${inline(agent)} ${document.cite(group.filter((point) => point.agent === agent).slice(0, 2))}`);
    const origin = group[0].lesson ? FROM_A_LESSON : "";
    const details = evidenceLines(evidence.join("; "), status, `Confidence: ${confidence}. To verify: ${doubt}.${origin}`);
    document.bullet(group[0].text, [], { key: groupKeyOf(group), details });
  };
  // A lesson ranks by its importance, and any other finding by how many have found it.
  const supported = (group: Group): number =>
    1.5 * Math.max(...group.map(({ lesson }) => lesson?.importance ?? 0)) ||
    2 * agentsOf(group).length + Math.min(3, new Set(group.map(({ session }) => session)).size);
  // Of two that contradict, the contradictions list has both. Here the lesser would only read as a second truth.
  const authority = ([{ lesson }]: Group): number => authorityOf(lesson);
  const backing = (group: Group): number => (authority(group) > 0 ? 0 : group.length);
  const isOutweighed = (group: Group): boolean =>
    relations
      .opponentsOf(group)
      .some((rival) => (authority(rival) - authority(group) || backing(rival) - backing(group) || timeOf(rival) - timeOf(group)) > 0);
  const candidates = findings
    .filter((group) => !isOutweighed(group))
    .map((group) => ({
      group,
      time: timeOf(group),
      session: group[0].session,
      weight: supported(group) * (relations.isDisputed(group) ? 0.6 : 1),
    }));
  const latest = candidates.reduce((most, { time }) => Math.max(most, time), 0);
  const worth = ({ time, weight }: (typeof candidates)[number]): number => weight * (0.8 + 0.2 * decay(time, latest, HALF_LIFE_DAYS));
  // One talkative session must not fill the list.
  const ranked = [
    ...groupBy(
      candidates.sort((one, other) => worth(other) - worth(one)),
      ({ session }) => session,
    ).values(),
  ]
    .flatMap((own) => own.map((candidate, at) => ({ ...candidate, score: worth(candidate) * 0.9 ** at })))
    .sort((one, other) => other.score - one.score);
  document.fill(ranked, INSIGHTS.findings.most, ({ group }) => addFinding(group));
  return document;
}

function labelOf({ agent, sources: [{ path }] }: Point): string {
  return agent || posix.basename(path);
}
