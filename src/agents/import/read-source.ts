import { basename, dirname } from "node:path";
import { crc32 } from "node:zlib";
import type { MemoryEvent } from "../../api/events";
import { LIMITS } from "../../api/limits";
import { afterLeadingMove } from "../../platform/folder-moves";
import { contentHash } from "../../platform/hashes";
import { readJson, writeJson } from "../../platform/json-file";
import { escapeRegExp } from "../../platform/strings";
import { fieldsOf, numberAt, textAt, type JsonObject } from "../fields";
import { bareName, type ReadableHost, type TranscriptLine, type Transcript } from "../hosts/transcript";
import { relativeTo } from "../tool-calls/tool-call";
import type { TranscriptFile } from "../transcript-file";
import { EventBuilder } from "./event-builder";
import { asSomeoneElses } from "./whose";

/** Raise this when the readers would find more in the same transcript. Every file is then read again. */
const VERSION = 2;

export interface ImportBookmark {
  /** The file's size and time, once nothing in it is left to read. */
  stamp?: string;
  /** How many lines come before the last turn, and their checksum. */
  lines: number;
  crc: number;
}

/** How far each file has been read. Losing them costs only time, since the events' ids keep out repeats. */
export class Bookmarks {
  private readonly marks: JsonObject;
  private isChanged = false;

  constructor(
    private readonly file: string,
    private readonly host: string,
  ) {
    this.marks = fieldsOf(readJson(file));
  }

  get(path: string): ImportBookmark {
    const mark = fieldsOf(this.marks[this.keyOf(path)]);
    return { stamp: textAt(mark, "stamp"), lines: numberAt(mark, "lines") ?? 0, crc: numberAt(mark, "crc") ?? 0 };
  }

  /** The time up to which an older version imported this file. */
  readBefore(path: string): number {
    const stamps = Array.from({ length: VERSION - 1 }, (_, at) => textAt(fieldsOf(this.marks[this.keyOf(path, at + 1)]), "stamp"));
    return Math.max(0, ...stamps.map((stamp) => Number(stamp?.split(" ")[1]) || 0));
  }

  set(path: string, mark: ImportBookmark): void {
    this.marks[this.keyOf(path)] = mark;
    this.isChanged = true;
  }

  save(): void {
    if (this.isChanged) writeJson(this.file, this.marks);
    this.isChanged = false;
  }

  private keyOf(path: string, version = VERSION): string {
    return contentHash(`${version} ${this.host} ${path}`);
  }
}

/** A chunk of a file. Once its events are recorded, a later run may start at its bookmark. */
export interface Chunk {
  events: MemoryEvent[];
  passedOver?: { kind: "unknown" | "unreadable" | "overlong"; lines: number };
  bookmark?: ImportBookmark;
  /** With the last chunk: the calls in the whole file, and those that were not understood. */
  calls?: { all: number; unknown: number };
}

export async function* readSource(
  host: ReadableHost,
  source: Transcript,
  file: TranscriptFile,
  from: ImportBookmark,
): AsyncGenerator<Chunk, void, void> {
  const { path, kind, root, modified } = source;
  const whole = { stamp: transcriptStamp(source), lines: 0, crc: 0 };
  if (kind === "note") return yield { events: [await noteOf(host, source, file)], bookmark: whole };
  const builder = new EventBuilder(host, { session: host.transcripts.sessionOf?.(path) ?? bareName(path), cwd: root, time: modified });
  const placed = (event: MemoryEvent): MemoryEvent[] =>
    source.isSomeoneElses ? asSomeoneElses(event) : [root ? rebased(event, root) : event];
  const take = (parsed: TranscriptLine): MemoryEvent[] => builder.take(parsed).flatMap(placed);
  if (kind === "chat" && host.transcripts.readChat) {
    const { lines, unreadable } = await (source.read?.() ?? host.transcripts.readChat(file));
    for (const parsed of lines) yield { events: take(parsed) };
    const isOver = !builder.isMidTurn;
    return yield {
      events: builder.finish().flatMap(placed),
      passedOver: { kind: "unreadable", lines: unreadable },
      bookmark: isOver ? whole : undefined,
      calls: source.isSomeoneElses ? undefined : builder.callCounts,
    };
  }

  const read = host.transcripts.lineReader();
  let [here, turnStart] = [
    { lines: 0, crc: 0 },
    { lines: from.lines, crc: from.crc },
  ];
  for await (const text of file.lines()) {
    const before = here;
    if (before.lines === from.lines && before.crc !== from.crc) break;
    here = { lines: before.lines + 1, crc: crc32(text ?? "", before.crc) };
    const isNew = here.lines > from.lines;
    const line = fieldsOf(text);
    const parsed = read(line);
    if (!isNew) {
      // A later line may finish, change or take back what this one began.
      if (parsed) builder.take(parsed);
    } else if (parsed) {
      const events = take(parsed);
      // A prompt may be typed while a command runs, and that command's result is still to come.
      if (builder.isBetweenCalls && events.some((event) => event.type === "message" && event.role === "user")) turnStart = before;
      if (events.length > 0) yield { events, bookmark: turnStart };
    } else {
      const why = text === undefined ? "overlong" : Object.keys(line).length > 0 ? "unknown" : "unreadable";
      yield { events: [], passedOver: { kind: why, lines: 1 } };
    }
  }
  // The file was rewritten, and not added to.
  if (from.lines > 0 && here.lines <= from.lines) return yield* readSource(host, source, file, { lines: 0, crc: 0 });
  const stamp = builder.isMidTurn ? undefined : whole.stamp;
  yield { events: builder.finish(), bookmark: { ...turnStart, stamp }, calls: builder.callCounts };
}

export function transcriptStamp({ size, modified, isSomeoneElses }: Transcript): string {
  return `${size} ${modified}${isSomeoneElses ? " someone else's" : ""}`;
}

async function noteOf(host: ReadableHost, { path, modified }: Transcript, file: TranscriptFile): Promise<MemoryEvent> {
  const text = await file.whole(LIMITS.noteBytes);
  const name = `${basename(dirname(dirname(path)))}/${basename(path).replace(/\.md$/i, "")}`;
  return { type: "note", agent: host.name, name, text, time: new Date(modified).toISOString() };
}

/** Makes an event's paths relative to the root that its session had, which may be a worktree or a folder on another machine. */
function rebased(event: MemoryEvent, root: string): MemoryEvent {
  // A drive letter would pass for a folder's name on another system.
  const within = (path: string): string => relativeTo(root, path) ?? path.replace(/^(?=[a-z]:)/i, process.platform === "win32" ? "" : "/");
  if ("path" in event) return { ...event, path: within(event.path), from: event.from && within(event.from) };
  if (event.type !== "exec") return event;
  const { command, cwd } = afterLeadingMove(event);
  return { ...event, command, cwd: cwd && within(cwd), output: event.output && withoutRoot(event.output, root) };
}

/** An error then names its file as the workspace does. */
function withoutRoot(output: string, root: string): string {
  return output.replace(new RegExp(`(?<=^|[\\s"'(])${escapeRegExp(root)}[\\\\/](?=[\\w.])`, "g"), "");
}
