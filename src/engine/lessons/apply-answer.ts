import { isLessonKind, mayReplace, USUAL_IMPORTANCE, type Learnt, type LessonKind } from "../../api/lessons";
import { distinct } from "../../platform/grouping";
import { CODE_SPAN } from "../../platform/markdown";
import { oneLine } from "../../platform/strings";
import { taskText, type Point } from "../analysis/point";
import { stanceOf } from "../language/claims/rules";
import { isInstructed, rewordsLesson } from "../language/likeness/already-said";
import { shareIn } from "../language/likeness/overlap";
import { distinctiveTermsOf } from "../language/terms";
import { linesOverlap } from "../records/citations";
import { idAmong, newLastingId } from "../store/entry-id";
import { withoutFullStop } from "../text/sentences";
import { endOf, type Batch } from "./batch";
import type { TrackedLesson } from "./current-lessons";
import { evidenceTermsOf, isForeignRule, originOf, whyDistorted, whyUngrounded, withMissingSources } from "./grounding";
import type { LearntLesson, LessonStore } from "./lesson-store";
import type { Passage } from "./passages";
import { ANSWER_LISTS, MOST_CITES } from "./prompt";

export interface ApplyOptions {
  batch: Batch;
  store: LessonStore;
  lessons: TrackedLesson[];
  /** The passages of `AGENTS.md` and the like. */
  instructions: string[];
  redact: (text: string) => string;
}

type Item = Record<string, unknown>;

const MOST_ITEMS = 200;
/** How alike two sentences must be to count as one: in any case, and when they cite the same lines. */
const ALIKE = { anywhere: 0.8, forgotten: 0.6, sameLines: 0.45, instruction: 0.8 };
/** An account sums many passages up in few words. */
const LEAST_SHARED_BY_ACCOUNTS = 0.15;
const LEAST_SHARED_BY_ADDITIONS = 0.35;

/** Whether this has the form of an answer. It says nothing of its truth. */
export function hasAnswerForm(reply: unknown): reply is Item {
  const lists = ANSWER_LISTS.map((key) => (reply as Item | null | undefined)?.[key]).filter((list) => list !== undefined);
  return lists.length > 0 && lists.every(Array.isArray);
}

/** The one way in for what a model writes. Each item is checked on its own, and the store is changed but not saved. */
export function applyAnswer(answer: Item, options: ApplyOptions): Learnt {
  const checker = new AnswerChecker(options);
  for (const item of itemsIn(answer.add)) checker.add(item);
  for (const item of itemsIn(answer.merge)) checker.merge(item);
  for (const item of itemsIn(answer.retire)) checker.retire(item);
  checker.close(itemsIn(answer.done));
  checker.account(itemsIn(answer.sessions));
  return checker.learnt;
}

class AnswerChecker {
  readonly learnt: Learnt = { added: 0, changed: 0, retired: 0, disputed: 0, closed: 0, refused: [] };
  private readonly passages: Passage[];
  private lessons: TrackedLesson[];

  constructor(private readonly options: ApplyOptions) {
    this.passages = options.batch.excerpts.flatMap(({ passages }) => passages);
    this.lessons = options.lessons;
  }

  add(item: Item): void {
    const text = this.textOf(item.text);
    const cited = withMissingSources(text, this.cited(item), this.passages);
    const kind = String(item.kind) as LessonKind;
    const origin = originOf(text, this.textOf(item.quote), cited);
    const reversed = this.named(item.replaces);
    const reason =
      whyUngrounded(text, cited) ??
      whyDistorted(text, cited) ??
      (isLessonKind(kind) ? undefined : "It is of no known kind.") ??
      (isForeignRule(text, kind, origin.origin, cited) ? "It rests on pasted text, which is not the person's rule." : undefined) ??
      (reversed.some(({ time }) => time > latestOf(cited)) ? "It would overturn a newer lesson." : undefined) ??
      this.whyKnown(text, cited, reversed);
    if (reason) return this.refuse(text, reason);
    const said = cited.map(({ whole }) => whole).join("\n");
    this.keep({
      ...pointOf(text, cited),
      ...origin,
      id: newLastingId(`${cited[0].source.path.split("/").at(-1)} ${text}`),
      kind,
      files: this.textsOf(item.files).filter((path) => isPlainPath(path) && this.namesFile(path)),
      commands: this.textsOf(item.commands).filter((words) => `${text}\n${said}`.includes(words)),
      importance: Math.min(10, Math.max(1, Math.round(Number(item.importance)) || USUAL_IMPORTANCE)),
      replaces: reversed.map(({ id }) => id),
    });
    this.learnt.added++;
    for (const old of reversed) this.learnt[mayReplace(origin, old) ? "retired" : "disputed"]++;
  }

  merge(item: Item): void {
    const [offered, joined] = [this.textOf(item.text), this.named(item.ids)];
    const [first, ...others] = joined.toSorted((one, other) => Number(other.origin === "person") - Number(one.origin === "person"));
    const cited = withMissingSources(offered, this.cited(item), this.passages);
    // An older session may bear a lesson out, and never changes what it says.
    const isOlder = joined.some(({ time }) => time > latestOf(cited));
    const text = isOlder && others.length === 0 ? first.text : offered;
    const known = evidenceTermsOf(joined.map((lesson) => lesson.text));
    const fresh = new Set([...distinctiveTermsOf(text)].filter((term) => !known.has(term)));
    // Only the person adds to their rule, unless their words are cited too, as a new lesson's would have to be.
    const isGuarded = first && !mayReplace(originOf(offered, first.quote ?? "", cited), first);
    const mayAdd = isOlder ? [] : cited.flatMap(({ kind, exact = "", whole }) => (kind === "person" ? exact : isGuarded ? [] : whole));
    // The lessons themselves stand in for the passages that they came from.
    const earlier = joined.map((lesson): Passage => ({
      ...lesson,
      kind: "agent",
      shown: "",
      whole: lesson.text,
      source: lesson.sources[0],
    }));
    const reason =
      (joined.length === 0 ? "It names no current lesson." : undefined) ??
      (joined.some(({ isTheirs }) => isTheirs) ? "A person has made that lesson their own." : undefined) ??
      whyUngrounded(text, [...cited, ...earlier]) ??
      whyDistorted(text, [...cited, ...earlier]) ??
      (fresh.size > 0 && shareIn(fresh, evidenceTermsOf(mayAdd)) < LEAST_SHARED_BY_ADDITIONS
        ? "What it adds is not borne out by anything that may change that lesson."
        : undefined) ??
      (joined.some((lesson) => shareIn(distinctiveTermsOf(lesson.text), distinctiveTermsOf(text)) < 0.3)
        ? "It drops what the lesson said."
        : undefined);
    if (reason) return this.refuse(text, reason);
    const { origin, quote } = originOf(text, first.quote ?? "", [{ ...earlier[0], kind: "person", exact: first.quote }, ...cited]);
    const staysProven = first.origin === "proven" && text.includes(first.text.match(CODE_SPAN)?.[0] ?? "\0");
    const all = <Key extends "files" | "commands" | "replaces">(key: Key): string[] => [...new Set(joined.flatMap((each) => each[key]))];
    const sources = distinct([...[first, ...others].flatMap((lesson) => lesson.sources), ...cited.map(({ source }) => source)], (each) =>
      JSON.stringify(each),
    );
    // Or discarding the joined lesson would bring these back.
    for (const other of others) this.keep({ ...learntPartOf(other), retiredBy: first.sources });
    this.keep({
      ...learntPartOf(first),
      text,
      origin: origin === "agent" && staysProven ? "proven" : origin,
      quote,
      // Erasing finds a lesson by its sources, so all that gave it words must stay.
      sources: text === first.text ? sources.slice(0, Math.max(first.sources.length, MOST_CITES + 2)) : sources,
      time: Math.max(...joined.map(({ time }) => time), latestOf(cited)),
      files: all("files"),
      commands: all("commands"),
      importance: Math.max(...joined.map(({ importance }) => importance)),
      replaces: [...all("replaces"), ...others.map(({ id }) => id)],
    });
    this.learnt.changed++;
    this.learnt.retired += others.length;
  }

  retire(item: Item): void {
    const [[lesson], cited] = [this.named([item.id]), this.cited(item)];
    if (!lesson) return this.refuse(this.textOf(item.id), "It names no current lesson.");
    const later = cited.filter(({ time }) => time > lesson.time);
    const origin = later.some(({ kind }) => kind === "person") ? "person" : "agent";
    const reason =
      (lesson.isTheirs ? "A person has made that lesson their own." : undefined) ??
      (later.length === 0 ? "Nothing that it cites is newer than the lesson." : undefined) ??
      (mayReplace({ origin }, lesson) ? undefined : "Only the person can take back their rule.") ??
      (shareIn(distinctiveTermsOf(lesson.text), evidenceTermsOf(later.map(({ whole }) => whole))) === 0
        ? "What it cites is about something else."
        : undefined);
    if (reason) return this.refuse(`Retiring "${lesson.text}"`, reason);
    this.keep({ ...learntPartOf(lesson), retiredBy: later.map(({ source }) => source) });
    this.learnt.retired++;
  }

  close(items: Item[]): void {
    const { store, batch } = this.options;
    const done = store
      .leftBefore(endOf(batch))
      .filter((open) => items.some((item) => item.id === open.id && latestOf(this.cited(item)) > open.time));
    for (const open of done) store.close(open);
    this.learnt.closed += done.length;
  }

  /** A statement goes with the record that it cites, wherever the model listed it. */
  account(sessions: Item[]): void {
    const itemsAt = (key: string): Item[] => sessions.flatMap((session) => itemsIn(session[key]));
    const grounded = (text: string, item: Item): Point[] => {
      const cited = withMissingSources(text, this.cited(item), this.passages);
      return whyUngrounded(text, cited, LEAST_SHARED_BY_ACCOUNTS) ? [] : [pointOf(text, cited)];
    };
    const tasks = itemsAt("tasks").flatMap((item) => {
      const [title = "", outcome = ""] = [item.task, item.outcome].map((part) => withoutFullStop(this.textOf(part))).filter(Boolean);
      return grounded(taskText({ title, byModel: true }, outcome), item).map((point) => ({ ...point, title }));
    });
    const left = itemsAt("left").flatMap((item) => grounded(this.textOf(item.text), item));
    for (const { path, after, upTo } of this.options.batch.excerpts) {
      const isOwn = ({ sources }: Point): boolean => sources[0].path === path;
      if ([...tasks, ...left].some(isOwn))
        this.options.store.addAccount({ path, after, upTo, tasks: tasks.filter(isOwn), left: left.filter(isOwn) });
    }
  }

  private whyKnown(text: string, cited: Passage[], reversed: TrackedLesson[]): string | undefined {
    const terms = distinctiveTermsOf(text);
    const twin = this.lessons.find((lesson) => {
      if (lesson.state !== "forgotten")
        return lesson.state === "live" && !reversed.includes(lesson) && rewordsLesson(text, lesson.text, ALIKE.anywhere);
      const hasSameLines = lesson.sources.some((source) => cited.some((passage) => linesOverlap(source, passage.source)));
      return rewordsLesson(text, lesson.text, hasSameLines ? ALIKE.sameLines : ALIKE.forgotten);
    });
    if (twin) return twin.state === "forgotten" ? "A person has discarded this lesson." : "A current lesson already says it.";
    const lines = this.options.instructions.flatMap((passage) => passage.split("\n"));
    // A stance drops words such as "always" and "only", which may be all that a model's lesson adds.
    const alike = lines.filter((line) => shareIn(terms, distinctiveTermsOf(line)) >= ALIKE.instruction);
    return isInstructed({ text, replaces: reversed }, alike.map(stanceOf), ALIKE.instruction)
      ? "The project's instructions already say it."
      : undefined;
  }

  /** A path, or a glob's fixed start, must have come up in the batch. */
  private namesFile(path: string): boolean {
    const fixed = path.split("*")[0].replace(/\/$/, "");
    return this.passages.some(({ whole }) => whole.includes(fixed));
  }

  private keep(lesson: LearntLesson): void {
    this.options.store.saved.lessons[lesson.id] = lesson;
    const others = this.lessons.filter(({ id }) => id !== lesson.id);
    this.lessons = [{ ...lesson, state: lesson.retiredBy ? "retired" : "live", isTheirs: false }, ...others];
  }

  private refuse(text: string, reason: string): void {
    this.learnt.refused.push({ text: oneLine(text, 300), reason });
  }

  private cited(item: Item): Passage[] {
    const numbers = Array.isArray(item.cites) ? item.cites.slice(0, MOST_CITES) : [];
    return [...new Set(numbers.flatMap((number) => this.passages[Number(number) - 1] ?? []))];
  }

  private named(ids: unknown): TrackedLesson[] {
    const byId = new Map(this.lessons.map((lesson) => [lesson.id, lesson]));
    const found = this.textsOf(ids).flatMap((id) => byId.get(idAmong(id, byId.keys()) ?? "") ?? []);
    return [...new Set(found)].filter(({ state }) => state === "live");
  }

  private textOf(value: unknown): string {
    return typeof value === "string" ? oneLine(this.options.redact(value.slice(0, 2000))) : "";
  }

  private textsOf(value: unknown): string[] {
    return (Array.isArray(value) ? value.slice(0, 8) : []).map((each) => this.textOf(each).slice(0, 200)).filter(Boolean);
  }
}

function itemsIn(value: unknown): Item[] {
  return Array.isArray(value) ? (value.slice(0, MOST_ITEMS).filter((item) => typeof item === "object" && item !== null) as Item[]) : [];
}

function pointOf(text: string, cited: Passage[]): Point {
  return { text, sources: cited.map(({ source }) => source), time: latestOf(cited), agent: cited[0].agent, session: cited[0].session };
}

function latestOf(cited: Passage[]): number {
  return Math.max(0, ...cited.map(({ time }) => time));
}

function learntPartOf(lesson: TrackedLesson): LearntLesson {
  const { id, kind, origin, text, quote, sources, time, agent, session, files, commands, importance, replaces } = lesson;
  return { id, kind, origin, text, quote, sources, time, agent, session, files, commands, importance, replaces };
}

function isPlainPath(path: string): boolean {
  return !/^[/~]|^[a-z]:|(^|\/)\.\.(\/|$)|[\s`]/i.test(path);
}
