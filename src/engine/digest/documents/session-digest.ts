import { headOfError } from "../../../api/fix-wording";
import { byInsight, INSIGHT_KINDS, INSIGHTS, OPEN_KINDS, SUMMARY_HEADING, type InsightKind } from "../../../api/insights";
import { minuteOf } from "../../../api/labels";
import { distinct } from "../../../platform/grouping";
import { contentHash, shortHash } from "../../../platform/hashes";
import { localDay } from "../../../platform/local-time";
import { codeSpan } from "../../../platform/markdown";
import { shortList, slugOf } from "../../../platform/strings";
import { PLACES } from "../../../workspace/memory-folder";
import type { KnownFix } from "../../fixes/known-fix";
import { nameStampIn, nameStampOf } from "../../records/record-format";
import { Document, type DocumentContext } from "./document";
import { addRelations, type Relations } from "./relations";
import { pointsOf, type DigestedSession } from "./sessions";
import { describeFix, evidenceOfFix } from "./wording";

/** Three such lines, with their labels and links, stay under 200 words. */
const MOST_WORDS = 50;
/** Raise this when the same session would be worded in another way. */
const WORDING_VERSION = 2;

/** Within the memory folder. The time is that in its record's name, so that a change of time zone does not part a digest from a person's edits. */
export function digestNameOf({ id, agents, start, analyses: [first] }: DigestedSession): string {
  const stamp = (first?.ours && nameStampIn(first.path)) || nameStampOf(new Date(start));
  return `${PLACES.session_digest}${stamp}_${slugOf(agents[0]) || "agent"}-${shortHash(id, 4)}.md`;
}

/** Stands for all that `sessionDigest` draws on, without reading its details. `records` stands for those of its analyses. */
export function basisOf(session: DigestedSession, relations: Relations, records: string): string {
  const { isOpen, analyses, fixes, flakes, start } = session;
  const hasPoints = analyses.some((analysis) => INSIGHT_KINDS.some((kind) => analysis[kind].length > 0));
  const proven = [...fixes.map(({ id, day }) => id + day.stamp), ...flakes.map(({ stamp }) => stamp)].join();
  const related = hasPoints && relatedIn(session, relations);
  return contentHash(`${WORDING_VERSION} ${new Date(start).getTimezoneOffset()} ${records} ${isOpen} ${proven} ${related}`);
}

function relatedIn({ analyses, fixes }: DigestedSession, relations: Relations): string {
  const points = analyses.flatMap((analysis) => INSIGHT_KINDS.flatMap((kind) => analysis[kind]));
  return JSON.stringify([
    points,
    points.map((point) => relations.of(point)),
    relations.confidenceOf(pointsOf(analyses, "findings"), fixes.length),
  ]);
}

export function sessionDigest(session: DigestedSession, relations: Relations, context: DocumentContext): Document {
  const { id, agents, analyses, summary, tasks, isOpen } = session;
  const start = new Date(session.start);
  const points = byInsight((kind) => pointsOf(analyses, kind));
  const confidence = relations.confidenceOf(points.findings, session.fixes.length);
  const title = `Session of ${shortList(agents)}, ${localDay(start)} ${minuteOf(start)}`;
  const document = new Document(digestNameOf(session), title, context, { agent: agents[0], session: id, confidence });
  const addSection = (kind: InsightKind): void => {
    document.section(INSIGHTS[kind].section);
    for (const point of points[kind]) document.bullet(point.text, [point]);
  };

  document.section(SUMMARY_HEADING);
  for (const [key, label] of [
    ["wanted", "Wanted"],
    ["done", "Done"],
    ["ended", isOpen ? "So far" : "Ended"],
  ] as const) {
    const line = summary?.[key];
    const words = line?.text.split(" ") ?? [];
    if (line)
      document.bullet(`${label}: ${words.slice(0, MOST_WORDS).join(" ")}${words.length > MOST_WORDS ? "…" : ""}`, line.evidence, { key });
  }
  document.section("Tasks");
  // The summary already tells of a session's only task.
  const isTold = tasks.length === 1 && !tasks[0].byModel && tasks[0].title === summary?.wanted?.text;
  for (const task of summary && !isTold ? tasks : []) document.bullet(task.text, [task]);
  addSection("findings");
  addFixes(document, session.fixes);
  for (const { command, error, sources, time } of distinct(
    session.flakes.flatMap(({ runs }) => runs()),
    ({ command }) => command,
  )) {
    const how = error && ` with ${codeSpan(headOfError(error))}`;
    document.bullet(`Flaky: ${codeSpan(command, 100)} failed${how}, then passed with no recorded change.`, [
      { sources, time: Date.parse(time) },
    ]);
  }
  OPEN_KINDS.forEach(addSection);
  addRelations(document, relations, Object.values(points).flat());
  return document;
}

export function addFixes(document: Document, fixes: KnownFix[]): void {
  document.section("Fixes");
  for (const known of fixes) document.bullet(describeFix(known), evidenceOfFix(known), { key: known.id });
}
