import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Source } from "../../api/archive";
import { LIMITS } from "../../api/limits";
import { splitLines } from "../../platform/decode-text";
import { groupBy } from "../../platform/grouping";
import { listFolder } from "../../platform/list-folder";
import { recordFile, type Sessions } from "../capture/sessions";
import type { RecordedEvent } from "../records/event-kinds";
import { eventTimesIn, nameStampIn, parseHeader, recordedEvents, type RecordHeader } from "../records/record-format";
import { conversationKey, inTimeOrder } from "../records/turns";
import type { Redactor } from "../redaction/redactor";
import type { Withdrawn } from "../status/withdrawn";
import { cameThroughGit } from "../store/came-through-git";
import type { Layout } from "../store/layout";
import { fileLinesOf } from "../store/memory-files";
import { taskEvents } from "./task-events";

export interface RecordServices {
  layout: Layout;
  sessions: Sessions;
  redact: Redactor;
}

/** One agent's conversation, since work is handed over between the agents of one session too. */
export interface RecentSession {
  agent: string;
  session: string;
  /** Where its latest record began. */
  branch?: string;
  worktree?: string;
  /** Of its last event. */
  time: number;
  /** Reads its latest records, without what was forgotten. Oldest first, and masked only as they were when recorded. */
  events(): RecordedEvent[];
}

interface Glance {
  written: number;
  file: string;
  header: RecordHeader;
  time: number;
}

/** A record's name starts with its time, so only this many of each agent's are opened, however many there are. */
const NEWEST_OF_AN_AGENT = 24;
const RECORDS_OF_A_SESSION = 3;
const GLANCE_BYTES = { head: 2048, tail: 16_384 };

/** The sessions that were last recorded here, newest first. */
export function recentSessions(services: RecordServices, withdrawn?: Withdrawn): RecentSession[] {
  const { layout, sessions } = services;
  const raw = layout.localDir("raw");
  const newest = listFolder(raw)
    .filter((folder) => folder.isDirectory())
    .flatMap(({ name: folder }) =>
      listFolder(join(raw, folder))
        .flatMap((file) => (nameStampIn(file.name) && file.isFile() ? file.name : []))
        .sort()
        .slice(-NEWEST_OF_AN_AGENT)
        .map((name) => join(raw, folder, name)),
    );
  if (newest.length === 0) return [];
  // One that began long ago may still be going on.
  const open = sessions.listed().flatMap(({ record }) => recordFile(layout, record) ?? []);
  const isAnyones = cameThroughGit(layout);
  const glances = [...new Set([...newest, ...open.slice(-NEWEST_OF_AN_AGENT)])]
    .filter((file) => layout.contains(file) && !isAnyones(layout.pathOf(file)))
    .flatMap((file) => glanceAt(file) ?? [])
    // Records that begin and end in the same second differ only in the random end of their names.
    .sort((one, other) => one.time - other.time || (nameStampIn(one.file) === nameStampIn(other.file) ? one.written - other.written : 0));
  return Array.from(groupBy(glances, ({ header }) => conversationKey(header)).values(), (own): RecentSession => {
    const { header, time } = own[own.length - 1];
    const events = (): RecordedEvent[] =>
      inTimeOrder(own.slice(-RECORDS_OF_A_SESSION).flatMap((record) => eventsOf(record, withdrawn, services)));
    return { agent: header.agent, session: header.session, branch: header.branch, worktree: header.worktree, time, events };
  })
    .sort((one, other) => one.time - other.time)
    .reverse();
}

/** Whose it is and when it ends, from its two ends. A file's own time only says when it was imported or restored. */
function glanceAt(file: string): Glance | undefined {
  let handle: number | undefined;
  try {
    const opened = (handle = openSync(file, "r"));
    const { size, mtimeMs: written } = fstatSync(opened);
    const read = (from: number, length: number): string => {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.toString("utf8", 0, readSync(opened, bytes, 0, length, Math.max(from, 0)));
    };
    const header = size <= LIMITS.noteBytes ? parseHeader(splitLines(read(0, GLANCE_BYTES.head).replace(/^\ufeff/, ""))) : undefined;
    if (!header) return undefined;
    const timesIn = (length: number): number[] => eventTimesIn(read(size - length, length));
    const last = timesIn(GLANCE_BYTES.tail);
    return { file, header, written, time: (last.length > 0 ? last : timesIn(size)).reduce((most, time) => Math.max(most, time), 0) };
  } catch {
    // Status names the files that cannot be read.
    return undefined;
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}

function eventsOf({ file, header }: Glance, withdrawn: Withdrawn | undefined, { layout }: RecordServices): RecordedEvent[] {
  const path = layout.pathOf(file);
  const lines = fileLinesOf(layout, path);
  const events = recordedEvents(path, lines, header);
  if (!withdrawn) return events;
  const moved = withdrawn.events.flatMap((entry) => (entry.path === path && placeOf(entry, events, lines)) || []);
  return taskEvents(events, { ...withdrawn, events: moved });
}

/** The nearest with its heading. A long event is several entries, and goes whole if any of them is withdrawn. */
function placeOf({ title, startLine }: Withdrawn["events"][number], events: RecordedEvent[], lines: string[]): Source | undefined {
  const distance = (source: Source): number => Math.max(source.startLine - startLine, startLine - source.endLine, 0);
  return events
    .map(({ source }) => source)
    .filter((source) => title.includes(lines[source.startLine - 1].replace(/^#+/, "").trim()))
    .sort((one, other) => distance(one) - distance(other))
    .at(0);
}
