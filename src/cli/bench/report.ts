import type { ChatUsage } from "../../api/chat-model";
import { describeFailure, type Footprint } from "../../api/profiles";
import type { Mode } from "../../api/search";
import type { Status } from "../../api/status";
import type { Warning } from "../../platform/errors";
import { count } from "../../platform/strings";
import { summariseAnswers, type AnswerSummary } from "./answer-scores";
import type { ScoredQuestion } from "./ask";
import { formsOf, mean, meanScores, memorySummary, sum, timingsOf, timingSummary, type Scores, type Spread } from "./figures";

/** One profile on one workspace. */
export interface BenchRun {
  buildMs: number;
  checkpoints: Footprint[];
  /** As it stood before the first question. */
  status: Status;
  asked: ScoredQuestion[];
}

export type Summary = Scores & { questions: number; answers?: AnswerSummary };

export interface ProfileReport extends Summary {
  name: string;
  mode: Mode | "mixed";
  /** The mean for a workspace. */
  build_ms: number;
  search_ms: number;
  forms: ReturnType<typeof formsOf>;
  groups: Record<string, Summary>;
  timing_summary: ReturnType<typeof timingSummary>;
  memory_summary: Record<string, Spread>;
}

export interface BenchReport {
  workspaces: number;
  /** The embedding models that were used. */
  models: string[];
  /** As it stood at the end. */
  chat?: ChatUsage;
  profiles: ProfileReport[];
  warnings: Warning[];
}

export function reportOf(name: string, runs: BenchRun[]): ProfileReport {
  const asked = runs.flatMap((run) => run.asked);
  const groups = [...new Set(asked.flatMap(({ group }) => group ?? []))].sort();
  const modes = [...new Set(asked.map(({ mode }) => mode))];
  return {
    name,
    mode: modes.length === 1 ? modes[0] : "mixed",
    ...summaryOf(asked),
    build_ms: mean(runs.map(({ buildMs }) => buildMs)),
    search_ms: mean(asked.map(({ steps }) => sum(steps.map(({ ms }) => ms)))),
    forms: formsOf([...runs.flatMap(({ status }) => status.holdings?.steps ?? []), ...asked.flatMap(({ steps }) => steps)]),
    groups: Object.fromEntries(groups.map((group) => [group, summaryOf(asked.filter((each) => each.group === group))])),
    timing_summary: timingSummary([...runs.map(({ status }) => status.timings), ...asked.map(({ steps }) => timingsOf(steps))]),
    memory_summary: memorySummary(runs.map(({ checkpoints }) => checkpoints)),
  };
}

/** What makes a profile's figures mean less than they seem to. */
export function benchWarningsOf(name: string, runs: BenchRun[]): Warning[] {
  const asked = runs.flatMap((run) => run.asked);
  const problems = asked.flatMap(({ answer }) => answer?.given.problem ?? []);
  const failures = asked.flatMap(({ steps }) => steps.flatMap(({ step, error }) => (error ? describeFailure(step, error) : [])));
  const unanswered = `${count(problems.length, "question")} got no answer, and the answer figures leave that out. ${problems[0]}`;
  const messages = [...failures, ...(problems.length > 0 ? [unanswered] : [])];
  return [...runs.flatMap(({ status }) => status.warnings), ...messages.map((message) => ({ path: name, message }))];
}

function summaryOf(asked: ScoredQuestion[]): Summary {
  const answers = asked.flatMap(({ answer }) => answer ?? []);
  return { ...meanScores(asked.map(({ scores }) => scores)), ...(answers.length > 0 && { answers: summariseAnswers(answers) }) };
}
