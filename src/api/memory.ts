import type { Warning } from "../platform/errors";
import type { Anchoring, CodePlace } from "./anchors";
import type { Archive, Context, ContextRequest, Filters, Source } from "./archive";
import type { Backups } from "./backups";
import type { AnswerRequest, ChatSetup, ChatUsage, ShortAnswer } from "./chat-model";
import type { Browsing, Curation } from "./curation";
import type { Delivery } from "./delivery";
import type { DocumentKind, Layer, MarkedEntry } from "./entry";
import type { Capture, CaptureStatus } from "./events";
import type { Learning } from "./lessons";
import type { Footprint, ProfileHoldings, ProfileList, StageTrace, Timing } from "./profiles";
import type { Settings, SettingsInput } from "./settings";

export type { Footprint, ProfileHoldings, ProfileList, StageTrace, Timing, Warning };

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

export interface Progress {
  /** `reading` counts files, `commits` those, and `downloading` bytes. `embedding` counts entries, as does `organising`, which is a profile's work. `learning` counts batches, and `preparing` has no measure. */
  phase: "reading" | "commits" | "downloading" | "preparing" | "embedding" | "organising" | "learning";
  done: number;
  total: number;
}

/** Work on the index itself, which cannot be paused as a model's can. */
export function isReading(progress: Progress | undefined): boolean {
  return progress?.phase === "reading" || progress?.phase === "commits";
}

export type Mode = "hybrid" | "keyword" | "markdown";

export interface ModeReport {
  mode: Mode;
  /** A sentence on why search is less than fully hybrid, and the remedy. */
  reason?: string;
}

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

export interface SearchRequest extends Filters {
  query: string;
  limit?: number;
  /** As for `fix`. It is no filter. */
  callerSession?: string;
  now?: string;
  /** The last word may be unfinished, and an answer now beats waiting for the model to load, or for the reranker. */
  typing?: boolean;
  /** Skip the look at the files, because the previous call has only just made it. */
  assumeCurrent?: boolean;
  explain?: boolean;
}

/** Offsets into a string, the end excluded. */
export type Span = [start: number, end: number];

export interface Hit extends MarkedEntry {
  score: number;
  /** One line of the text around the best match. */
  snippet: string;
  /** Where the query's words are in `snippet`. */
  highlights: Span[];
  /** The line of the file that `snippet` comes from. A hit is cited by it, unless its whole text is printed under the citation. */
  matchLine: number;
  /** Its text with only the matching rows of a long table. */
  abridged?: string;
  /** Among the top `retrieval.maxFullDocs`. */
  full: boolean;
  /** How much a front end shows unasked: the text, the snippet, or only where it is. */
  detail: "full" | "snippet" | "reference";
  matchedBy: ("keyword" | "meaning")[];
  /** The query's words that it holds, as it spells them. */
  matchedWords: string[];
  /** Neither its words nor its meaning are close to the query. */
  weak?: true;
  /** The profile added it as background, whatever the query. */
  standing?: true;
  /** It tells of a whole session, for a question about a period. Its id and lines are those of the entry where that begins. */
  recap?: true;
  /** The entry that matched, when this one is here because it replaces that. */
  supersedes?: string;
}

/** Entries were searched, the filters left none, `isolateBySession` left none, or there are none. The first says most. */
export const MISSES = ["weak", "filtered", "isolated", "empty"] as const;
export type Miss = (typeof MISSES)[number];

/**
 * What a reader is told. `reason` is about the search, whatever it found, and `degradedBy` says when to pass it on.
 * With good hits, `overview` heads them. Without, `miss` is set, and `describeMiss` tells the first that applies of
 * `skipped`, `overview` and `miss`, followed by `profileNote` and `isolated`. `advice` is that text, to be shown in place of them all.
 */
export interface SearchResult extends ModeReport {
  hits: Hit[];
  /** How many entries the filters let through. */
  searched: number;
  /** Words that the index lacks, with the spelling that was also tried. */
  corrections: { word: string; tried: string }[];
  /** Why there are no hits, or only weak ones. */
  miss?: Miss;
  /** With `miss`: filters were given. */
  narrowed?: true;
  /** With `miss`: `isolateBySession` hid other sessions' records. */
  isolated?: true;
  /** The profile chose not to ask memory, and `profileNote` says why. */
  skipped?: boolean;
  /** The miss as told to a person who searched this one folder, with what to try next. */
  advice?: string;
  /** For a question about a period: how that was read, and how many sessions it has. */
  overview?: string;
  /** With `miss`: why the profile may have missed what memory holds. */
  profileNote?: string;
  /** A preset to offer, when the model in use does not know the query's language. */
  suggestedModel?: "multilingual";
  explain?: StageTrace[];
  /** Settings or decisions that could not be applied. */
  warnings?: Warning[];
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

export interface Status extends ModeReport {
  workspace: string;
  folder: string;
  /** Whether the folder shows that it is a memory. */
  started: boolean;
  profile: string;
  files: number;
  entries: number;
  forgotten: number;
  /** The ids of up to 20 of them, for `forget` to undo. */
  forgottenIds: string[];
  /** How many notes are lessons, whatever has become of them. */
  lessonNotes: number;
  /** They are not among `entries`. Missing when there are none. */
  personalNotes?: number;
  model?: { name: string; downloaded: boolean; embedded: number; pending: number; embeddedSinceOpen: number };
  /** Missing when it is not in use. A fault is among the warnings. */
  reranker?: { name: string; state: "ready" | "not downloaded" | "damaged" | "failed" };
  progress?: Progress;
  /** By `cancel`. Work that is only waiting for its turn has no progress either. */
  indexingPaused?: true;
  /** How many files were wiped, as by `git clean`, and can be restored. */
  vanished?: number;
  /** The folder also holds the project's own files, and `repair` would move the memory out. */
  mixedWithProject?: true;
  capture: CaptureStatus;
  chat?: ChatUsage;
  warnings: Warning[];
  storage: { path: string; notesBytes: number; indexBytes: number; vectorBytes: number; totalBytes: number };
  /** Of the profile in force, unless that is `default`. */
  holdings?: ProfileHoldings;
  /** By stage, over all use of the profile in force since the index was begun. */
  timings: Record<string, Timing>;
  layers: Record<Layer, { files: number; entries: number; bytes: number }>;
}

export interface TrialRequest extends Omit<SearchRequest, "explain" | "assumeCurrent" | "typing"> {
  profile: string;
}

export interface Trial {
  profile: string;
  structure: string;
  holdings?: ProfileHoldings;
  /** With `explain`. Missing while entries are pending. */
  result?: SearchResult;
  /** While entries are pending, what is amiss with the embedding model, which the profile may be waiting for. */
  waiting?: string;
}
