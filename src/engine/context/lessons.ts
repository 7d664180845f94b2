import { isPinSection, isRuleSection } from "../../api/context-text";
import { EVIDENCE_LINES, type Entry } from "../../api/entry";
import { tagged } from "../../api/labels";
import { distinct } from "../../platform/grouping";
import { inPackages, noteLine } from "./note-line";
import { plainText } from "./plain";
import type { originalIn, PlaybookEntry, PlaybookServices } from "./playbook";
import type { Wanted } from "./relevant";

/** What leads a context. `line` is a lesson's one sentence, or a note with its files; any other note is quoted as it is. */
export interface Taught {
  entry: Entry;
  line?: string;
}

export interface Teachings {
  playbook: PlaybookEntry[];
  /** By id, those that a lesson keeps to. */
  packages?: ReadonlyMap<string, string[] | undefined>;
  originalOf?: ReturnType<typeof originalIn>;
}

/** The playbook, as one context draws on it. */
export class Lessons {
  private readonly taught: Taught[] = [];
  private readonly byId = new Map<string, Taught>();
  private readonly originalOf: Teachings["originalOf"];
  private readonly byPath = new Map<string, Taught>();
  /** They hold whatever the task is: "open a PR" shares no word with "run the checks first". */
  readonly rules: Taught[] = [];
  /** By id, the lines of the lessons whose own text would read as true of every package. */
  readonly scoped = new Map<string, string>();

  /** Until the person has agreed for this clone, no note in it is called a rule. */
  constructor({ playbook, packages, originalOf }: Teachings, { catalog }: PlaybookServices, hasAgreed: boolean) {
    for (const { entry, section } of playbook) {
      const scope = packages?.get(entry.id);
      if (!scope && (isPinSection(section) || section === "main" || section === "findings")) continue;
      const record = catalog.records.get(entry.path);
      const { lesson, kind } = record ?? {};
      const marks = entry.team ? ["team"] : [];
      const taught = { entry, line: lesson || entry.files?.length ? tagged(marks, noteLine(entry, record, scope)) : undefined };
      // A pinned one is quoted whole, with what a person has added.
      if (scope && taught.line) this.scoped.set(entry.id, entry.pinned ? tagged(marks, inPackages(plainText(entry), scope)) : taught.line);
      this.taught.push(taught);
      // A note of no kind is a plain fact, and competes with the other hits.
      if (lesson ?? kind) this.byId.set(entry.id, taught);
      // The rest of its note is evidence, unless a person has written there.
      if (lesson && !lesson.kept) this.byPath.set(entry.path, taught);
      if (hasAgreed && isRuleSection(section)) this.rules.push(taught);
    }
    this.originalOf = originalOf;
  }

  /** The lessons and notes besides the rules, the most important first. */
  get all(): Taught[] {
    return this.taught.filter((each) => !this.rules.includes(each));
  }

  /** Takes the lessons out of the hits, be they found as themselves or as a digest's copy. */
  among(hits: Wanted[]): { lessons: Taught[]; others: Wanted[] } {
    const lessons = hits.flatMap(({ entry }) => this.byId.get(entry.id) ?? this.copiedBy(entry) ?? []);
    return {
      lessons: distinct(lessons, ({ entry }) => entry.id).filter((each) => !this.rules.includes(each)),
      others: hits.filter(({ entry }) => !this.copiedBy(entry)),
    };
  }

  /** Key findings repeat the lessons. Those that lead are left out of them, and the others lose their evidence and status. */
  inFindings(findings: Entry[], leading: Taught[]): Entry[] {
    return findings.flatMap((entry) => {
      const lesson = this.copiedBy(entry);
      if (!lesson) return entry;
      if (leading.includes(lesson)) return [];
      return this.scoped.has(lesson.entry.id) ? lesson.entry : { ...entry, text: entry.text.replace(EVIDENCE_LINES, "") };
    });
  }

  private copiedBy(entry: Entry): Taught | undefined {
    const original = this.originalOf?.(entry);
    return typeof original === "object" ? this.byId.get(original.id) : this.byPath.get(entry.path);
  }
}
