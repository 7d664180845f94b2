import type { Warning } from "../platform/errors";
import type { ContextSection } from "./context-text";
import type { Layer, Marks } from "./entry";
import type { Why, WhyRequest } from "./why";

/** Lines of a memory file that a statement comes from. */
export interface Source {
  path: string;
  startLine: number;
  endLine: number;
}

export interface Filters {
  layer?: string;
  agent?: string;
  session?: string;
  /** An ISO date or time, a span back from now such as `7d`, or words such as `yesterday`. */
  since?: string;
  until?: string;
}

export interface ContextRequest {
  query: string;
  /** As in a search. They hold for all of the context, even for what is pinned. */
  filters?: Filters;
  /** A ceiling in o200k_base tokens, not an amount to fill. */
  maxTokens?: number;
  /** The agent that will read it, and its session. What it did there is left out, since it knows. */
  agent?: string;
  session?: string;
  now?: string;
  assumeCurrent?: boolean;
  /** Gives each source its `section` and `text`, for a caller that frames the quotes itself. */
  withQuotes?: boolean;
}

export interface Context {
  text: string;
  tokens: number;
  maxTokens: number;
  /** What each layer's quotes take of `tokens`. The rest is headings and the frame. */
  tokensByLayer: Record<Layer, number>;
  sources: (Source & { id: string; layer: Layer; section?: ContextSection; text?: string })[];
  mode: "hybrid" | "keyword" | "markdown";
  reason?: string;
  warnings?: Warning[];
  /** When nothing was found: why the profile may have missed what memory holds. */
  profileNote?: string;
}

export interface Fix {
  id: string;
  /** The command that failed and then passed. */
  command: string;
  /** The telling lines of its failure. */
  error: string;
  /** The changed files, the most related to the error first. */
  files: string[];
  diffs: { path: string; diff: string }[];
  /** Commands that ran in between and may be the cure. */
  steps: string[];
  /** How many other files and commands changed meanwhile, with nothing to link them to the error. */
  leftOut?: number;
  /** Another error came next, and needed a cure of its own before the pass. */
  isPartial?: true;
  /** When it passed. */
  time: string;
  agent: string;
  /** `PATH:LINE` of the failure in its raw record. */
  source: string;
  /** `PATH:LINE` of the passing run. */
  proof: string;
}

/** What a hook has found out about an error, so that the look-up need not go over every record again. */
export interface FixLeads {
  /** The failures that may have a fix. */
  leads: { path: string; time: number }[];
  /** All the records, as it found them. */
  records: { path: string; file: string; size: number; mtime: number; ctime: number }[];
}

export interface FixResult {
  fixes: Fix[];
  /** Times when this error went away with nothing changed. */
  flaky: Pick<Fix, "command" | "error" | "time" | "source" | "proof">[];
}

export interface TimelineRequest {
  /** Such as `today` or `last week`. A span such as `7d` runs to now. `since` and `until` narrow it. */
  period?: string;
  since?: string;
  /** Also takes a timeline's `earlier`. */
  until?: string;
  /** Only what changed or named this workspace file. */
  file?: string;
  agent?: string;
  session?: string;
  /** As for `fix`. */
  callerSession?: string;
  kinds?: TimelineItem["kind"][];
  /** The latest this many. */
  limit?: number;
}

/** Only a note has marks: what happened stays true of its time, but a note may have been overtaken. */
export interface TimelineItem extends Marks {
  time: string;
  kind: "command" | "failure" | "fix" | "edit" | "tool" | "message" | "record" | "note";
  /** One line. */
  text: string;
  agent?: string;
  session?: string;
  files: string[];
  path: string;
  startLine: number;
}

export interface Timeline {
  /** Oldest first. */
  items: TimelineItem[];
  /** Whether the limit left out earlier ones. */
  more: boolean;
  /** The `until` that lists them. */
  earlier?: string;
}

export interface Digested {
  /** Raw records in all, and those that were new or changed. */
  records: number;
  analysed: number;
  /** Paths of files that this run wrote or removed. */
  written: string[];
  removed: string[];
  fixes: number;
  warnings: Warning[];
}

/** One of `id`, `matching` and `since`. Nothing is deleted without `confirmed`. */
export interface EraseRequest {
  id?: string;
  matching?: string;
  since?: string;
  confirmed?: boolean;
}

export interface Erased {
  /** False when this only says what would go. */
  erased: boolean;
  items: (Source & { text: string })[];
  /** People's own notes that also hold the text, or were shared from it. They are never changed. */
  left: string[];
}

export interface Archive {
  /** Runs the archivist now. */
  digest(): Promise<Digested>;
  /** `callerSession` is the one session that `isolateBySession` lets through. The most recent is the default. */
  fix(error: string, callerSession?: string, found?: FixLeads): Promise<FixResult>;
  markFix(request: { id: string; wrong: boolean }): Promise<{ id: string; wrong: boolean }>;
  timeline(request?: TimelineRequest): Promise<Timeline>;
  /** The commits, requests, lessons and notes behind some code. It needs no records, and no memory to be started. */
  why(request: WhyRequest): Promise<Why>;
  /** The text of any commit that a search or `why` names. `file` is one that it changed, for a commit of a nested repository. */
  commitPage(request: { path: string; file?: string }): Promise<string>;
  erase(request: EraseRequest): Promise<Erased>;
}
