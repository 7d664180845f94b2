import type { Context, Source, Timeline, TimelineRequest } from "../../api/archive";
import type { ActiveDay, ActivityRequest, EntryAction, SessionFilters, SessionRequest, SessionSummary, Step } from "../../api/curation";
import type { Moment, Preview, Room, ShownReceipt } from "../../api/delivery";
import type { MarkedEntry } from "../../api/entry";
import type { LessonAction } from "../../api/learning-text";
import type { Lesson, LessonState } from "../../api/lessons";
import type { CitedLines, Page } from "../../api/memory";
import type { ProfileHoldings, ProfileList, StageTrace } from "../../api/profiles";
import type { Hit } from "../../api/search";
import type { Remark, Remedy } from "../status/remedies";

export type Tab = "search" | "lessons" | "context" | "given" | "timeline" | "compare";

export interface PanelFolder {
  /** Its path on disk, by which requests name it. */
  folder: string;
  name: string;
  started: boolean;
  maxTokens: number;
}

/** What a command asks the page to show. */
export interface Destination {
  tab: Tab;
  query?: string;
  folder?: string;
  file?: string;
  session?: string;
}

/** An entry as a row of the panel. */
export interface Card extends Pick<Hit, "detail" | "snippet"> {
  folder: string;
  entry: MarkedEntry;
  name: string;
  /** The line to open. */
  line: number;
  /** To highlight. */
  words: string[];
  match?: Pick<Hit, "matchedBy" | "matchedWords" | "weak" | "standing" | "supersedes">;
}

export interface Results {
  /** One line on what was searched, or what is listed instead. */
  summary: string;
  cards: Card[];
  remarks: Remark[];
  more: boolean;
}

export interface ResultsRequest {
  query: string;
  limit: number;
  /** Every folder by default. */
  folder?: string;
  layer?: string;
  agent?: string;
  since?: string;
}

/** `fault` says why one of the workspace's own cannot be used. */
export type ProfileChoice = ProfileList["profiles"][number] & { fault?: string };

/** How far one profile has come with a query. */
export interface TrialReport {
  holdings?: ProfileHoldings;
  /** In the whole memory. */
  entries: number;
  steps: StageTrace[];
  /** Missing while its index is being built: ask again. */
  cards?: Card[];
  remarks: Remark[];
}

interface InFolder {
  folder: string;
}

/** All that the page can ask of the extension. */
export interface HostFunctions {
  /** A destination is given only once. */
  state(): Promise<{ folders: PanelFolder[]; destination?: Destination }>;
  /** With no words in the query, the latest entries. */
  results(request: ResultsRequest): Promise<Results>;
  agents(request: Partial<InFolder>): Promise<string[]>;
  sources(request: InFolder & { id: string }): Promise<Card[]>;
  page(request: InFolder & { reference: string }): Promise<Page>;
  lessons(request: InFolder & { state: LessonState }): Promise<Lesson[]>;
  citedLines(request: InFolder & Source & { about: string }): Promise<CitedLines>;
  actOnLesson(request: InFolder & { id: string; state: LessonState; action: LessonAction }): Promise<void>;
  /** Rejects, so that the page keeps what was typed. */
  editLesson(request: InFolder & { id: string; text: string }): Promise<void>;
  context(request: InFolder & { query: string; maxTokens?: number }): Promise<Context>;
  hosts(): Promise<{ name: string; title: string; room: Room }[]>;
  /** `text` is the prompt, the file's path, the command or its output. */
  preview(request: InFolder & { moment: Moment; agent: string; text: string }): Promise<Preview>;
  given(request: InFolder & { limit: number }): Promise<ShownReceipt[]>;
  timeline(request: InFolder & Omit<TimelineRequest, "callerSession" | "period">): Promise<Timeline>;
  sessions(request: InFolder & SessionFilters): Promise<SessionSummary[]>;
  requests(request: InFolder & { sessions: string[] }): Promise<SessionRequest[]>;
  steps(request: InFolder & Pick<SessionRequest, "session" | "path" | "startLine">): Promise<Step[]>;
  activity(request: InFolder & ActivityRequest): Promise<ActiveDay[]>;
  /** `compared` is the choice that was last kept. */
  profiles(request: InFolder): Promise<{ profiles: ProfileChoice[]; compared?: string[] }>;
  keepCompared(request: { compared: string[] }): Promise<void>;
  trial(request: InFolder & { profile: string; query: string }): Promise<TrialReport>;
  setProfile(request: InFolder & { profile: string }): Promise<void>;
  open(request: InFolder & { path: string; line: number }): Promise<void>;
  /** Opens a relative link that is written in the file `from`. */
  follow(request: InFolder & { from: string; link: string }): Promise<void>;
  act(request: InFolder & { id: string; action: EntryAction }): Promise<void>;
  remedy(request: InFolder & { remedy: Remedy }): Promise<void>;
  copy(request: { text: string }): Promise<void>;
}

export interface PageFunctions {
  /** Whatever is on show may be out of date, the state included. */
  changed(): void;
}
