import type { Backlog } from "../../api/lessons";
import { shortHash } from "../../platform/hashes";
import type { AnalysisCache } from "../analysis/analysis-cache";
import { mostChatTokensIn } from "../models/chat/estimate-tokens";
import type { LessonStore, BatchLines } from "./lesson-store";
import { passagesOf, type Passage } from "./passages";

/** Unread lines of one record. */
export interface Excerpt extends BatchLines {
  passages: Passage[];
  /** Whether it reaches the record's end. */
  isLast: boolean;
}

/** Oldest first. Its id changes with any of its text. */
export interface Batch {
  id: string;
  excerpts: Excerpt[];
}

/** A model that sees many sessions at once can tell what keeps coming up. */
export const BATCH_CHARACTERS = 120_000;
/** For the instructions and the lessons so far. */
const FRAME_TOKENS = 4000;
/** A record that has failed this often is left to `memory learn` and the agent at hand. */
const MOST_FAILURES = 3;
/** The size of a long backlog is judged from this many of its records. */
const SAMPLE = 20;

export interface Unread {
  cache: AnalysisCache;
  store: LessonStore;
  /** For a run that nobody watches: the sessions that are still open, which it leaves for later. */
  open?: ReadonlySet<string>;
  /** The records that have just failed. */
  passedOver?: ReadonlySet<string>;
}

/** A record that has been read up to `line`. `turns` counts its prompts and failures. */
interface Waiting {
  path: string;
  session: string;
  line: number;
  turns: number;
}

/** The newest unread sessions that fit. A longer session takes several batches, from its start. */
export function nextBatch(unread: Unread, room: number): Batch | undefined {
  const excerpts: Excerpt[] = [];
  for (const whole of excerptsOf(unreadRecords(unread), unread)) {
    if (charactersIn(whole.passages) > room && excerpts.length > 0) break;
    const passages = whole.passages.filter((passage) => (room -= charactersIn([passage])) >= 0);
    const isLast = passages.length === whole.passages.length;
    excerpts.unshift({ ...whole, passages, isLast, upTo: isLast ? whole.upTo : passages[passages.length - 1].source.endLine });
    if (!isLast) break;
  }
  return excerpts.length > 0 ? batchOf(excerpts) : undefined;
}

/** A batch that was handed out earlier, from the records as they are now. */
export function batchFor(spans: BatchLines[], cache: AnalysisCache): Batch {
  return batchOf(spans.filter(({ path }) => cache.has(path)).map(({ path, after, upTo }) => excerptOf(cache, path, after, upTo)));
}

export function endOf({ excerpts }: Batch): number {
  return Math.max(0, ...excerpts.map(({ passages }) => passages.at(-1)?.time ?? 0));
}

export interface UnreadSize {
  sessions: number;
  characters: number;
  tokens: number;
}

export function backlogOf({ sessions, characters, tokens }: UnreadSize, limit: number): Backlog {
  const batches = Math.ceil(characters / limit);
  return { sessions, batches, tokens: tokens + batches * FRAME_TOKENS };
}

export function measureUnread(unread: Unread): UnreadSize {
  const records = unreadRecords(unread);
  const [begun, fresh] = [records.filter(({ line }) => line > 0), records.filter(({ line }) => line === 0)];
  const sample = fresh.slice(0, SAMPLE);
  const turnsIn = (records: Waiting[]): number => records.reduce((sum, { turns }) => sum + turns, 0);
  const scale = sample.length > 0 ? turnsIn(fresh) / turnsIn(sample) : 0;
  const [known, sampled] = [begun, sample].map((some) => [...excerptsOf(some, unread)].flatMap(({ passages }) => passages));
  const inAll = (measure: (passages: Passage[]) => number): number => Math.round(measure(known) + scale * measure(sampled));
  const sessions = new Set([...known, ...sampled, ...fresh.slice(SAMPLE)].map(({ session }) => session)).size;
  return { sessions, characters: inAll(charactersIn), tokens: inAll(tokensOf) };
}

/** A release or a masking rule changes every stamp. What was read to its end would otherwise be parsed again at each look, for good. */
export function renewStamps(unread: Unread): void {
  const { cache, store } = unread;
  for (const { path, line } of unreadRecords(unread))
    if (line > 0 && excerptOf(cache, path, line).upTo === line) store.progressOf(path).stamp = cache.cached.get(path)?.stamp;
}

function unreadRecords({ cache, store, open, passedOver }: Unread): Waiting[] {
  const records = cache.analyses
    .filter(({ path, ours, userTurns, failures }) => ours && cache.teaches(path) && userTurns + failures > 0)
    .filter(({ path }) => !passedOver?.has(path))
    .map((record) => ({ record, ...store.progressOf(record.path) }))
    .filter(({ record, stamp }) => stamp !== cache.cached.get(record.path)?.stamp)
    .filter(({ record, failures = 0 }) => !open || (!open.has(record.session) && failures < MOST_FAILURES));
  // One that a model choked on must not hold up the rest.
  records.sort((one, other) => (one.failures ?? 0) - (other.failures ?? 0) || other.record.end - one.record.end);
  return records.map(({ record: { path, session, userTurns, failures }, line }) => ({ path, session, line, turns: userTurns + failures }));
}

function* excerptsOf(records: Waiting[], { cache }: Unread): Generator<Excerpt> {
  for (const { path, line } of records) {
    const excerpt = excerptOf(cache, path, line);
    if (excerpt.passages.some(({ kind }) => kind !== "edited")) yield excerpt;
  }
}

function excerptOf(cache: AnalysisCache, path: string, after: number, limit = Infinity): Excerpt {
  const later = cache.read(path).events.filter(({ source }) => source.startLine > after);
  const events = later.filter(({ source }) => source.startLine <= limit);
  const upTo = events.at(-1)?.source.endLine ?? after;
  return { path, after, upTo, passages: passagesOf(events), isLast: events.length === later.length };
}

function batchOf(excerpts: Excerpt[]): Batch {
  const cited = excerpts.map(({ path, passages }) => [
    path.split("/").at(-1),
    passages.map(({ source, exact }) => [source.startLine, exact]),
  ]);
  return { id: shortHash(JSON.stringify(cited), 8), excerpts };
}

function tokensOf(passages: Passage[]): number {
  return passages.reduce((sum, { shown, pasted = "" }) => sum + mostChatTokensIn(shown + pasted), 0);
}

export function charactersIn(passages: Passage[]): number {
  return passages.reduce((sum, { shown, pasted = "" }) => sum + shown.length + pasted.length + 16, 0);
}
