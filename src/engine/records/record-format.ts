import type { Source } from "../../api/archive";
import { splitLines } from "../../platform/decode-text";
import { parseJson } from "../../platform/json";
import { localClock, localDay, localTimestamp } from "../../platform/local-time";
import { codeSpan, codeSpansIn } from "../../platform/markdown";
import { findFences, frontMatter } from "../text/fields";
import { EVENT_HEADINGS, kindOf, type CondensedEvent, type RecordedEvent } from "./event-kinds";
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

export type ParsedEvent = CondensedEvent & { time: number; branch?: string };

/** Exactly as `formatEvent` writes it. `EVENT_TIME` also finds the shorter times that others write. */
const HEADING = /^(.+) · (\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d) ([+-]\d\d:\d\d)$/;
/** One event, for a reader with no Markdown parser. Any heading ends it, but not one in a fenced block. */
export const SECTION = /^## [^\n]*\n(?:(`{3,})[^\n]*\n(?:[^\n]*\n)*?\1\n|(?!#+ )[^\n]*\n)*/gm;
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
export function parseHeader(text: string): RecordHeader | undefined {
  const block = findFences(splitLines(text.replace(/^\ufeff/, ""))).block.join("\n");
  const field = (key: string): string | undefined => {
    const value = new RegExp(`^${key}: (.+)`, "m").exec(block)?.[1];
    return value?.startsWith('"') ? (parseJson(value) as string | undefined) : value;
  };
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
  return `\n## ${label} · ${stamp}\n\n${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** The time is `NaN` for a heading that is not an event's. */
export function parseHeading(heading: string): { label: string; time: number } {
  const [, label = "", day, clock, zone] = HEADING.exec(heading) ?? [];
  return { label, time: Date.parse(`${day}T${clock}${zone}`) };
}

/** The reverse of `formatEvent`. Its body runs from `start` to the next heading. Gives nothing for a section that a person wrote. */
export function parseEvent(heading: string, lines: string[], start = 0): ParsedEvent | undefined {
  const { label, time } = parseHeading(heading);
  const titled = EVENT_HEADINGS.get(label);
  if (!titled || Number.isNaN(time)) return undefined;
  const { branch, ...written } = bodyOf(lines, start);
  const rest = kindOf(titled).read(written);
  return rest && { ...({ ...titled, ...rest } as CondensedEvent), time, ...(branch !== undefined && { branch }) };
}

export function parseSection(text: string): ParsedEvent | undefined {
  const [heading, ...body] = text.trim().split("\n");
  return parseEvent(heading.slice("## ".length), body);
}

/** An event with what its record's front matter says of it. */
export function inRecord(
  event: ParsedEvent,
  { agent, session, branch }: Pick<RecordHeader, "agent" | "session" | "branch">,
  source: Source,
): RecordedEvent {
  return { ...event, branch: (event.branch ?? branch) || undefined, agent, session, source };
}

/** For a line of someone's Markdown in `raw/`, which as a heading could be read as an event. */
export function unlikeAnEvent(line: string): string {
  return line.replace(/ · (?=\d{4}-)/g, ", ");
}

function bodyOf(lines: string[], from: number): Body & { branch?: string } {
  const code = new Map<string, string>();
  let line = "";
  let branch: string | undefined;
  for (let at = from; at < lines.length && !/^#+ /.test(lines[at]); at++) {
    const [, fence, language] = /^(`{3,})(\w+)\s*$/.exec(lines[at]) ?? [];
    if (!fence) {
      if (BRANCH_LINE.test(lines[at].trim())) branch = codeSpansIn(lines[at])[0] ?? "";
      else line ||= lines[at].trim();
      continue;
    }
    const start = ++at;
    while (at < lines.length && lines[at].trimEnd() !== fence) at++;
    if (!code.has(language)) code.set(language, lines.slice(start, at).join("\n"));
  }
  return { line, spans: codeSpansIn(line), code: Object.fromEntries(code), branch };
}
