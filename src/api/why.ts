import { splitPlace } from "./place";

export interface LineRange {
  /** Counted from 1. */
  startLine: number;
  endLine: number;
}

export interface WhyRequest {
  file: string;
  /** The whole file by default. */
  lines?: LineRange;
  /** Stands in for the file while it has unsaved changes. */
  text?: string;
  /** The one session that `isolateBySession` lets through. */
  callerSession?: string;
}

export interface WhyCommit {
  kind: "commit";
  commit: string;
  time: string;
  author: string;
  /** The subject. */
  text: string;
  body: string;
  /** Those of the lines asked about that still stand as it left them. */
  lines: LineRange[];
  /** Where the code was then, if that is another file or name. */
  file?: string;
  revertedBy?: string;
  /** The ids of the notes that correct or dispute it. */
  supersededBy?: string;
  disputedBy?: string;
}

export interface WhyUncommitted {
  kind: "uncommitted";
  text: string;
  lines: LineRange[];
}

export interface WhyEdit {
  /** Such as `Edited +2 −1: max = 20;`. */
  text: string;
  /** The failure that it was proven to fix. */
  fixed?: { command: string; error: string };
  path: string;
  startLine: number;
}

/** A request with the edits that it led to. An `edit` is the same with no recorded request, and has the text of its latest edit. */
export interface WhyWork {
  kind: "request" | "edit";
  time: string;
  text: string;
  /** What the person said last before the edits, if that was only a word or two more. */
  followUp?: string;
  reply?: string;
  agent: string;
  session: string;
  path: string;
  startLine: number;
  /** Newest first. */
  edits: WhyEdit[];
  commit?: string;
  /** The commit's hash was recorded, or the edits' text is in the change, or they only changed the same file. */
  linkedBy: "hash" | "text" | "file";
}

export interface WhyNote {
  kind: "lesson" | "note";
  id: string;
  /** Missing for a note that gives no date. */
  time?: string;
  text: string;
  path: string;
  startLine: number;
  /** Why it may not hold. */
  cautions: string[];
}

export type WhyItem = WhyCommit | WhyUncommitted | WhyWork | WhyNote;

export interface Why {
  file: string;
  lines?: LineRange;
  /** Lessons and notes. Then the changes, newest first, each followed by the work behind it. Last, a whole file's other recorded work, or for lines the notes on their file. */
  items: WhyItem[];
  /** Whether a limit left some out. */
  more: boolean;
  /** Sentences on what could not be followed. */
  remarks: string[];
}

/** A single line is a range of one. */
export function parsePlace(place: string): Pick<WhyRequest, "file" | "lines"> {
  const { file, startLine, endLine } = splitPlace(place);
  return file && startLine !== undefined ? { file, lines: { startLine, endLine: endLine ?? startLine } } : { file: place };
}
