import type { Source } from "../../api/archive";
import { EVENT_TIME } from "../../api/entry";
import { localClock, localDay, localTimestamp } from "../../platform/local-time";
import { codeSpan, codeSpansIn, OPENS_CODE } from "../../platform/markdown";
import { findFences, firstField, frontMatter, plainFields } from "../text/fields";
import { EVENT_HEADINGS, kindOf, type CondensedEvent, type RecordedEvent, type Titled } from "./event-kinds";
import type { Body } from "./events/event-kind";

export const RECORDER = "workspace-memory";

export interface RecordHeader {
  agent: string;
  session: string;
  timestamp: string;
  branch?: string;
  /** Missing in the main checkout, and where it is not known. */
  worktree?: string;
  model?: string;
  task_id?: string;
  tokens_used?: number;
}

/** Any other key in a record's front matter is a person's. */
export const HEADER_KEYS: string[] = [
  "agent",
  "session",
  "timestamp",
  "branch",
  "worktree",
  "model",
  "task_id",
  "tokens_used",
] satisfies (keyof RecordHeader)[];

export type ParsedEvent = CondensedEvent & { time: number; branch?: string };

/** With the lines that it is on, counted from 1. */
type PlacedEvent = Omit<Source, "path"> & { event: ParsedEvent };

const HEADING_MARK = /^#+ +/;
const EVENT_HEADING = new RegExp(String.raw`^(\S.*)${EVENT_TIME.source}\s*$`);
/** How each event that is added to a record starts. */
export const EVENT_START = "\n## ";
const BRANCH_LINE = /^On (branch `.*`|no known branch)$/;

/** A record's name starts with this, so that names sort by time. */
export function nameStampOf(time: Date): string {
  return `${localDay(time)}_${localClock(time)}`.replace(/[-:]/g, "");
}

export function nameStampIn(path: string): string | undefined {
  return /(?:^|[\\/])(\d{8}_\d{6})_[^\\/]*\.md$/.exec(path)?.[1];
}

/** Starts the name of an agent's own note that is kept among its records. */
export const IMPORTED_NOTE = "note-";

/** Earlier releases wrote other things after the day. */
export function hasRecordName(name: string): boolean {
  return /^\d{8}_/.test(name) || name.startsWith(IMPORTED_NOTE);
}

export function formatHeader(header: RecordHeader): string {
  return frontMatter({ ...header, recorded_by: RECORDER });
}

/** The reverse of `formatHeader`, with no YAML parser. Gives nothing for a record that is not ours. */
export function parseHeader(lines: string[]): RecordHeader | undefined {
  const fields = plainFields(findFences(lines).block);
  const field = (key: string): string | undefined => firstField(fields, key);
  const [agent, session, timestamp = "", branch, worktree] = ["agent", "session", "timestamp", "branch", "worktree"].map(field);
  return agent && session && field("recorded_by") === RECORDER ? { agent, session, timestamp, branch, worktree } : undefined;
}

/**
 * Headings hold only our own words, and everything else is in code, so no event can pose as another.
 * `branch` is for an event that is not on the branch of its record's header, and is empty if it is not known.
 */
export function formatEvent(event: CondensedEvent, time: Date, branch?: string): string {
  const [label, ...blocks] = kindOf(event).write(event);
  if (branch !== undefined) blocks.push(branch ? `On branch ${codeSpan(branch)}` : "On no known branch");
  const stamp = localTimestamp(time).replace(/T(.{8})/, " $1 ");
  return `${EVENT_START}${label} · ${stamp}\n\n${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** It heads no event, and the time is `NaN`, if it has no stamp or no zone in it, as a person would write one. */
export function parseHeading(heading: string): { titled?: Titled; time: number } {
  const [, label = "", day, clock, zone] = EVENT_HEADING.exec(heading.replace(HEADING_MARK, "")) ?? [];
  const time = zone ? Date.parse(`${day}T${clock}${zone}`) : NaN;
  return { titled: Number.isNaN(time) ? undefined : EVENT_HEADINGS.get(label), time };
}

/** From the headings alone, for a piece of a record that may begin within a code block. */
export function eventTimesIn(text: string): number[] {
  return (text.match(/^## .+/gm) ?? []).flatMap((heading) => parseHeading(heading).time || []);
}

/** The reverse of `formatEvent`, with no Markdown parser, which a hook does not have. It passes over the sections that a person wrote. */
export function parseEvents(lines: string[]): PlacedEvent[] {
  const placed: PlacedEvent[] = [];
  for (let at = bodyOf(lines, 0).end; at < lines.length;) {
    const { end, branch, ...body } = bodyOf(lines, at + 1);
    const { titled, time } = parseHeading(lines[at]);
    const rest = titled && kindOf(titled).read(body);
    if (rest) {
      const event = { ...({ ...titled, ...rest } as CondensedEvent), time, ...(branch !== undefined && { branch }) };
      placed.push({ event, startLine: at + 1, endLine: at + 1 + lines.slice(at, end).findLastIndex((line) => line.trim() !== "") });
    }
    at = end;
  }
  return placed;
}

/** Parts the lines from `start` on at each heading outside code, whether it is an event's or a person's. */
export function* sectionsOf(lines: string[], start: number): Generator<{ start: number; end: number }> {
  for (let end = start; start < lines.length; start = end) {
    end = bodyOf(lines, start + 1).end;
    yield { start, end };
  }
}

/** For the text of one event. */
export function parseSection(text: string): ParsedEvent | undefined {
  return parseEvents(text.split("\n")).at(0)?.event;
}

/** A record's events, each with what its front matter says of it. */
export function recordedEvents(path: string, lines: string[], header: Pick<RecordHeader, "agent" | "session" | "branch">): RecordedEvent[] {
  const { agent, session, branch } = header;
  return parseEvents(lines).map(({ event, ...place }) => ({
    ...event,
    branch: (event.branch ?? branch) || undefined,
    agent,
    session,
    source: { path, ...place },
  }));
}

/**
 * For a line of someone's Markdown in `raw/`, which as a heading could be read as an event.
 * What it gives must never change: `keepNote` stores hashes of it, and would bring back a line that was deleted.
 */
export function unlikeAnEvent(line: string): string {
  return line.replace(/ · (?=\d{4}-)/g, ", ");
}

/** It runs to the next heading outside code, which is at `end`. */
function bodyOf(lines: string[], from: number): Body & { branch?: string; end: number } {
  const code = new Map<string, string>();
  let line = "";
  let branch: string | undefined;
  let at = from;
  for (; at < lines.length && !HEADING_MARK.test(lines[at]); at++) {
    const [, fence, language] = OPENS_CODE.exec(lines[at]) ?? [];
    if (!fence) {
      if (BRANCH_LINE.test(lines[at].trim())) branch = codeSpansIn(lines[at])[0] ?? "";
      else line ||= lines[at].trim();
      continue;
    }
    const start = ++at;
    while (at < lines.length && !lines[at].trimStart().startsWith(fence)) at++;
    if (!code.has(language)) code.set(language, lines.slice(start, at).join("\n"));
  }
  return { line, spans: codeSpansIn(line), code: Object.fromEntries(code), branch, end: at };
}
