export interface CommonFields {
  /** Without one, the event joins its agent's current session. */
  session?: string;
  /** `user` by default. */
  agent?: string;
  /** ISO 8601. Now by default. */
  time?: string;
  /** A repeat within the session is recorded once. */
  id?: string;
  /** These go in the record's front matter. */
  model?: string;
  task?: string;
  tokens?: number;
  /** The branch at the time, or empty if it is not known. The current one by default. */
  branch?: string;
  /**
   * It comes from a transcript, and is left out if it happened during a pause. One that hooks would not have
   * recorded under the same id is left out of a session in which they recorded that kind of event.
   * A `copy` is another tool's, and is left out of a session that its agent's hooks or transcript have told of.
   */
  imported?: "once" | "unless hooked" | "copy";
  /** Where an imported event's time is only near, or it is a command: the span in which it lies, in milliseconds since 1970. */
  earliest?: number;
  latest?: number;
  /** An older version has imported this stretch. What the session's record no longer reaches was erased or has expired, and stays out. */
  reread?: boolean;
  /** With `id`, keeps out the copy that a fork of the session holds. */
  origin?: string;
}

/** Ends a command of which the terminal gave only the start. */
export const INCOMPLETE_MARK = " …";

export interface ExecEvent extends CommonFields {
  type: "exec";
  command: string;
  /** Absolute, or relative to the workspace. */
  cwd?: string;
  /** Missing means unknown, never success. */
  exitCode?: number;
  /** For a host that says that a command failed, and not with what code. */
  failed?: boolean;
  output?: string;
  durationMs?: number;
}

export interface FileEvent extends CommonFields {
  type: "edit_file" | "write_file" | "delete_file" | "rename_file";
  /** Absolute, or relative to the workspace. For a rename, the new path. */
  path: string;
  /** The old path of a rename. */
  from?: string;
  /** Unified hunks. */
  diff?: string;
  /** Whole texts, for a caller that has no diff. */
  before?: string;
  after?: string;
}

/** A checkout or an install: too many files to record one by one. */
export interface BulkChangeEvent extends CommonFields {
  type: "bulk_change";
  count: number;
  /** Some or all of them. */
  paths?: string[];
}

export interface ToolEvent extends CommonFields {
  type: "tool";
  tool: string;
  input?: unknown;
  output?: unknown;
  status?: string;
  durationMs?: number;
}

/** The roles in a session that was not this person's. Rules, lessons and hand-overs are made only of `user` and `assistant`. */
export const SOMEONE_ELSE = { person: "someone else", agent: "someone else's agent" } as const;

export interface MessageEvent extends CommonFields {
  type: "message";
  role: string;
  text: string;
  /** A question put to memory, or its answer. Nothing is learned from these, or memory would feed on itself. */
  recalled?: boolean;
}

/** An agent's to-do list as it now stands. */
export interface TodoEvent extends CommonFields {
  type: "todo";
  open: string[];
  done?: string[];
}

/** What an agent kept of its session when that was compacted. */
export interface SummaryEvent extends CommonFields {
  type: "summary";
  text: string;
}

/** What git did to the files, which is nobody's edit, or a commit. */
export interface GitEvent extends CommonFields {
  type: "git";
  operation: "switch" | "stash" | "unstash" | "rebase" | "merge" | "pull" | "reset" | "commit";
  /** The hash that the checkout is at afterwards. */
  commit?: string;
  /** A commit's subject, or what was switched to or merged. */
  message?: string;
  /** Relative to the workspace. */
  paths?: string[];
}

/** A memory file of the agent's own. It replaces the one of the same name. */
export interface NoteEvent extends CommonFields {
  type: "note";
  name: string;
  text: string;
}

export interface SessionEndEvent extends CommonFields {
  type: "session_end";
}

/** The session's turns from the person's message at `since` until this event's time were taken back, and leave its record. */
export interface RewindEvent extends CommonFields {
  type: "rewind";
  /** ISO 8601. */
  since: string;
}

/** What callers send, by the kind of event that a record keeps it as. */
export interface EventsByKind {
  exec: ExecEvent;
  file: FileEvent;
  bulk: BulkChangeEvent;
  tool: ToolEvent;
  message: MessageEvent;
  todo: TodoEvent;
  summary: SummaryEvent;
  git: GitEvent;
}
export type EventType = keyof EventsByKind;

export type MemoryEvent = EventsByKind[EventType] | NoteEvent | RewindEvent | SessionEndEvent;

/** The reasons that other code acts on. The rest are only shown. */
export const SKIPPED = { off: "recording is off", paused: "paused", repeat: "repeat", private: "private", unchanged: "no change" } as const;

export interface Observed {
  recorded: number;
  skipped: number;
  /** How many were skipped for each reason, such as `paused`, `repeat` or `navigation`. */
  reasons: Record<string, number>;
  /** Events that are not valid, by their place in the request. They count as skipped. */
  errors: { index: number; message: string }[];
}

/** `unasked` and `declined` both mean that this user has not said yes for this clone. `off` comes from the settings. */
export type RecordingState = "unasked" | "declined" | "on" | "paused" | "off";

export interface CaptureStatus {
  state: RecordingState;
  /** Sessions that have not ended. */
  sessions: { agent: string; session: string; path: string }[];
  /** Why the last events that this process was given could not be written. */
  failure?: string;
}

export interface Capture {
  /** Records nothing unless recording is on. Resolves once the events are safely on disk. */
  observe(events: MemoryEvent[]): Promise<Observed>;
  /** For other extensions: those of these valid events that a record would keep, with no text that it would withhold. */
  screen(events: MemoryEvent[]): Promise<MemoryEvent[]>;
  /** `agree` and `decline` answer the question whether to record here. `agree` starts the memory and leaves a pause in force; `resume` lifts it. */
  setRecording(change: "agree" | "decline" | "pause" | "resume"): Promise<CaptureStatus>;
  /** Where an import may keep how far it has read. */
  bookmarksFile(): Promise<string>;
  /** Those of these paths whose changes would be recorded: not ignored by git, excluded, secret or our own. */
  recordable(paths: string[]): Promise<string[]>;
  /** As its record would say. An exit code alone does not tell. */
  hasFailed(run: ExecEvent): Promise<boolean>;
  /** Keeps what was typed during a pause out of later records. Only hashes of the lines are kept. */
  withholdUnsaved(texts: UnsavedText[]): Promise<void>;
  /** Those of these files that git has just written. */
  rewrittenByGit(files: ChangedFile[]): Promise<GitRewrite[]>;
}

/** When an editor last saw a file as it was, and when it last changed, unless it is gone. */
export interface ChangedFile {
  path: string;
  seenAt: number;
  changedAt?: number;
}

export interface GitRewrite {
  path: string;
  /** Its text as it went into a commit or a stash beforehand. */
  taken?: { text: string; at: number };
  /** Its text as git left it, or null if git removed it. Only for a file that may have changed since. */
  left?: string | null;
}

/** An editor's text, which a pause may have added to `since` then. An untitled editor has no path. */
export interface UnsavedText {
  path: string;
  text: string;
  since: number;
}

/** Their hooks and transcripts tell of a command when it ends. Copilot's saved chats give its start. */
const DATED_BY_END = new Set<string | undefined>(["claude-code", "codex", "cursor"]);

/** When an event began and ended. The editor dates a command by its start. Where it cannot be told, that is assumed too, so that erasing reaches its end. */
export function runningTimeOf(
  event: { type: string; agent?: string; durationMs?: number },
  time: number,
): { began: number; ended: number } {
  const took = (event.type === "exec" && event.durationMs) || 0;
  return DATED_BY_END.has(event.agent) ? { began: time - took, ended: time } : { began: time, ended: time + took };
}
