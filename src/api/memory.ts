import type { Warning } from "../platform/errors";
import type { Anchoring, CodePlace } from "./anchors";
import type { Archive, Context, ContextRequest, Source } from "./archive";
import type { Backups } from "./backups";
import type { AnswerRequest, ChatSetup, ShortAnswer } from "./chat-model";
import type { Browsing, Curation } from "./curation";
import type { Delivery } from "./delivery";
import type { DocumentKind, Layer, MarkedEntry } from "./entry";
import type { Capture } from "./events";
import type { Learning } from "./lessons";
import type { Footprint, ProfileList } from "./profiles";
import type { ModeReport, SearchRequest, SearchResult, Trial, TrialRequest } from "./search";
import type { Settings, SettingsInput } from "./settings";
import type { Progress, Status } from "./status";

export interface MemoryOptions {
  workspace: string;
  /** Holds the built model process. */
  runtimeDir: string;
  settings?: SettingsInput;
  /** Follow the files, and download and embed in the background. Otherwise each call looks at the files itself. */
  watch?: boolean;
  /** How long an unused model stays in memory. Five minutes unless given. */
  modelIdleMs?: number;
  /** The editor's display language, such as `zh-cn`. It steers the `auto` model. */
  displayLanguage?: string;
  /** An ISO time that stands in for the clock. */
  now?: string;
  /** Used only when the user has chosen a chat model. */
  chat?: ChatSetup;
  /** A person is making the calls, at a terminal or in the editor. Otherwise a personal note is saved unconfirmed. */
  attended?: boolean;
  /** Leaves personal notes out of searches and contexts, as a benchmark must. */
  projectOnly?: boolean;
  onNotice?: (notice: Notice) => void;
}

/** Everything is async, with plain data in and out, so that it can cross a process boundary. */
export interface Memory extends Capture, Archive, Curation, Browsing, Anchoring, Backups, Learning, Delivery {
  /** Creates the memory folder. Changes nothing that is already there. */
  init(): Promise<InitResult>;
  /** Where this memory keeps its files, or will. Writes nothing. */
  places(): Promise<StoragePlace[]>;
  /** Brings the index up to date, vectors included. The only call that waits for a model download. */
  index(request?: { rebuild?: boolean }): Promise<IndexResult>;
  /** Stops a download or embedding run. Background work then rests until the next `index`. */
  cancel(): Promise<void>;
  search(request: SearchRequest): Promise<SearchResult>;
  /** The text to give a model, cited and inside a token budget. */
  context(request: ContextRequest): Promise<Context>;
  /** The chat model's answer from a context, in a few words. Nothing checks that it is true. */
  answer(request: AnswerRequest): Promise<ShortAnswer>;
  /** An entry with its neighbours, by id, or a page of a memory file, by `PATH` or `PATH:LINE`. */
  get(reference: string): Promise<Page>;
  /** The few of these lines that say most `about` a lesson. */
  citedLines(source: Source, about: string): Promise<CitedLines>;
  remember(request: RememberRequest): Promise<Remembered>;
  forget(request: { id: string; undo?: boolean }): Promise<Forgotten>;
  status(): Promise<Status>;
  /** Those in force since opening. */
  settings(): Promise<Settings>;
  /** A profile that cannot be used is a warning. */
  profiles(): Promise<ProfileList>;
  /** Searches with any profile, and leaves no mark on it. Each call builds a little more of its index, so ask again until there is a `result`. */
  tryProfile(request: TrialRequest): Promise<Trial>;
  footprint(): Promise<Footprint>;
  /** Every memory file, by path. */
  files(): Promise<FileSummary[]>;
  /** The entries of one file that are not forgotten, in order. */
  entries(path: string): Promise<MarkedEntry[]>;
  /** Masks secrets in text that is about to go to a model. What the other calls return is already masked. */
  redact(text: string): Promise<string>;
  /** In the editor, also ends the sessions that this process was recording, unless it is about to open the memory again. */
  close(options?: { keepSessions?: boolean }): Promise<void>;
}

export type Notice =
  | { type: "progress"; progress: Progress }
  /** Work has ended, or the entries, mode or warnings have changed: ask `status` again. */
  | { type: "changed" };

export interface InitResult {
  /** The memory folder, relative to the workspace. */
  path: string;
  created: string[];
  /** It was a memory before, as in a clone. */
  existed?: true;
  /** The files outside it that are searched. */
  found: string[];
  /** Why that is not the folder that the settings name. */
  note?: string;
}

export interface StoragePlace {
  path: string;
  holds: string;
  exists: boolean;
}

export interface IndexResult extends ModeReport {
  files: number;
  entries: number;
  /** Texts that went through the model in this run. */
  embedded: number;
  warnings: Warning[];
}

/** What a lesson cites in one record. It has no lines when they are gone, or on a teammate's machine. */
export interface CitedLines {
  heading?: string;
  lines: { line: number; text: string }[];
  isPartial: boolean;
}

export interface Page {
  path: string;
  startLine: number;
  endLine: number;
  totalLines: number;
  text: string;
  /** The entry asked for, when the reference was an id. */
  entry?: MarkedEntry;
  /** The entries on the page that may not hold. */
  outdated?: MarkedEntry[];
  /** The reference of the next page, when the file goes on. */
  next?: string;
}

export interface RememberRequest {
  text: string;
  /** One of NOTE_KINDS, singular or plural. */
  kind?: string;
  tags?: string[];
  /** Workspace files that the note is about. */
  files?: string[];
  /** The first words of the commands for which it matters. */
  commands?: string[];
  anchor?: CodePlace;
  /** The new note takes over its kind, files and pin, unless it is given its own. */
  supersedes?: string;
  /** The agent that writes it. Its note goes to the inbox, and replaces nothing that a person stands behind. */
  by?: Author;
  /** For all of this person's workspaces. With `supersedes`, it rewords that personal note. */
  personal?: boolean;
}

export interface Author {
  agent: string;
  session?: string;
}

export interface Remembered extends Pick<MarkedEntry, "personal" | "unconfirmed"> {
  id: string;
  path: string;
  /** Whether a secret was masked before saving. */
  redacted: boolean;
  /** An agent's text was there already, as the note that `id` names, and nothing new was written. */
  known?: { forgotten: boolean; supersededBy?: string };
  /** The entry that an agent could not supersede. It stands until a person settles the contradiction. */
  contradicts?: string;
  warnings?: Warning[];
}

export interface Forgotten {
  id: string;
  path: string;
  forgotten: boolean;
}

export interface FileSummary {
  path: string;
  /** Counted from the memory folder, or from the workspace for a file outside it. */
  folders: string[];
  layer: Layer;
  document?: DocumentKind;
  retired?: true;
  /** The note's own title, or empty. */
  title: string;
  timestamp: string;
  entries: number;
}
