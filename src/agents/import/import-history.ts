import type { DocumentKind } from "../../api/entry";
import type { MemoryEvent } from "../../api/events";
import { RECORDING_STATES, stateThatRefused } from "../../api/labels";
import type { Memory } from "../../api/memory";
import { causeOf, MemoryError } from "../../platform/errors";
import { count } from "../../platform/strings";
import type { ReadableHost, Transcript } from "../hosts/transcript";
import { TranscriptFile } from "../transcript-file";
import { findSources } from "./find-sources";
import type { Imported, ImportProgress, ImportRequest } from "./imported";
import { Bookmarks, readSource, transcriptStamp, type ImportBookmark } from "./read-source";
import { sourceNamed } from "./sources";

export interface ImportOptions {
  workspace: string;
  signal?: AbortSignal;
  onProgress?: (progress: ImportProgress) => void;
}

/** A batch is held in memory, and makes hooks wait while it is written. */
const BATCH = { events: 200, bytes: 2 * 1024 * 1024 };
const READ_AGAIN = "A newer version of Workspace Memory may read them, when you import again.";

/** Records a host's past sessions, and digests them. Each is dated by its own lines, so it is over unless it is still live. */
export async function importHistory(memory: Memory, request: ImportRequest, options: ImportOptions): Promise<Imported> {
  const host = sourceNamed(request.host);
  const [{ name }, { workspace, signal, onProgress }] = [host, options];
  if (request.mine && !request.paths?.length) throw new MemoryError("usage", "With --mine, name the files or folders that are yours.");
  const { sources, warnings } = await findSources({ ...request, host, workspace, signal });
  const { state } = await memory.setRecording("agree");
  if (state !== "on") throw refusal(RECORDING_STATES[state]);
  const bookmarks = new Bookmarks(await memory.bookmarksFile(), name);
  const changed = sources.filter((source) => bookmarks.get(source.path).stamp !== transcriptStamp(source));
  const passedOver = { unknown: 0, unreadable: 0, overlong: 0 };
  const counts = { files: sources.length, unchanged: sources.length - changed.length, sessions: 0, recorded: 0, notes: 0, skipped: 0 };
  const result: Imported = { host: name, ...counts, reasons: {}, passedOver, warnings };
  if (host.transcripts.isCopy) result.someoneElses = sources.filter(({ isSomeoneElses }) => isSomeoneElses).length;
  const sessions = new Set<string | undefined>();

  async function record(events: MemoryEvent[]): Promise<void> {
    const { recorded: all, skipped, reasons, errors } = await memory.observe(events);
    const recorded = Math.max(0, all - events.filter(({ type }) => type === "session_end" || type === "rewind").length);
    const refused = stateThatRefused({ reasons });
    if (refused) throw refusal(refused);
    result[events[0].type === "note" ? "notes" : "recorded"] += recorded;
    if (recorded > 0 && events[0].type !== "note") result.sessions = sessions.add(events[0].session).size;
    result.skipped += skipped;
    for (const [reason, amount] of Object.entries(reasons)) result.reasons[reason] = (result.reasons[reason] ?? 0) + amount;
    if (errors.length > 0) warnings.push({ path: events[0].session ?? name, message: errors[0].message });
  }

  const total = changed.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  try {
    for (const source of changed) {
      const file = new TranscriptFile(source.path, signal);
      const readBefore = bookmarks.readBefore(source.path);
      const marked = (event: MemoryEvent): MemoryEvent => ({ ...event, reread: Date.parse(event.time ?? "") <= readBefore });
      for await (const { events, bookmark } of batchesOf({ host, source, file, from: bookmarks.get(source.path) }, result, signal)) {
        signal?.throwIfAborted();
        if (events.length > 0) await record(events.map(marked));
        if (bookmark) bookmarks.set(source.path, bookmark);
        onProgress?.({ phase: "importing", done: Math.min(done + file.bytesRead, total), total });
      }
      done += source.size;
    }
  } finally {
    bookmarks.save();
  }
  onProgress?.({ phase: "digesting", done: 0, total: 0 });
  return { ...result, found: await digest(memory, result) };
}

/** Each batch is of one session. A file that cannot be read to its end costs only the rest of itself. */
async function* batchesOf(
  { host, source, file, from }: { host: ReadableHost; source: Transcript; file: TranscriptFile; from: ImportBookmark },
  { passedOver, warnings }: Imported,
  signal?: AbortSignal,
): AsyncGenerator<{ events: MemoryEvent[]; bookmark?: ImportBookmark }> {
  let [events, bookmark, size] = [[] as MemoryEvent[], undefined as ImportBookmark | undefined, 0];
  let [hasEvents, linesLost] = [from.lines > 0, 0];
  const warn = (message: string): void => void warnings.push({ path: source.path, message });
  try {
    for await (const chunk of readSource(host, source, file, from)) {
      if (chunk.passedOver) passedOver[chunk.passedOver.kind] += chunk.passedOver.lines;
      linesLost += chunk.passedOver?.lines ?? 0;
      hasEvents ||= chunk.events.length > 0;
      const { all, unknown } = chunk.calls ?? { all: 0, unknown: 0 };
      if (unknown * 2 > all)
        warn(`${unknown} of its ${count(all, "tool call")} could not be understood, so commands and edits may be missing. ${READ_AGAIN}`);
      for (const event of chunk.events) {
        if (events.length >= BATCH.events || size > BATCH.bytes || (events.length > 0 && events[0].session !== event.session)) {
          yield { events, bookmark };
          [events, size] = [[], 0];
        }
        events.push(event);
        size += JSON.stringify(event).length;
      }
      bookmark = chunk.bookmark ?? bookmark;
    }
    if (linesLost > 0 && !hasEvents) warn(`Nothing was taken from it, and ${count(linesLost, "line")} could not be read.`);
  } catch (error) {
    signal?.throwIfAborted();
    warn(`It could not be read to its end: ${causeOf(error)}.`);
  }
  yield { events, bookmark };
}

async function digest(memory: Memory, { warnings }: Imported): Promise<Imported["found"]> {
  try {
    const digested = await memory.digest();
    warnings.push(...digested.warnings);
    const files = await memory.files();
    const countOf = (kind: DocumentKind): number => files.filter(({ document }) => document === kind).length;
    const insights = files.filter(({ layer }) => layer === "insights").map(({ path }) => path);
    const { total: fixes } = await memory.fixes({ limit: 1 });
    return { digests: countOf("session_digest"), fixes, inbox: countOf("inbox"), insights };
  } catch (error) {
    if (error instanceof MemoryError && error.code === "disabled") return undefined;
    throw error;
  }
}

function refusal(state: string): MemoryError {
  return new MemoryError("disabled", `Recording is ${state}. Turn it on, and import again.`);
}
