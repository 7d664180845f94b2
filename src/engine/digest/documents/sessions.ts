import type { InsightKind } from "../../../api/insights";
import { distinct } from "../../../platform/grouping";
import { codeSpan } from "../../../platform/markdown";
import { capitalised, count, oneLine, shortList } from "../../../platform/strings";
import type { Analysis } from "../../analysis/analyse";
import { leftToFix } from "../../analysis/last-runs";
import type { OutlinedAnalysis } from "../../analysis/outline";
import { describeChanged, isAnswered, outcomeOf, wordedByModel, type Point, type Task } from "../../analysis/point";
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
  readonly id: string;
  readonly agents: string[];
  readonly start: number;
  private summarised?: { summary?: Summary };

  constructor(
    readonly analyses: OutlinedAnalysis[],
    readonly isOpen = false,
    readonly fixes: KnownFix[] = [],
    readonly flakes: Flakes[] = [],
    private readonly minTurns = 1,
  ) {
    this.id = analyses[0].session;
    this.agents = [...new Set(analyses.map(({ agent }) => agent))];
    this.start = analyses[0].start;
  }

  get tasks(): Task[] {
    return this.analyses.flatMap(({ tasks }) => tasks);
  }

  get summary(): Summary | undefined {
    return (this.summarised ??= { summary: summarise(this.analyses, this.fixes, this.minTurns) }).summary;
  }
}

type Summary = Partial<Record<"wanted" | "done" | "ended", DigestLine>>;

function isWorthASummary(analyses: Analysis[], minTurns: number): boolean {
  const turns = analyses.reduce((sum, { userTurns }) => sum + userTurns, 0);
  const didWork = analyses.some(
    ({ files, findings, ours, lastRuns, tasks }) =>
      files.length > 0 || wordedByModel(tasks).length > 0 || (!ours && findings.length > 0) || lastRuns.some((run) => run.worthAnAction),
  );
  return didWork || turns >= Math.max(1, minTurns);
}

/** What a session was about, in one line. */
export function subjectLineOf(summary: Summary | undefined): DigestLine | undefined {
  return summary?.wanted ?? summary?.done;
}

/** For the analyses of one session, oldest first. Gives nothing when too little happened. */
export function summarise(analyses: Analysis[], fixes: KnownFix[] = [], minTurns = 1): Summary | undefined {
  if (fixes.length === 0 && !isWorthASummary(analyses, minTurns)) return undefined;
  const line = (point: Point | undefined): DigestLine | undefined => point && { text: point.text, evidence: [point] };
  const runs = distinct(
    analyses
      .flatMap(({ lastRuns }) => lastRuns)
      .sort((one, other) => other.time - one.time || other.sources[0].startLine - one.sources[0].startLine),
    ({ key }) => key,
  );
  const failing = leftToFix(analyses.flatMap(({ lastRuns }) => lastRuns)).at(-1);
  const passing = runs.find(({ command }) => fixes.some(({ fix }) => command.includes(oneLine(fix.command, 100)))) ?? runs[0];
  const goal = fixes[0]
    ? { text: `Get ${codeSpan(fixes[0].fix.command, 100)} to pass.`, evidence: evidenceOfFix(fixes[0]).slice(0, 1) }
    : failing && { text: `Get ${codeSpan(failing.command)} to pass.`, evidence: [failing] };
  const outcome = failing
    ? { text: `${describeFailing(failing)}.`, evidence: [failing] }
    : passing?.passed
      ? { text: `${codeSpan(passing.command)} passed.`, evidence: [passing] }
      : undefined;
  const told = wordedByModel(analyses.flatMap(({ tasks }) => tasks));
  const last = told.at(-1);
  const reply = line(last?.byModel && isAnswered(last) ? outcomeOf(last) : lastReplyIn(analyses));
  // What a command did outranks what anyone said of it.
  const ended =
    reply && failing && outcome
      ? { text: `${outcome.text} The last reply said: ${reply.text}`, evidence: [...outcome.evidence, ...reply.evidence] }
      : (reply ?? outcome);
  return {
    wanted: last
      ? { text: told.map(({ title }) => title).join("; "), evidence: told.slice(0, 1) }
      : (line(analyses.map(({ wanted }) => wanted).find(Boolean)) ?? goal),
    done: line(analyses.findLast(({ done }) => done)?.done) ?? doneIn(analyses, fixes),
    ended,
  };
}

/** What follows a withdrawn request is not how the one before it ended. */
function lastReplyIn(analyses: Analysis[]): Point | undefined {
  const asked = analyses.findLastIndex(({ wanted }) => wanted);
  const cut = asked < 0 ? -1 : analyses.findIndex(({ endsWithdrawn }, at) => endsWithdrawn && at >= asked);
  return analyses.findLast(({ ended }, at) => ended && (cut < 0 || at < cut || at === asked))?.ended;
}

function doneIn(analyses: Analysis[], fixes: KnownFix[]): DigestLine | undefined {
  const { commands, failures } = commandCountsOf(analyses);
  const [files, tools, findings] = (["files", "tools", "findings"] as const).map((kind) => pointsOf(analyses, kind));
  const runs = analyses.flatMap(({ lastRuns }) => lastRuns);
  const paths = files.map(({ text }) => text);
  const parts = [
    files.length > 0 && describeChanged(paths, 4),
    commands > 0 && `ran ${count(commands, "command")}${failures > 0 ? ` (${failures} failed)` : ""}`,
    fixes.length > 0 && `fixed ${shortList([...new Set(fixes.map(({ fix }) => codeSpan(fix.command, 60)))], 2)}`,
    tools.length > 0 && `used ${shortList(tools.map(({ text }) => codeSpan(text)))}`,
    files.length + commands === 0 &&
      findings.length > 0 &&
      !findings[0].lesson &&
      `found that ${withoutFullStop(findings[0].text).replace(/^(The|An?|Our|We) /, (word) => word.toLowerCase())}`,
  ].filter(Boolean);
  const evidence = [...files.slice(0, 2), ...runs.slice(-1), ...tools, ...findings.slice(0, 1)].slice(0, 3);
  return evidence.length > 0 && parts.length > 0 ? { text: `${capitalised(parts.join("; "))}.`, evidence } : undefined;
}

export function commandCountsOf(analyses: Analysis[]): Record<"commands" | "failures", number> {
  const total = (kind: "commands" | "failures"): number => analyses.reduce((sum, analysis) => sum + analysis[kind], 0);
  return { commands: total("commands"), failures: total("failures") };
}

export function pointsOf(analyses: Analysis[], kind: "files" | "tools" | InsightKind): Point[] {
  return distinct(
    analyses.flatMap((analysis) => analysis[kind]),
    ({ text }) => text,
  );
}
