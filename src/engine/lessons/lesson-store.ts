import type { Source } from "../../api/archive";
import type { LessonFacts } from "../../api/lessons";
import { distinct } from "../../platform/grouping";
import { shortHash } from "../../platform/hashes";
import { latestFirst, type Point } from "../analysis/point";
import { SHORT_ID } from "../store/entry-id";
import { ARCHIVIST_FILES, type Layout } from "../store/layout";
import { readPortable, writePortable } from "../store/portable-json";

/** A lesson as it was learnt. Its note is made from this until a person touches the note. */
export interface LearntLesson extends Point, Omit<LessonFacts, "kept"> {
  id: string;
  files: string[];
  /** The ids of the lessons that it reverses or takes in. */
  replaces: string[];
  /** The lines that show it to hold no longer, where nothing replaces it. */
  retiredBy?: Source[];
}

/** Lines of one record, as a batch held them. */
export interface BatchLines {
  path: string;
  after: number;
  upTo: number;
}

/** What a model said of those lines: each task with how it ended, and what is left to do. */
export interface SessionAccount extends BatchLines {
  /** Release 0.2.0 kept no title. */
  tasks: (Point & { title?: string })[];
  left: Point[];
}

export type LeftItem = Point & { id: string };

/** Older items have expired as action items, or soon will. */
const MOST_LEFT_ITEMS = 20;
const MOST_LATER_TASKS = 40;

/** A lesson, task or action. */
type Learnt = Partial<LearntLesson> & Point & { title?: string };

/** The fields that hold recorded text, which erasing and masking must both reach. */
const RECORDED = ["text", "title", "quote", "files", "commands"] as const;

export function recordedWordsOf(point: Learnt): string {
  return RECORDED.flatMap((field) => point[field] || []).join("\n");
}

interface Saved {
  lessons: Record<string, LearntLesson>;
  accounts: Record<string, SessionAccount>;
  /** By the hash of a record's path: the last line that a model has read, the record's content then, and how often a batch with it failed. */
  read: Record<string, { line: number; stamp?: string; failures?: number }>;
  /** Batches that were handed out, by id. */
  batches: Record<string, BatchLines[]>;
}

/** What models have learnt. Unlike the rest of a digest, it cannot be made again for free. Save only under the archivist's lock. */
export class LessonStore {
  readonly saved: Saved;
  private asRead: string;

  constructor(private readonly layout: Layout) {
    this.saved = { lessons: {}, accounts: {}, read: {}, batches: {}, ...readPortable<Saved>(layout, ARCHIVIST_FILES.lessons) };
    this.asRead = JSON.stringify(this.saved);
  }

  /** The models' lessons, after those that needed none. A model's version stands for such a one, unless it retired a rule that the person has stated again since. */
  joinedWith(sure: LearntLesson[]): LearntLesson[] {
    const stands = ({ id, time }: LearntLesson, stored = this.saved.lessons[id]): boolean =>
      stored === undefined || (stored.retiredBy !== undefined && time > stored.time);
    return distinct([...sure.filter((lesson) => stands(lesson)), ...Object.values(this.saved.lessons)], ({ id }) => id);
  }

  /** Changes to the result are kept. */
  progressOf(path: string): Saved["read"][string] {
    return (this.saved.read[this.layout.keyOf(path)] ??= { line: 0 });
  }

  addAccount(account: SessionAccount): void {
    this.saved.accounts[`${this.layout.keyOf(account.path)} ${account.after}`] = account;
  }

  /** What sessions had left to do by then, the latest first. */
  leftBefore(time: number): LeftItem[] {
    const items = Object.values(this.saved.accounts).flatMap(({ left }) => left.filter((item) => item.time < time));
    return items
      .sort(latestFirst)
      .slice(0, MOST_LEFT_ITEMS)
      .map((item) => ({ ...item, id: shortHash(item.text, SHORT_ID) }));
  }

  close({ text, time }: LeftItem): void {
    for (const account of Object.values(this.saved.accounts))
      account.left = account.left.filter((item) => item.text !== text || item.time > time);
  }

  /** The next tasks after then, of the newer sessions that were read first. */
  tasksAfter(time: number): string[] {
    const later = Object.values(this.saved.accounts).flatMap(({ tasks }) => tasks.filter((task) => task.time > time));
    return later
      .sort((one, other) => one.time - other.time)
      .slice(0, MOST_LATER_TASKS)
      .map(({ text }) => text);
  }

  /** Drops each lesson, task and action that the test refuses. */
  keepOnly(isKept: (point: Point) => boolean): void {
    const { lessons, accounts } = this.saved;
    for (const lesson of Object.values(lessons)) if (!isKept(lesson)) delete lessons[lesson.id];
    for (const [key, account] of Object.entries(accounts)) {
      accounts[key] = { ...account, tasks: account.tasks.filter(isKept), left: account.left.filter(isKept) };
      if (accounts[key].tasks.length + accounts[key].left.length === 0) delete accounts[key];
    }
  }

  /** For text that was learnt before a masking rule existed. */
  mask(redact: (text: string) => string): void {
    const { lessons, accounts } = this.saved;
    const all: Learnt[] = [...Object.values(lessons), ...Object.values(accounts).flatMap(({ tasks, left }) => [...tasks, ...left])];
    for (const point of all)
      for (const field of RECORDED) {
        const value = point[field];
        if (value) Object.assign(point, { [field]: Array.isArray(value) ? value.map((each) => redact(each)) : redact(value) });
      }
  }

  save(): void {
    const { read } = this.saved;
    for (const key of Object.keys(read)) if (read[key].line === 0 && !read[key].failures) delete read[key];
    if (JSON.stringify(this.saved) === this.asRead) return;
    writePortable(this.layout, [ARCHIVIST_FILES.lessons], this.saved, { durable: true });
    this.asRead = JSON.stringify(this.saved);
  }
}

/** By id, each lesson as its model worded it. */
export function learntWordings(layout: Layout): Map<string, string> {
  const lessons = Object.entries(new LessonStore(layout).saved.lessons ?? {});
  return new Map(lessons.flatMap(([id, lesson]) => (typeof lesson?.text === "string" ? [[id, lesson.text]] : [])));
}

/** With what a backup holds. Where both know a lesson or a record, this clone's word stands. */
export function joinLessons(here: Partial<Saved>, there: Partial<Saved>): Saved {
  const both = <Key extends keyof Saved>(key: Key): Saved[Key] => ({ ...there[key], ...here[key] }) as Saved[Key];
  return { lessons: both("lessons"), accounts: both("accounts"), read: both("read"), batches: both("batches") };
}
