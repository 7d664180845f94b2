import type { Entry } from "../../api/entry";
import { minuteOf } from "../../api/labels";
import { PERSON_AGENT } from "../../api/names";
import type { Span } from "../../platform/calendar";
import { localDay, localWeekday } from "../../platform/local-time";
import { compareText, count } from "../../platform/strings";
import type { Catalog } from "../index/catalog";
import type { Filter } from "../index/filters";
import type { Query } from "../ranking/query";
import { isDerived, isWrittenNote, layerOf, pathFactsOf } from "../store/path-facts";
import { tokenize } from "../text/tokenizer";
import type { RankedItem, SearchOutcome } from "./hits";

export interface RecapRequest {
  period: Span;
  filter: Filter;
  limit: number;
  isAgent: (agent: string) => boolean;
}

/** It has the id and the place of the entry where it begins, and its own title and text. */
export interface ToldSession {
  entry: Entry;
  outcome: string;
}

export interface Recap {
  /** The largest first. */
  largest: ToldSession[];
  total: number;
  /** The paths of all their records. */
  records: ReadonlySet<string>;
  /** When the last session before the period ended. */
  lastBefore?: number;
}

export interface RecapServices {
  catalog: Catalog;
  recap: (request: RecapRequest) => Promise<Recap>;
}

/** Of the limit, for the notes that people dated then, however many sessions there were. */
const NOTES_SHARE = 1 / 3;

/** "What did I do yesterday?" is answered by that day's sessions in place of their events, and then by its notes and commits. */
export async function withSessions(
  outcome: SearchOutcome,
  { filter, limit }: Query,
  { catalog, recap }: RecapServices,
  searchWithin: (filter: Filter) => Promise<SearchOutcome>,
): Promise<SearchOutcome> {
  const { period } = outcome;
  if (!period || filter.layers) return outcome;
  const isAgent = (agent: string): boolean => period.alone || isNamedBy(period.subject, agent);
  if (!period.alone && !agentsIn(catalog).some(isAgent)) return outcome;
  const span = { since: Math.max(period.since, filter.since ?? 0), until: Math.min(period.until, filter.until ?? Infinity) };
  const { largest, total, records, lastBefore } = await recap({ period: span, filter, limit, isAgent });
  if (largest.length === 0) {
    const earlier = lastBefore ? ` The last one before that was on ${dayName(lastBefore)}.` : "";
    const whose = period.alone && !filter.agent ? "" : " of that agent";
    return earlier ? { ...outcome, overview: `No session${whose} is recorded ${spanName(span)}.${earlier}` } : outcome;
  }

  const acceptsPath = (path: string): boolean => !records.has(path) && !isDerived(path) && (filter.acceptsPath?.(path) ?? true);
  const others = period.alone ? (await searchWithin({ ...filter, acceptsPath })).found : [];
  const isDatedNote = ({ item: { entry } }: RankedItem): boolean =>
    !entry.undated && isWrittenNote(catalog.records.get(entry.path) ?? entry);
  const notes = others.filter(isDatedNote);
  const sessions = largest
    .slice(0, limit - Math.min(notes.length, Math.floor(limit * NOTES_SHARE)))
    .map(({ entry, outcome: ending }, bySize): RankedItem => ({
      item: { entry },
      score: 1,
      inPeriod: true,
      session: { outcome: ending, bySize },
    }))
    .sort((one, other) => compareText(one.item.entry.timestamp, other.item.entry.timestamp));
  const found = [...sessions, ...notes, ...others.filter((each) => !isDatedNote(each))].slice(0, limit);
  const shown =
    sessions.length < total
      ? ` Only the ${sessions.length === 1 ? "" : `${sessions.length} `}largest ${sessions.length === 1 ? "is" : "are"} shown.`
      : "";
  return { ...outcome, found, corrections: [], sessions: total, overview: `${count(total, "session")} ${spanName(span)}.${shown}` };
}

/** The whole subject is the agent, as in "what did Claude do today", so a part of its name is enough. "user" is nearly always just the word. */
function isNamedBy(subject: string[], agent: string): boolean {
  const terms = tokenize(agent.replaceAll("-", " ")).map(({ term }) => term);
  return agent !== PERSON_AGENT && subject.includes(terms[0]) && subject.every((term) => terms.includes(term));
}

function agentsIn(catalog: Catalog): string[] {
  return [...new Set(Array.from(catalog.records.keys(), (path) => (layerOf(path) === "raw" && pathFactsOf(path).agent) || ""))];
}

function spanName({ since, until }: Span): string {
  const clockOf = (time: number): string => (minuteOf(new Date(time)) === "00:00" ? "" : ` ${minuteOf(new Date(time))}`);
  const [first, last] = [dayName(since) + clockOf(since), dayName(until) + clockOf(until + 1)];
  return since === 0 ? `up to ${last}` : first === last ? `on ${first}` : `from ${first} to ${last}`;
}

function dayName(time: number): string {
  return `${localWeekday(new Date(time))} ${localDay(new Date(time))}`;
}
