import type { EventType } from "./events";

export const LAYERS = ["note", "insights", "digest", "raw", "commit"] as const;
export type Layer = (typeof LAYERS)[number];

export function byLayer<Value>(valueOf: (layer: Layer) => Value): Record<Layer, Value> {
  return Object.fromEntries(LAYERS.map((layer) => [layer, valueOf(layer)])) as Record<Layer, Value>;
}

export type SourceType = "daily_note" | "long_term" | "observation" | "summary" | "commit";

/** How a command ended: `unknown` when there is no exit code and the output does not tell, or it was interrupted. */
export type Verdict = "passed" | "failed" | "unknown";

/**
 * `text` is outside the raw layer. In it, a `turn` is something said, an `action` is a command, edit or tool call, and an `echo` is
 * a question put to memory or its answer: made of other entries, and no evidence itself.
 */
export const ROLES = ["text", "turn", "action", "echo"] as const;
export type Role = (typeof ROLES)[number];

/** `main` is `MEMORY.md`, and `knowledge` is the knowledge base without its `inbox`. A `project` doc is searched, and nothing more is made of it. */
export type DocumentKind =
  "main" | "daily" | "knowledge" | "inbox" | "contradictions" | "timeline" | "session_digest" | "agent_digest" | "project";

/** What a digest or insight of ours is called where someone else's file has its name. */
export function autoName(path: string): string {
  return path.replace(/\.md$/, ".auto.md");
}

export function withoutAuto(path: string): string {
  return path.replace(/\.auto\.md$/, ".md");
}

/** One searchable piece of one file. It never crosses a heading. */
export interface Entry {
  /** Stable while the text is unchanged, and distinct for equal text in two places. */
  id: string;
  /** Relative to the workspace, with `/`. For a commit, `git:` and its id. */
  path: string;
  /** Counted from 1 in the file as saved, front matter included. */
  startLine: number;
  endLine: number;
  /** The heading path, joined by TITLE_SEPARATOR. Empty above the first heading. For later rows of a table, its header ends it. */
  title: string;
  /** Markdown without its heading, with secrets masked. */
  text: string;
  layer: Layer;
  sourceType: SourceType;
  /** ISO 8601, in UTC. */
  timestamp: string;
  /** The note gives no date, so `timestamp` is when its file last changed. */
  undated?: true;
  session?: string;
  agent?: string;
  tags: string[];
  /** Targets of Markdown and wiki links, as written. */
  links: string[];
  /** The workspace files that the note says it is about, or the first that the commit changed. */
  files?: string[];
  /** Only in the commit layer: its whole hash, and who wrote it. */
  commit?: string;
  author?: string;
  /** Only in the commit layer: it outlasts a rebase, and any change to what is masked. */
  messageHash?: string;
  document?: DocumentKind;
  /** Only in the raw layer. */
  role?: Role;
  /** The recorded event that it is, or is a piece of, with a command's verdict or a message's speaker. */
  event?: EventType;
  verdict?: Verdict;
  speaker?: string;
  /** Only for a note's entry that is nearly all fenced source code: the language that the fence names. */
  codeLanguage?: string;
  /** Whether its checkbox is ticked, if it is one item with a checkbox. */
  done?: boolean;
  hash: string;
  /** Counted from 0 among the entries of its file. */
  position: number;
}

/** What a reader must know before relying on an entry. `labels.ts` words them. */
export interface Marks {
  /** Also on the record that a corrected insight or lesson came from. */
  supersededBy?: string;
  /** The id of an entry that says otherwise, until a person settles which is true. */
  disputedBy?: string;
  /** The id of the commit that undid this one. */
  revertedBy?: string;
  pinned?: true;
  /** The archivist no longer holds it true or worth giving. */
  retired?: true;
  /** The code that it is about is gone or has been rewritten. */
  stale?: true;
  /** A sentence that says which. */
  staleReason?: string;
  /** A lesson that was learnt in another clone. */
  team?: true;
  /** It is in the person's own folder, for all their workspaces. Its `path` is absolute. */
  personal?: true;
  /** A personal note that was saved with nobody there. It is found, but not given unasked. */
  unconfirmed?: true;
}

/** An entry with what has been decided or found out about it since it was written. */
export interface MarkedEntry extends Entry, Marks {
  /** For a saved note with no heading: its first words, in Markdown. */
  name?: string;
  /** With `name`: the folder of the knowledge base that it is filed under. */
  noteKind?: NoteKind;
  /** For the opening of a decision record, which gives only a date or a status: what was decided, on one line. For a request, its words without a host's wrapping. */
  preview?: string;
  /** It carries the id of a note that we wrote, so what supersedes it supersedes all the note's sections. */
  standsForNote?: true;
  /** A proven fix's note, whose words only caption its error and its diff. Its title says more. */
  provenFix?: true;
  /** It rests on entries one layer down. */
  hasSources?: true;
  /** Only the wording of the later note says that it is superseded. A pin overrules the guess. */
  supersededByGuess?: true;
  /** It is out of git, and can be shared. */
  local?: true;
}

/** Where its text starts. The first entry under a heading starts at that heading. */
export function textLineOf({ startLine, endLine, text }: Entry): number {
  return Math.max(startLine, endLine - text.split("\n").length + 1);
}

/** At the end of a bullet in a digest or insight, pins it. */
export const PIN_MARK = "<!-- pinned -->";
const SPACED_PIN_MARK = new RegExp(` ?${PIN_MARK}`);

export function hasPinMark(text: string): boolean {
  return text.split("\n", 1)[0].trimEnd().endsWith(PIN_MARK);
}

export function withoutPinMark(text: string): string {
  return text.replace(SPACED_PIN_MARK, "");
}

/** The lines under a key finding that say who found it and how sure it is. */
export function evidenceLines(evidence: string, status: string, remarks: string): string[] {
  return [`Evidence: ${evidence}`, `Status: ${status}. ${remarks}`];
}
export const EVIDENCE_LINES = /\n +- (Evidence|Status): .*/g;
/** Captures the status. */
export const STATUS_LINE = /\n +- Status: ([^.\n]*).*/;

/** How the heading of an event in a record ends. Captures the day, the time and the zone. */
export const EVENT_TIME = / · (\d{4}-\d\d-\d\d) (\d\d:\d\d(?::\d\d)?)(?: ?([+-]\d\d:\d\d|Z))?/g;

/** Such a heading without its time, which would make equal events look unlike and match any query with a number. */
export function withoutStamp(title: string): string {
  return title.replace(EVENT_TIME, "");
}

/** What its headings add to its text. An entry that is only a heading has that as both. */
export function headingsOver({ title, text }: Pick<Entry, "title" | "text">): string {
  return title === text ? "" : withoutStamp(title);
}

/** Such a heading without its seconds and zone. */
export function toTheMinute(heading: string): string {
  return heading.replace(EVENT_TIME, (time) => time.replace(/(?<= \d\d:\d\d).*/, ""));
}

export const TITLE_SEPARATOR = " > ";

export function lastHeadingOf(title: string): string {
  return title.split(TITLE_SEPARATOR).at(-1) as string;
}

/** The folders of `knowledge_base/` that a note can be filed under, and what one note in each is called. */
export const NOTE_KINDS = {
  decisions: "decision",
  fixes: "fix",
  conventions: "convention",
  howto: "howto",
  gotchas: "gotcha",
  dead_ends: "dead_end",
  concepts: "concept",
  people: "person",
  papers: "paper",
  tech_history: "tech_history",
} as const;
export type NoteKind = keyof typeof NOTE_KINDS;
export const KIND_FOLDERS = Object.keys(NOTE_KINDS) as NoteKind[];

/** In either form, as in "Dead end" or `dead_ends`. */
export function noteKindOf(written = ""): NoteKind | undefined {
  const name = written.trim().toLowerCase().replace(/[ -]/g, "_");
  return KIND_FOLDERS.find((kind) => name === kind || name === NOTE_KINDS[kind]);
}
