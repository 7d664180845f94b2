import type { InsightKind } from "../../../api/insights";
import { distinct, groupBy } from "../../../platform/grouping";
import { codeSpan } from "../../../platform/markdown";
import { capitalised, count, oneLine, shortList } from "../../../platform/strings";
import type { Analysis } from "../../analysis/analyse";
import { stillFailing } from "../../analysis/last-runs";
import type { OutlinedAnalysis } from "../../analysis/outline";
import { outcomeOf, type Point, type Task } from "../../analysis/point";
import type { Flakes } from "../../fixes/fix-store";
import type { KnownFix } from "../../fixes/known-fix";
import { withoutFullStop } from "../../text/sentences";
import type { Evidence } from "./document";
import { describeFailing, evidenceOfFix } from "./wording";

export interface DigestLine {
  text: string;
  evidence: Evidence[];
}

/** What needs the details of its analyses and fixes is worked out when it is first asked for. */
export class DigestedSession {
  readonly agents: string[];
  readonly start: number;
  private summarised?: { summary?: Summary };

  constructor(
    readonly id: string,
    readonly isOpen: boolean,
    readonly analyses: OutlinedAnalysis[],
    readonly fixes: KnownFix[],
    readonly flakes: Flakes[],
    private readonly minTurns: number,
  ) {
    this.agents = [...new Set(analyses.map(({ agent }) => agent))];
    this.start = analyses[0].start;
  }

  get tasks(): Task[] {
    return this.analyses.flatMap(({ tasks }) => tasks);
  }

  /** Missing when too little happened. */
  get summary(): Summary | undefined {
    return (this.summarised ??= this.isWorthASummary() ? { summary: summarise(this) } : {}).summary;
  }

  private isWorthASummary(): boolean {
    const turns = this.analyses.reduce((sum, { userTurns }) => sum + userTurns, 0);
    const didWork = this.analyses.some(
      ({ files, findings, ours, lastRuns, tasks }) =>
        files.length > 0 ||
        tasks.some(({ byModel }) => byModel) ||
        (!ours && findings.length > 0) ||
        lastRuns.some((run) => run.worthAnAction),
    );
    return didWork || this.fixes.length > 0 || turns >= Math.max(1, this.minTurns);
  }
}

type Summary = Partial<Record<"wanted" | "done" | "ended", DigestLine>>;

interface SessionFacts {
  analyses: OutlinedAnalysis[];
  fixes: KnownFix[];
  flaky: Flakes[];
  open: Set<string>;
  minTurns: number;
}

export function sessionsOf({ analyses: all, fixes, flaky, open, minTurns }: SessionFacts): DigestedSession[] {
  const [fixesOf, flakyOf] = [groupBy(fixes, ({ session }) => session), groupBy(flaky, ({ session }) => session)];
  return Array.from(
    groupBy(all, ({ session }) => session),
    ([id, analyses]) => new DigestedSession(id, open.has(id), analyses, fixesOf.get(id) ?? [], flakyOf.get(id) ?? [], minTurns),
  );
}

function summarise({ analyses, fixes, tasks }: DigestedSession): Summary {
  const line = (point: Point | undefined): DigestLine | undefined => point && { text: point.text, evidence: [point] };
  const runs = distinct(
    analyses
      .flatMap(({ lastRuns }) => lastRuns)
      .sort((one, other) => other.time - one.time || other.sources[0].startLine - one.sources[0].startLine),
    ({ key }) => key,
  );
  const failing = stillFailing(analyses.flatMap(({ lastRuns }) => lastRuns)).at(-1);
  const passing = runs.find(({ command }) => fixes.some(({ fix }) => command.includes(oneLine(fix.command, 100)))) ?? runs[0];
  const goal = fixes[0]
    ? { text: `Get ${codeSpan(fixes[0].fix.command, 100)} to pass.`, evidence: evidenceOfFix(fixes[0]).slice(0, 1) }
    : failing && { text: `Get ${codeSpan(failing.command)} to pass.`, evidence: [failing] };
  const outcome = failing
    ? { text: `${describeFailing(failing)}.`, evidence: [failing] }
    : passing?.passed
      ? { text: `${codeSpan(passing.command)} passed.`, evidence: [passing] }
      : undefined;
  const told = tasks.some(({ byModel }) => byModel) ? tasks : [];
  const last = told.at(-1);
  const reply = line(last?.byModel && last.text !== last.title ? outcomeOf(last) : lastReplyIn(analyses));
  // What a command did outranks what anyone said of it.
  const ended =
    reply && failing && outcome
      ? { text: `${outcome.text} The last reply said: ${reply.text}`, evidence: [...outcome.evidence, ...reply.evidence] }
      : (reply ?? outcome);
  return {
    wanted: last
      ? { text: told.map(({ title }) => title).join("; "), evidence: told.slice(0, 1) }
      : (line(analyses.map(({ wanted }) => wanted).find(Boolean)) ?? goal),
    done: line(analyses.findLast(({ done }) => done)?.done) ?? workOf(analyses, fixes),
    ended,
  };
}

/** What follows a withdrawn request is not how the one before it ended. */
function lastReplyIn(analyses: Analysis[]): Point | undefined {
  const asked = analyses.findLastIndex(({ wanted }) => wanted);
  const cut = asked < 0 ? -1 : analyses.findIndex(({ endsWithdrawn }, at) => endsWithdrawn && at >= asked);
  return analyses.findLast(({ ended }, at) => ended && (cut < 0 || at < cut || at === asked))?.ended;
}

function workOf(analyses: Analysis[], fixes: KnownFix[]): DigestLine | undefined {
  const total = (kind: "commands" | "failures"): number => analyses.reduce((sum, analysis) => sum + analysis[kind], 0);
  const [files, tools, findings] = (["files", "tools", "findings"] as const).map((kind) => pointsOf(analyses, kind));
  const runs = analyses.flatMap(({ lastRuns }) => lastRuns);
  const parts = [
    files.length > 0 &&
      `changed ${shortList(
        files.map(({ text }) => codeSpan(text, 80)),
        4,
        "more files",
      )}`,
    total("commands") > 0 && `ran ${count(total("commands"), "command")}${total("failures") > 0 ? ` (${total("failures")} failed)` : ""}`,
    fixes.length > 0 && `fixed ${shortList([...new Set(fixes.map(({ fix }) => codeSpan(fix.command, 60)))], 2)}`,
    tools.length > 0 && `used ${shortList(tools.map(({ text }) => codeSpan(text)))}`,
    files.length + total("commands") === 0 &&
      findings.length > 0 &&
      !findings[0].lesson &&
      `found that ${withoutFullStop(findings[0].text).replace(/^(The|An?|Our|We) /, (word) => word.toLowerCase())}`,
  ].filter(Boolean);
  const evidence = [...files.slice(0, 2), ...runs.slice(-1), ...tools, ...findings.slice(0, 1)].slice(0, 3);
  return evidence.length > 0 && parts.length > 0 ? { text: `${capitalised(parts.join("; "))}.`, evidence } : undefined;
}

export function pointsOf(analyses: Analysis[], kind: "files" | "tools" | InsightKind): Point[] {
  return distinct(
    analyses.flatMap((analysis) => analysis[kind]),
    ({ text }) => text,
  );
}
