import { TITLE_SEPARATOR, type Entry } from "../../api/entry";
import { minuteOf } from "../../api/labels";
import type { Span } from "../../platform/calendar";
import { groupBy } from "../../platform/grouping";
import { localWeekday } from "../../platform/local-time";
import type { OutlinedAnalysis } from "../analysis/outline";
import { wordedByModel } from "../analysis/point";
import type { RawRecord } from "../analysis/raw-record";
import { digestNameOf } from "../digest/documents/session-digest";
import { DigestedSession, subjectLineOf } from "../digest/documents/sessions";
import { recentHistory, type HistoryServices } from "../digest/history";
import { passes } from "../index/filters";
import { isBlank } from "../records/blanked";
import { linesOverlap } from "../records/citations";
import { isRequest, kindOf, type RecordedEvent } from "../records/event-kinds";
import { inTimeOrder, sessionKey } from "../records/turns";
import type { Recap, RecapRequest, ToldSession } from "../search/period-sessions";
import { accountOf, type Account } from "./account";
import { taskEvents } from "./task-events";

/** A period's sessions, each with how it ended. It is read from the records, so it does not wait for a digest. As in any search, those that git tracks count too. */
export async function recapOf({ period, filter, limit, isAgent }: RecapRequest, services: HistoryServices): Promise<Recap> {
  const { entryStatus, layout } = services;
  const { cache, analyses } = await recentHistory(services);
  const withdrawn = entryStatus.withdrawn();
  const holds = (text: string): boolean => entryStatus.statements().holds({ text });
  const worked = analyses().filter(
    ({ path, agent, session, start, ours, userTurns, deeds = 0 }) =>
      ours &&
      userTurns + deeds > 0 &&
      isAgent(agent) &&
      passes(
        { path, agent, session, layer: "raw", timestamp: new Date(start).toISOString() },
        { ...filter, since: undefined, until: undefined },
      ),
  );
  const overlapping = worked.filter(({ start, end }) => start <= period.until && end >= period.since);
  const isWhole = ({ start, end }: OutlinedAnalysis): boolean => start >= period.since && end <= period.until;

  const read = ({ path }: OutlinedAnalysis): RawRecord => {
    const record = cache.read(path);
    return { ...record, events: eventsIn(period, taskEvents(record.events, withdrawn)) };
  };
  const tell = (own: OutlinedAnalysis[]): ToldSession | undefined => {
    const records = own.flatMap((each) => (cache.has(each.path) ? read(each) : []));
    if (records.length === 0) return fromDigest(own);
    const first = records.flatMap(({ events }) => events).find((event) => event.time >= period.since && isWork(event) && !isBlank(event));
    const tasks = own.every(isWhole) ? wordedByModel(own.flatMap((each) => each.tasks)) : [];
    const account = first && accountOf(records, tasks, holds, layout);
    const entry = account && entryStatus.visibleIn(first.source.path).find((each) => linesOverlap(each, first.source));
    const isOneAgents = own.every(({ agent }) => agent === own[0].agent);
    return entry ? told(isOneAgents ? entry : { ...entry, agent: undefined }, first.time, account) : undefined;
  };
  // Once retention has removed the records, the digest's summary is all there is.
  const fromDigest = (own: OutlinedAnalysis[]): ToldSession | undefined => {
    const session = new DigestedSession(worked.filter((each) => sessionKey(each) === sessionKey(own[0])));
    const summary = entryStatus.visibleIn(layout.localPath(digestNameOf(session))).filter((entry) => entryStatus.isCurrent(entry));
    const [subject, outcome = ""] = [subjectLineOf(session.summary), session.summary?.ended].map((line) =>
      line && holds(line.text) ? line.text : undefined,
    );
    return summary.length > 0 && subject ? told(summary[0], own[0].start, { subject, outcome, lines: [outcome] }) : undefined;
  };

  // Only reading tells whether a session that runs past the period did anything in it.
  const sessions = Array.from(groupBy(overlapping, sessionKey).values())
    .filter((own) => own.some((each) => isWhole(each) || !cache.has(each.path) || read(each).events.length > 0))
    .sort((one, other) => sizeOf(other) - sizeOf(one));
  const largest: ToldSession[] = [];
  let total = sessions.length;
  for (const own of sessions) {
    if (largest.length === limit) break;
    const session = tell(own);
    if (session) largest.push(session);
    else total--;
  }
  const earlier = worked.filter(({ end }) => end < period.since).map(({ end }) => end);
  return {
    largest,
    total,
    records: new Set(overlapping.map(({ path }) => path)),
    lastBefore: earlier.sort((one, other) => one - other).at(-1),
  };
}

function sizeOf(analyses: OutlinedAnalysis[]): number {
  return analyses.reduce((sum, { userTurns, deeds = 0 }) => sum + userTurns + deeds, 0);
}

function isWork(event: RecordedEvent): boolean {
  return event.type === "message" ? !event.recalled : kindOf(event).isStep;
}

/** Work that runs on past midnight keeps the request that it answers. */
function eventsIn({ since, until }: Span, all: RecordedEvent[]): RecordedEvent[] {
  const events = inTimeOrder(all);
  const within = events.filter(({ time }) => time >= since && time <= until);
  const first = within.find(isWork);
  if (!first) return [];
  return [...events.filter((event) => event.time < since && isRequest(event) && !isRequest(first)).slice(-1), ...within];
}

function told(place: Entry, time: number, { subject, outcome, lines }: Account): ToldSession {
  const date = new Date(time);
  const title = `${localWeekday(date)} ${minuteOf(date)}: ${subject.replaceAll(TITLE_SEPARATOR, " › ")}`;
  const entry = {
    ...place,
    title,
    text: lines.join("\n"),
    timestamp: date.toISOString(),
    event: undefined,
    verdict: undefined,
    speaker: undefined,
  };
  return { entry, outcome };
}
