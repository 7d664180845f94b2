import { stripVTControlCharacters } from "node:util";
import type { Source } from "../../api/archive";
import { parseJson } from "../../platform/json";
import { epochMs } from "../../platform/local-time";
import { oneLine } from "../../platform/strings";
import { isToolLog } from "../../workspace/memory-folder";
import { linesOverlap } from "../records/citations";
import { inRecord, parseEvent, RECORDER } from "../records/record-format";
import type { RecordedEvent } from "../records/event-kinds";
import { isFailedStatus } from "../records/events/tool";
import { readFrontMatter } from "../store/front-matter";
import { dateOfNote } from "../store/note-dates";
import { outlineMarkdown, startsBlock } from "../store/outline";
import { pathFactsOf } from "../store/path-facts";
import { findDate } from "../text/dates";
import { firstField } from "../text/fields";

/** A paragraph or top-level bullet of a record that an agent or a person wrote. */
export interface Passage {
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
  passages: Passage[];
  warnings: string[];
}

export interface RawText {
  path: string;
  lines: string[];
  mtime: number;
  /** Lines that were forgotten, from which nothing may be derived. */
  forgotten: Source[];
}

export function parseRawRecord(given: RawText): RawRecord {
  // Agents paste coloured output into their records.
  const text = { ...given, lines: given.lines.map((line) => (line.includes("\x1b") ? stripVTControlCharacters(line) : line)) };
  const record = isToolLog(text.path) ? parseToolCalls(text) : parseMarkdown(text);
  const isKept = ({ source }: { source: Source }): boolean => !text.forgotten.some((range) => linesOverlap(range, source));
  return { ...record, events: record.events.filter(isKept), passages: record.passages.filter(isKept) };
}

function describe({ path, lines, mtime }: RawText, fields: Map<string, string[]>): RawRecord {
  const place = pathFactsOf(path);
  return {
    path,
    agent: oneLine(firstField(fields, "agent") ?? place.agent ?? "unknown", 100),
    // A log of tool calls belongs with the Markdown record of the same name.
    session: oneLine(firstField(fields, "session", "session_id") ?? place.session ?? path.replace(/^.*\/raw\/|\.\w+$/gi, ""), 200),
    time: dateOfNote(path, fields, lines.slice(0, 20), () => {})?.getTime() ?? Math.floor(mtime),
    ours: firstField(fields, "recorded_by") === RECORDER,
    events: [],
    passages: [],
    warnings: [],
  };
}

function parseMarkdown(text: RawText): RawRecord {
  const { path, lines } = text;
  const { fields, close } = readFrontMatter(lines);
  const record = describe(text, fields);
  const header = { ...record, branch: firstField(fields, "branch") };
  const outline = outlineMarkdown(lines, close + 1);
  const sourceOf = (from: number, to: number): Source => {
    while (to > from + 1 && lines[to - 1].trim() === "") to--;
    return { path, startLine: from + 1, endLine: to };
  };
  for (const { headings, start, body, end } of outline.sections) {
    const event = parseEvent(headings.at(-1) ?? "", lines.slice(body, end));
    if (event) {
      record.events.push(inRecord(event, header, sourceOf(start, end)));
      continue;
    }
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
  const record = describe(text, new Map());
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
