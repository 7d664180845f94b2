import type { Source } from "./archive";
import type { Placed } from "./curation";
import type { MarkedEntry } from "./entry";

/** In the order in which they are shown. Each icon is a codicon. */
export const LESSON_KINDS = {
  conventions: { title: "Rules", icon: "symbol-ruler" },
  howto: { title: "How to", icon: "terminal" },
  decisions: { title: "Decisions", icon: "law" },
  // The `warning` icon would be coloured as trouble.
  gotchas: { title: "Gotchas", icon: "alert" },
  dead_ends: { title: "Dead ends", icon: "circle-slash" },
} as const;
export type LessonKind = keyof typeof LESSON_KINDS;

export function isLessonKind(kind: string): kind is LessonKind {
  return Object.hasOwn(LESSON_KINDS, kind);
}

/** For a lesson that nobody has rated. */
export const USUAL_IMPORTANCE = 5;

/** The surest first: the person's own words, a command that was seen to pass, or an agent's account. */
export const ORIGINS = ["person", "proven", "agent"] as const;
export type Origin = (typeof ORIGINS)[number];

/** What a lesson's front matter says. */
export interface LessonFacts {
  kind: LessonKind;
  origin: Origin;
  /** The first words of the commands for which it matters. */
  commands: string[];
  /** From 1 to 10. */
  importance: number;
  /** The person's words behind it. */
  quote?: string;
  /** A person has chosen to keep it as it is, or has changed its words. */
  kept?: true;
}

/** Of two that contradict: one that a person has made their own, then one in their words, then any other. */
export function authorityOf({ origin, isTheirs }: { origin?: Origin; isTheirs?: boolean } = {}): number {
  return isTheirs ? 2 : origin === "person" ? 1 : 0;
}

/** Otherwise it only disputes the old one, and a person settles that. */
export function mayReplace({ origin }: { origin: Origin }, old: { origin: Origin; isTheirs?: boolean }): boolean {
  return authorityOf({ origin }) >= authorityOf(old);
}

export interface Lesson
  extends LessonFacts, Pick<MarkedEntry, "supersededBy" | "disputedBy" | "pinned" | "stale" | "staleReason" | "personal" | "unconfirmed"> {
  id: string;
  /** One sentence, in which code spans are the only markup. */
  text: string;
  path: string;
  files: string[];
  timestamp: string;
  sources: Source[];
  state: LessonState;
  /** It is out of the inbox, where git sees it. */
  shared: boolean;
  /** Someone else shared it, so its origin and quote are theirs. */
  team?: true;
  /** How often hooks have given it, as far back as the receipts go. */
  given: number;
  /** A person deleted its note. Keeping it writes one at `path` again. */
  deleted?: true;
}

export const LESSON_STATES = ["live", "retired", "forgotten"] as const;
export type LessonState = (typeof LESSON_STATES)[number];

/** What is still to be read. `tokens` is an estimate of what a model would be sent. */
export interface Backlog {
  sessions: number;
  batches: number;
  tokens: number;
}

export interface Learnt {
  added: number;
  changed: number;
  retired: number;
  /** Lessons that a new one contradicts, and may not replace. */
  disputed: number;
  /** Action items that a later session has done. */
  closed: number;
  /** What the model wrote that the records do not bear out, with the reason. */
  refused: { text: string; reason: string }[];
}

export interface LearnRun extends Learnt {
  batches: number;
  left: Backlog;
  /** Why it stopped early, or lost a batch. */
  problem?: string;
}

export interface Learning {
  /** By kind, the most important first. Live ones unless `state` says otherwise. Personal notes lead, or with `personal` stand alone. */
  lessons(request?: { state?: LessonState; personal?: boolean }): Promise<Lesson[]>;
  /** Makes a lesson the person's own, which is then only ever disputed. A stale one is confirmed, and a retired or forgotten one comes back. */
  keepLesson(id: string): Promise<Placed>;
  /** Rewords a lesson, and keeps it. */
  editLesson(request: { id: string; text: string }): Promise<Placed>;
  backlog(): Promise<Backlog>;
  /** The next unread sessions as a whole prompt. Both fields are missing when all is read. */
  nextBatch(): Promise<{ batch?: string; prompt?: string; left: Backlog }>;
  /** Takes a model's answer to such a prompt. A bad one throws, and stores nothing. */
  applyBatch(answer: string): Promise<Learnt & { left: Backlog }>;
  /** Has the chosen chat model read what is unread, newest first, as far as its daily cap goes. */
  learn(): Promise<LearnRun>;
  /** Ends the run under way, which then throws `cancelled`. The batches that it had finished stay. */
  cancelLearning(): Promise<void>;
}
