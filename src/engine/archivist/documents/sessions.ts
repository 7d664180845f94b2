import { distinct, groupBy } from "../../core/grouping";
import { localClock, localDay } from "../../core/local-time";
import { capitalised, count, oneLine } from "../../core/strings";
import { minuteOf } from "../../core/wording";
import { shortHash } from "../../text/hashes";
import { codeSpan } from "../../text/markdown";
import { slugOf } from "../../text/slug";
import type { Analysis } from "../analyse";
import type { FiledFix, FiledFlake } from "../fix-book";
import type { Point } from "../point";
import { Document, type Evidence, type Shelving } from "./document";
import { addRelations, type Relations } from "./relations";
import { describeFailing, describeFix, evidenceOfFix, listOf } from "./wording";

export interface Line {
  text: string;
  evidence: Evidence[];
}

export interface Session {
  id: string;
  agents: string[];
  start: number;
  isOpen: boolean;
  analyses: Analysis[];
  fixes: FiledFix[];
  flaky: FiledFlake[];
  /** Missing when too little happened. */
  summary?: { wanted?: Line; done?: Line; ended?: Line };
}

interface SessionFacts {
  analyses: Analysis[];
  fixes: FiledFix[];
  flaky: FiledFlake[];
  open: Set<string>;
  minTurns: number;
}

/** Three such lines, with their labels and links, stay under 200 words. */
const MOST_WORDS = 50;

export function sessionsOf({ analyses: all, fixes, flaky, open, minTurns }: SessionFacts): Session[] {
  const [fixesOf, flakyOf] = [groupBy(fixes, ({ session }) => session), groupBy(flaky, ({ session }) => session)];
  return Array.from(
    groupBy(all, ({ session }) => session),
    ([id, analyses]) => {
      const agents = [...new Set(analyses.map(({ agent }) => agent))];
      const session: Session = {
        id,
        agents,
        start: analyses[0].start,
        isOpen: open.has(id),
        analyses,
        fixes: fixesOf.get(id) ?? [],
        flaky: flakyOf.get(id) ?? [],
      };
      const turns = analyses.reduce((sum, { userTurns }) => sum + userTurns, 0);
      const didWork = analyses.some(
        ({ files, findings, ours, lastRuns }) =>
          files.length > 0 || (!ours && findings.length > 0) || lastRuns.some((run) => run.worthAnAction),
      );
      return didWork || session.fixes.length > 0 || turns >= Math.max(1, minTurns) ? { ...session, summary: summarise(session) } : session;
    },
  );
}

function summarise({ analyses, fixes }: Session): Session["summary"] {
  const line = (point: Point | undefined): Line | undefined => point && { text: point.text, evidence: [point] };
  const latest = (pick: (analysis: Analysis) => Point | undefined): Point | undefined => analyses.map(pick).findLast(Boolean);
  const runs = distinct(
    analyses
      .flatMap(({ lastRuns }) => lastRuns)
      .sort((one, other) => other.time - one.time || other.sources[0].startLine - one.sources[0].startLine),
    ({ key }) => key,
  );
  const failing = runs.find(({ worthAnAction }) => worthAnAction);
  const passing = runs.find(({ command }) => fixes.some(({ fix }) => command.includes(oneLine(fix.command, 100)))) ?? runs[0];
  const goal = fixes[0]
    ? { text: `Get ${codeSpan(fixes[0].fix.command, 100)} to pass.`, evidence: evidenceOfFix(fixes[0]).slice(0, 1) }
    : failing && { text: `Get ${codeSpan(failing.command)} to pass.`, evidence: [failing] };
  const outcome = failing
    ? { text: `${describeFailing(failing)}.`, evidence: [failing] }
    : passing?.passed
      ? { text: `${codeSpan(passing.command)} passed.`, evidence: [passing] }
      : undefined;
  const reply = line(latest(({ ended }) => ended));
  // What a command did outranks what anyone said of it.
  const ended =
    reply && failing && outcome
      ? { text: `${outcome.text} The last reply said: ${reply.text}`, evidence: [...outcome.evidence, ...reply.evidence] }
      : (reply ?? outcome);
  return {
    wanted: line(analyses.map(({ wanted }) => wanted).find(Boolean)) ?? goal,
    done: line(latest(({ done }) => done)) ?? workOf(analyses, fixes),
    ended,
  };
}

function workOf(analyses: Analysis[], fixes: FiledFix[]): Line | undefined {
  const total = (kind: "commands" | "failures"): number => analyses.reduce((sum, analysis) => sum + analysis[kind], 0);
  const [files, tools, findings] = (["files", "tools", "findings"] as const).map((kind) => pointsOf(analyses, kind));
  const runs = analyses.flatMap(({ lastRuns }) => lastRuns);
  const parts = [
    files.length > 0 &&
      `changed ${listOf(
        files.map(({ text }) => codeSpan(text, 80)),
        4,
        "more files",
      )}`,
    total("commands") > 0 && `ran ${count(total("commands"), "command")}${total("failures") > 0 ? ` (${total("failures")} failed)` : ""}`,
    fixes.length > 0 && `fixed ${listOf([...new Set(fixes.map(({ fix }) => codeSpan(fix.command, 60)))], 2)}`,
    tools.length > 0 && `used ${listOf(tools.map(({ text }) => codeSpan(text)))}`,
    files.length + total("commands") === 0 &&
      findings.length > 0 &&
      `found that ${findings[0].text.replace(/[.。]$/, "").replace(/^(The|An?|Our|We) /, (word) => word.toLowerCase())}`,
  ].filter(Boolean);
  const evidence = [...files.slice(0, 2), ...runs.slice(-1), ...tools, ...findings.slice(0, 1)].slice(0, 3);
  return evidence.length > 0 && parts.length > 0 ? { text: `${capitalised(parts.join("; "))}.`, evidence } : undefined;
}

/** Within the memory folder. */
export function digestNameOf({ id, agents, start }: Session): string {
  const stamp = `${localDay(new Date(start))}_${localClock(new Date(start))}`.replace(/[-:]/g, "");
  return `digest/by_session/${stamp}_${slugOf(agents[0]) || "agent"}-${shortHash(id, 4)}.md`;
}

export function sessionDigest(session: Session, relations: Relations, shelving: Shelving): Document {
  const { id, agents, analyses, summary, isOpen } = session;
  const start = new Date(session.start);
  const [findings, uncertainties, actions] = (["findings", "uncertainties", "actions"] as const).map((kind) => pointsOf(analyses, kind));
  const confidence = relations.confidenceOf(findings, session.fixes.length);
  const title = `Session of ${listOf(agents)}, ${localDay(start)} ${minuteOf(start)}`;
  const document = new Document(digestNameOf(session), title, shelving, { agent: agents[0], session: id, confidence });

  document.section("Summary");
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
  document.section("Findings");
  for (const point of findings) document.bullet(point.text, [point]);
  document.section("Fixes");
  for (const filed of session.fixes.filter(({ routine }) => !routine))
    document.bullet(describeFix(filed), evidenceOfFix(filed), { key: filed.fix.id });
  for (const { command, error, sources, time } of distinct(session.flaky, ({ command }) => command)) {
    const how = error && ` with ${codeSpan(error.split("\n")[0], 160)}`;
    document.bullet(`Flaky: ${codeSpan(command, 100)} failed${how}, then passed with no recorded change.`, [
      { sources, time: Date.parse(time) },
    ]);
  }
  document.section("Uncertainties");
  for (const point of uncertainties) document.bullet(point.text, [point]);
  document.section("Next steps");
  for (const point of actions) document.bullet(point.text, [point]);
  addRelations(document, relations, [...findings, ...uncertainties, ...actions]);
  return document;
}

function pointsOf(analyses: Analysis[], kind: "files" | "tools" | "findings" | "uncertainties" | "actions"): Point[] {
  return distinct(
    analyses.flatMap((analysis) => analysis[kind]),
    ({ text }) => text,
  );
}
