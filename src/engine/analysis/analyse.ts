import type { Source } from "../../api/archive";
import { byInsight, INSIGHT_KINDS, type InsightKind } from "../../api/insights";
import { distinct, groupBy } from "../../platform/grouping";
import { DAY_MS } from "../../platform/local-time";
import { codeSpan } from "../../platform/markdown";
import { retractionsIn } from "../language/claims/retractions";
import { rulesIn, type Rule } from "../language/claims/rules";
import { todosIn } from "../language/open-items";
import { ownWords } from "../language/own-words";
import { isReply, isRequest, kindOf, type RecordedEvent } from "../records/event-kinds";
import { openItemsOf } from "../records/events/todo";
import { inTimeOrder } from "../records/turns";
import { lastRunsIn, type LastRun } from "./last-runs";
import type { Point, Task } from "./point";
import type { RawRecord } from "./raw-record";
import { retriesIn } from "./retries";
import { endsWithdrawn, pointAt, tasksIn } from "./tasks";
import { isConcluding, passageStatementOf, sectionOf } from "./written-sections";

export type RulePoint = Point & Rule;

/** Its text is the command that worked. */
export interface RetryPoint extends Point {
  failed: string;
  error: string;
}

/** All that the archivist takes from one record on its own. It is stored, and outlives a record that retention removes. */
export interface Analysis extends Record<InsightKind, Point[]> {
  path: string;
  agent: string;
  session: string;
  start: number;
  end: number;
  ours: boolean;
  userTurns: number;
  tasks: Task[];
  /** What the sure lessons are made from. Emptied when the record goes. */
  rules: RulePoint[];
  retractions: Point[];
  retries: RetryPoint[];
  /** It holds a to-do list, which replaces the session's earlier ones. */
  hasList?: boolean;
  wanted?: Point;
  /** Only in what release 0.1.0 kept of a removed record. */
  done?: Point;
  ended?: Point;
  /** Its last request was forgotten or erased, and the reply may be in the next record. */
  endsWithdrawn?: true;
  /** One point a changed file, whose text is its path; likewise for tools. */
  files: Point[];
  tools: Point[];
  commands: number;
  /** How many of its events are steps. */
  deeds?: number;
  /** The days since 1970 on which a command ran. */
  commandDays: number[];
  failures: number;
  lastRuns: LastRun[];
  warnings: string[];
}

/** Every field that holds a list of points. */
export const POINT_LISTS = [...INSIGHT_KINDS, "tasks", "rules", "retractions", "retries", "files", "tools", "lastRuns"] as const;

const MOST_POINTS = 40;

export function analyse(record: RawRecord): Analysis {
  const { path, agent, session, ours, warnings } = record;
  const events = inTimeOrder(record.events);
  const point = (text: string, { source, time = record.time }: { source: Source; time?: number }): Point => ({
    text,
    sources: [source],
    time,
    agent,
    session,
  });
  const said = ofType(events, "message").filter((message) => message.text && (isRequest(message) || isReply(message)));
  const typed = said.filter(isRequest);
  const written = (kind: ReturnType<typeof sectionOf>): Point[] =>
    record.passages
      .filter((passage) => sectionOf(passage) === kind)
      .flatMap((passage) => [passageStatementOf(passage)].flatMap((text) => (text ? point(text, passage) : [])));
  const list = ofType(events, "todo").at(-1);
  const listed = list ? openItemsOf(list).map((item): Point => ({ ...pointAt(item, list), isListed: true })) : [];
  const retries = retriesIn(events);

  const commands = ofType(events, "exec");
  const calls = ofType(events, "tool");
  const lastCalls = [...groupBy(calls, ({ tool }) => tool).values()].map((each) => each[each.length - 1]);
  const failedTools = lastCalls
    .filter(({ failed }) => failed)
    .map((call) => point(`The last call of ${codeSpan(call.tool)} failed, so its result is missing: ${codeSpan(call.input, 120)}`, call));
  const times = events.length > 0 ? events.map(({ time }) => time) : [record.time];
  const stated: Partial<Record<InsightKind, Point[]>> = {
    uncertainties: ours ? [] : failedTools,
    actions: [...said.flatMap(todosOf), ...listed],
  };
  const { tasks, wanted, ended } = tasksIn(events);
  const concluding = record.passages.filter(isConcluding);
  const conclusion = written("findings").find(({ sources }) => concluding.some(({ source }) => source === sources[0]));
  return {
    path,
    agent,
    session,
    ours,
    warnings,
    start: times.reduce((least, time) => Math.min(least, time)),
    end: times.reduce((most, time) => Math.max(most, time)),
    userTurns: typed.length,
    tasks,
    wanted: written("task")[0] ?? wanted,
    ended: ended ?? conclusion,
    ...(endsWithdrawn(events) && { endsWithdrawn: true }),
    ...byInsight((kind) => distinct([...written(kind), ...(stated[kind] ?? [])], ({ text }) => text).slice(-MOST_POINTS)),
    hasList: list !== undefined,
    rules: typed.flatMap((message) => rulesIn(message.text).map((rule) => ({ ...pointAt(rule.text, message), ...rule }))),
    retractions: typed.flatMap((message) => retractionsIn(message.text).map((text) => pointAt(text, message))),
    retries: retries.map(({ failed, passed, error, failure, proof }) => ({
      ...pointAt(passed, proof),
      sources: [failure.source, proof.source],
      failed,
      error,
    })),
    files: distinct(ofType(events, "file"), (change) => change.path).map((change) => point(change.path, change)),
    tools: lastCalls.map((call) => point(call.tool, call)),
    commands: commands.length,
    deeds: events.filter((event) => kindOf(event).isStep).length,
    commandDays: [...new Set(commands.map(({ time }) => Math.floor(time / DAY_MS)))],
    failures: commands.filter(({ verdict }) => verdict === "failed").length,
    lastRuns: lastRunsIn(events, retries),
  };
}

function todosOf(message: RecordedEvent<"message">): Point[] {
  const byPerson = message.role === "user";
  return todosIn(byPerson ? ownWords(message.text) : message.text).map((text) => ({ ...pointAt(text, message), byPerson }));
}

function ofType<Type extends RecordedEvent["type"]>(events: RecordedEvent[], type: Type): RecordedEvent<Type>[] {
  return events.filter((event) => event.type === type) as RecordedEvent<Type>[];
}
