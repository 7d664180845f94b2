import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { fieldsOf, type JsonObject } from "../fields";
import type { Speaker } from "../messages";
import type { HostTools, ToolCall } from "../tool-calls/tool-call";
import type { TranscriptFile } from "../transcript-file";

/** All that an import needs of an agent, or of a tool that saves agents' sessions. */
export interface ReadableHost {
  name: string;
  title: string;
  tools: HostTools;
  transcripts: TranscriptFormat;
}

/** Where a host keeps its past sessions, and how they are read. */
export interface TranscriptFormat {
  /** They are copies of other agents' sessions, kept in the project, and so may be anyone's. */
  isCopy?: boolean;
  /** The files to read in a folder. */
  pattern: RegExp;
  folders(editorStorage?: string): string[];
  /** This workspace's files, where that takes more than reading the start of each in `folders`. */
  find?(search: TranscriptSearch): Promise<Transcript[]>;
  /** Recognises a file that is no log of lines, or whose lines name no folder. */
  identify?(file: TranscriptFile, search: TranscriptSearch): Promise<{ kind: Transcript["kind"]; cwd?: string } | undefined>;
  /** The session of a file that does not name it, where that is not the file's own name. */
  sessionOf?(path: string): string;
  /** Leaves out the files that repeat another. */
  withoutRepeats?(found: Transcript[]): Transcript[];
  lineReader(): LineReader;
  readChat?(file: TranscriptFile): Promise<Chat>;
}

export interface Chat {
  lines: TranscriptLine[];
  unreadable: number;
}

export interface TranscriptSearch {
  workspace: string;
  /** The editor's own storage for this workspace. */
  storage?: string;
  checkouts: string[];
  isOurs: (folder: string) => boolean;
  /** The checkout of ours that holds a folder. */
  rootOf: (folder: string) => string | undefined;
  signal?: AbortSignal;
  /** `folder` is where their sessions ran, if they do not say. */
  examine: (paths: string[], folder?: string) => Promise<Transcript[]>;
  parseJsonc: (text: string) => unknown;
}

export interface Transcript {
  path: string;
  kind: "transcript" | "chat" | "note";
  /** The folder that stands for the workspace in its paths. */
  root?: string;
  isOurs: boolean;
  isSomeoneElses?: boolean;
  size: number;
  modified: number;
  /** For a chat that is no file. */
  read?: () => Promise<Chat>;
}

/** Where and when a line was written. What it leaves out stays as the lines before had it. */
export interface LineContext {
  session?: string;
  cwd?: string;
  branch?: string;
  model?: string;
  time?: string | number;
  /** Where the time is only near, the span in which it lies. */
  earliest?: number;
  latest?: number;
  /** Another agent gave the orders here, and the replies went to it. */
  isSubagent?: boolean;
}

/** What one line of any host's transcript may tell. */
export type TranscriptStep =
  /** The person's, unless it says otherwise. One that `isMidTurn`, such as an answer or a correction, starts no turn. */
  | {
      kind: "prompt";
      text: string;
      speaker?: Speaker;
      isMidTurn?: boolean;
      /** When the host began a turn for it, whoever wrote it. That is before its hook ran. */
      began?: string;
    }
  | { kind: "reply"; text: string }
  | { kind: "call"; id: string; name: string; input: unknown }
  | ({ kind: "result"; id: string } & Pick<ToolCall, "output"> &
      Partial<Pick<ToolCall, "result" | "failed" | "durationMs" | "isRunning" | "isLate">>)
  /** A call that the reader itself can make nothing of. One of a tool that the host does not list is counted without this. */
  | { kind: "unknown-call" }
  | { kind: "todo"; id: string; open: string[]; done: string[] }
  | { kind: "summary"; text: string }
  /** The person took back their last turns, or all since their prompt of this time. */
  | ({ kind: "rollback" } & ({ turns: number } | { since: string }))
  | { kind: "turn-end" }
  | { kind: "session-end" };

export interface TranscriptLine extends LineContext {
  steps: TranscriptStep[];
  /** Names the line also in the copy that a forked or resumed session makes. */
  origin?: string;
  /** A hook would have given the events of these steps other ids. */
  hasOwnIds?: boolean;
}

/** Reads the lines of one transcript in order. Gives nothing for a line of a kind that it does not know. */
export type LineReader = (line: JsonObject) => TranscriptLine | undefined;

export const JSON_LINES = /\.jsonl(\.gz)?$/i;
const TAIL_BYTES = 256 * 1024;
/** Enough for a long turn. */
export const CATCH_UP_BYTES = 4 * 1024 * 1024;
/** For the rare hook that has to look many turns back. */
export const LONG_TAIL_BYTES = 16 * 1024 * 1024;

export function bareName(path: string): string {
  return basename(path).replace(/(\.jsonl?)?(\.gz)?$/i, "");
}

/** Unlike `listFolder`, this and `transcriptFilesIn` throw for a folder that cannot be read, so that an import does not just find nothing. */
export function foldersIn(folder: string): string[] {
  return existsSync(folder)
    ? readdirSync(folder, { withFileTypes: true }).flatMap((each) => (each.isDirectory() ? join(folder, each.name) : []))
    : [];
}

/** At any depth. Links to folders are not followed. */
export function transcriptFilesIn(folder: string, wanted: RegExp): string[] {
  if (!existsSync(folder) || /^(node_modules|\.git)$/.test(basename(folder))) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((each) => {
    const path = join(folder, each.name);
    return each.isDirectory() ? transcriptFilesIn(path, wanted) : wanted.test(path.replaceAll("\\", "/")) ? path : [];
  });
}

/** The last lines that hold this text, newest first. */
export function latestLines(transcript: string | undefined, holding: string, bytes = TAIL_BYTES): JsonObject[] {
  if (!transcript?.endsWith(".jsonl") || !statSync(transcript, { throwIfNoEntry: false })?.isFile()) return [];
  return tailOf(transcript, bytes)
    .split("\n")
    .filter((line) => line.includes(holding))
    .map(fieldsOf)
    .reverse();
}

/** What a reader makes of those lines, oldest first, without a subagent's. */
export function latestSteps(read: LineReader, ...tail: Parameters<typeof latestLines>): (TranscriptStep & Pick<LineContext, "time">)[] {
  const lines = latestLines(...tail)
    .reverse()
    .flatMap((line) => read(line) ?? []);
  return lines.flatMap(({ steps, time, isSubagent }) => (isSubagent ? [] : steps.map((step) => ({ ...step, time }))));
}

export function tailOf(path: string, bytes: number): string {
  const { size } = statSync(path);
  const [tail, file] = [Buffer.alloc(Math.min(size, bytes)), openSync(path, "r")];
  readSync(file, tail, { position: size - tail.length });
  closeSync(file);
  return tail.toString();
}
