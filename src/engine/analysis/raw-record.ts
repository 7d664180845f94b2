import type { Source } from "../../api/archive";
import { parseJson } from "../../platform/json";
import { epochMs } from "../../platform/local-time";
import { oneLine } from "../../platform/strings";
import { plainOutput } from "../../platform/terminal-output";
import { isToolLog } from "../../workspace/memory-folder";
import { blanked } from "../records/blanked";
import { overlapsAny } from "../records/citations";
import { parseHeader, recordedEvents } from "../records/record-format";
import type { RecordedEvent } from "../records/event-kinds";
import { isFailedStatus } from "../records/events/tool";
import { readFrontMatter, type FrontMatter } from "../store/front-matter";
import type { Layout } from "../store/layout";
import { fileLinesOf } from "../store/memory-files";
import { outlineMarkdown, startsBlock } from "../store/outline";
import { labelsOf } from "../store/parse-note";
import { pathFactsOf, sessionByFileName } from "../store/path-facts";
import { findDate } from "../text/dates";
import { firstField } from "../text/fields";

/** A paragraph or top-level bullet of a record that an agent or a person wrote. */
export interface WrittenPassage {
  headings: string[];
  text: string;
  source: Source;
}

export interface RawRecord {
  path: string;
  agent: string;
  session: string;
  time: number;
  /** We wrote it. */
  ours: boolean;
  events: RecordedEvent[];
  passages: WrittenPassage[];
  warnings: string[];
}

interface RawText {
  path: string;
  lines: string[];
  mtime: number;
}

/** As it is on disk now. One that gives no date has the time 0, since an mtime may only say when it was checked out. */
export function readRecord(layout: Layout, path: string): RawRecord {
  return parseRawRecord({ path, lines: fileLinesOf(layout, path), mtime: 0 });
}

export function parseRawRecord(given: RawText): RawRecord {
  // Agents paste coloured output into their records.
  const text = { ...given, lines: given.lines.map((line) => (line.includes("\x1b") ? plainOutput(line).replaceAll("\n", " ") : line)) };
  return isToolLog(text.path) ? parseToolCalls(text) : parseMarkdown(text);
}

/** Nothing may be derived from lines that are gone. */
export function withoutLines(record: RawRecord, gone: Source[]): RawRecord {
  const isGone = ({ source }: { source: Source }): boolean => overlapsAny(source, gone);
  return { ...record, events: blanked(record.events, isGone), passages: record.passages.filter((passage) => !isGone(passage)) };
}

function describe({ path, lines, mtime }: RawText, frontMatter: Pick<FrontMatter, "fields" | "close">): RawRecord {
  const { agent, session, date } = labelsOf({ path, lines, place: pathFactsOf(path), ...frontMatter });
  return {
    path,
    agent: agent ?? "unknown",
    session: session ?? sessionByFileName(path),
    time: date?.getTime() ?? Math.floor(mtime),
    ours: parseHeader(lines) !== undefined,
    events: [],
    passages: [],
    warnings: [],
  };
}

function parseMarkdown(text: RawText): RawRecord {
  const { path, lines } = text;
  const { fields, close } = readFrontMatter(lines);
  const record = describe(text, { fields, close });
  record.events = recordedEvents(path, lines, { ...record, branch: firstField(fields, "branch") });
  const eventStarts = new Set(record.events.map(({ source }) => source.startLine - 1));
  const outline = outlineMarkdown(lines, close + 1);
  const sourceOf = (from: number, to: number): Source => {
    while (to > from + 1 && lines[to - 1].trim() === "") to--;
    return { path, startLine: from + 1, endLine: to };
  };
  for (const { headings, start, body, end } of outline.sections) {
    if (eventStarts.has(start)) continue;
    for (let [from, at] = [body, body + 1]; at <= end; at++) {
      if (at < end && !startsBlock(outline, at)) continue;
      const written = lines.slice(from, at).join("\n").trim();
      if (written) record.passages.push({ headings, text: written, source: sourceOf(from, at) });
      from = at;
    }
  }
  return record;
}

function parseToolCalls(text: RawText): RawRecord {
  const record = describe(text, { fields: new Map(), close: -1 });
  const shown = (value: unknown): string => oneLine(typeof value === "string" ? value : (JSON.stringify(value) ?? ""), 300);
  const unread: number[] = [];
  text.lines.forEach((line, at) => {
    if (line.trim() === "") return;
    const call = parseJson(line.trim()) as Record<string, unknown> | undefined;
    if (typeof call?.tool !== "string") return void unread.push(at + 1);
    const found = findDate(shown(call.ts));
    const time = typeof call.ts === "number" ? epochMs(call.ts) : typeof found === "object" ? found.date.getTime() : record.time;
    if (record.events.length === 0) Object.assign(record, { time, agent: shown(call.agent ?? undefined) || record.agent });
    const failed = isFailedStatus(shown(call.status));
    const source = { path: text.path, startLine: at + 1, endLine: at + 1 };
    const agent = shown(call.agent ?? undefined) || record.agent;
    record.events.push({
      type: "tool",
      tool: shown(call.tool),
      input: shown(call.input),
      output: "",
      failed,
      time,
      agent,
      session: record.session,
      source,
    });
  });
  if (unread.length > 0)
    record.warnings.push(`Lines that are not JSON tool calls are passed over: ${unread.length}, the first at line ${unread[0]}.`);
  return record;
}
