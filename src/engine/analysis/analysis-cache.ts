import { rmSync } from "node:fs";
import type { Source } from "../../api/archive";
import type { Entry } from "../../api/entry";
import { INSIGHT_KINDS } from "../../api/insights";
import type { Settings } from "../../api/settings";
import { causeOf, type Warning } from "../../platform/errors";
import { groupBy } from "../../platform/grouping";
import { contentHash } from "../../platform/hashes";
import { listFolder } from "../../platform/list-folder";
import { pacer } from "../../platform/pace";
import { blanked } from "../records/blanked";
import { linesOverlap } from "../records/citations";
import type { Redactor } from "../redaction/redactor";
import type { EntryStatus } from "../status/entry-status";
import { isAnswer } from "../status/quoting-answers";
import { cameThroughGit } from "../store/came-through-git";
import { ARCHIVIST_FILES, TRANSIENT_FILES, type Layout } from "../store/layout";
import { readPortable, writePortable } from "../store/portable-json";
import type { NoteReader } from "../store/read-note";
import { settledStamp, type NoteFile } from "../store/scan";
import { analyse, POINT_LISTS, type Analysis } from "./analyse";
import { MonthlyFiles } from "./monthly-files";
import { NO_DETAILS, outlineOf, wholeOf, withDetails, type Details, type Outline, type OutlinedAnalysis } from "./outline";
import type { Point } from "./point";
import { parseRawRecord, type RawRecord } from "./raw-record";
import { maskingOf, readingOf } from "./record-files";

/** The shape of `SavedAnalysis`. A retired one is the only copy, so a change needs a migration. */
const FORMAT = 1;
const FOLDER = ARCHIVIST_FILES.analyses;
const OUTLINES = new MonthlyFiles(TRANSIENT_FILES.outlines);
const OUTLINED_LISTS = [...INSIGHT_KINDS, "rules", "retractions", "retries"] as const;

interface Facts {
  /** Changes with the record's text, and with what of it is forgotten. Once it is retired, with the analysis. */
  stamp: string;
  /** Retention has removed the record. */
  retired?: true;
  /** For a retired one, the rules and lists that last masked it. */
  maskedBy?: string;
}

type SavedAnalysis = Facts & { format: number; analysis: Analysis };

/** What a record was when it was analysed. `hash` is of its content when its size and times were `seen`. */
interface Content {
  seen?: string;
  hash?: string;
  /** The first lines of what was forgotten. */
  forgotten?: string;
}

/** `name` is that of the analysis's file. */
type Row = Facts & Content & { name: string; outline: Outline };

export type CachedAnalysis = Facts & { analysis: OutlinedAnalysis };

export interface AnalysisCacheOptions {
  layout: Layout;
  /** The records as they are now. */
  files: Map<string, NoteFile>;
  /** Leaves out the unchanged records that it refuses, and those that retention removed. Such a cache must not be saved. */
  isWanted?: (times: Pick<Outline, "start" | "end">) => boolean;
  entryStatus: EntryStatus;
  reader: NoteReader;
  settings: Settings;
  redact: Redactor;
}

/** Every raw record with its analysis. A few files hold all their outlines, and only a record that is new or changed is read. */
export class AnalysisCache {
  readonly cached = new Map<string, CachedAnalysis>();
  readonly warnings: Warning[] = [];
  readonly changed = new Set<string>();
  private readonly files: Map<string, NoteFile>;
  private readonly forgotten: Map<string, Entry[]>;
  private readonly reading: string;
  private readonly isAnyones: (path: string) => boolean;
  private readonly rows = new Map<string, Row>();
  private readonly unsaved = new Map<string, SavedAnalysis>();
  private readonly obsolete: string[] = [];
  /** By the name of the file, the rows as they are on disk. */
  private savedRows = new Map<string, Row[]>();
  private ordered?: OutlinedAnalysis[];

  static async open(options: AnalysisCacheOptions): Promise<AnalysisCache> {
    const cache = new AnalysisCache(options);
    await cache.fill();
    return cache;
  }

  private constructor(private readonly options: AnalysisCacheOptions) {
    this.files = new Map(options.files);
    this.isAnyones = cameThroughGit(options.layout);
    this.forgotten = groupBy(options.entryStatus.forgottenEntries(), ({ path }) => path);
    this.reading = JSON.stringify(readingOf(options.settings));
  }

  private async fill(): Promise<void> {
    const [{ layout, isWanted }, pace] = [this.options, pacer()];
    for (const name of OUTLINES.namesIn(layout)) {
      const saved = readPortable<{ reading: string; rows: Row[] }>(layout, name);
      if (saved?.reading === contentHash(this.reading) && Array.isArray(saved.rows)) this.savedRows.set(name, saved.rows);
    }
    const rows = [...this.savedRows.values()].flat();
    const byPath = new Map(rows.map((row) => [row?.outline?.path, row]));
    const unclaimed = new Set(listFolder(layout.localFile(FOLDER)).map(({ name }) => name));
    const others: NoteFile[] = [];
    for (const file of this.files.values()) {
      const row = byPath.get(file.path);
      const isUnchanged = row?.seen !== undefined && row.seen === settledStamp(file);
      if (isUnchanged && isWanted && !isWanted(row.outline)) continue;
      if (isUnchanged && row.forgotten === this.forgottenIn(file.path) && !row.retired && isSound(row) && unclaimed.delete(row.name))
        this.listRecord(row);
      else others.push(file);
    }
    for (const file of others) {
      await pace();
      const [name, row] = [this.nameOf(file.path), byPath.get(file.path)];
      this.takeRecord(file, name, unclaimed.delete(name) && row?.name === name && isSound(row) ? row : undefined);
    }
    const retired = new Map(rows.filter((row) => row?.retired).map((row) => [row.name, row]));
    for (const name of isWanted ? [] : unclaimed) {
      await pace();
      if (/^[\da-f]{16}\.json$/.test(name)) this.takeRetired(name, retired.get(name));
    }
  }

  /** Oldest first. */
  get analyses(): readonly OutlinedAnalysis[] {
    return (this.ordered ??= Array.from(this.cached.values(), ({ analysis }) => analysis).sort(
      (one, other) => one.start - other.start || (one.path < other.path ? -1 : 1),
    ));
  }

  has(path: string): boolean {
    return this.files.has(path);
  }

  /** Whether lessons and fixes may come from it. */
  teaches(path: string): boolean {
    return this.has(path) && !this.isAnyones(path);
  }

  read(path: string, forgotten: Source[] = this.forgotten.get(path) ?? []): RawRecord {
    const { reader } = this.options;
    const file = this.files.get(path) as NoteFile;
    return parseRawRecord({ path, lines: reader.lines(reader.bytes(file)), mtime: file.mtime, forgotten });
  }

  /** For a retired one, whose record cannot be read again. */
  replace(given: Analysis): void {
    // The names are made from its lists, so a copy would outlive an erasure from those.
    const analysis = { ...given, nameLines: undefined };
    const stamp = contentHash(JSON.stringify(analysis));
    this.keep({ format: FORMAT, stamp, retired: true, maskedBy: maskingOf(this.options.settings), analysis });
  }

  /** For a record that is about to be removed. No lesson cites it, and none can from now on. */
  retire(path: string): void {
    this.replace({ ...wholeOf((this.cached.get(path) as CachedAnalysis).analysis), rules: [], retractions: [], retries: [] });
    this.files.delete(path);
  }

  discard(path: string): void {
    this.cached.delete(path);
    this.rows.delete(path);
    this.obsolete.push(this.nameOf(path));
    this.ordered = undefined;
  }

  /** Only under the archivist's lock. */
  save(): void {
    const { layout } = this.options;
    const months = OUTLINES.group([...this.rows.values()], ({ outline }) => outline.path);
    const isSaved = (name: string): boolean => {
      const saved = this.savedRows.get(name);
      return (
        saved !== undefined && saved.length === months.get(name)?.length && saved.every((row) => this.rows.get(row?.outline?.path) === row)
      );
    };
    // After a kill, the outlines are made again from the files, and never outlive an erasure from one.
    OUTLINES.remove(layout, isSaved);
    for (const name of this.obsolete.splice(0)) rmSync(layout.localFile(FOLDER, name), { force: true });
    for (const [name, saved] of this.unsaved) writePortable(layout, [FOLDER, name], saved, { durable: saved.retired });
    this.unsaved.clear();
    for (const [name, rows] of months) if (!isSaved(name)) writePortable(layout, [name], { reading: contentHash(this.reading), rows });
    this.savedRows = months;
  }

  private nameOf(path: string): string {
    return `${this.options.layout.keyOf(path)}.json`;
  }

  private takeRecord(file: NoteFile, name: string, row: Row | undefined): void {
    const { path } = file;
    try {
      const seen = settledStamp(file);
      const hash = (seen && row?.seen === seen && row.hash) || contentHash(this.options.reader.bytes(file));
      const content = { seen, hash, forgotten: this.forgottenIn(path) };
      const stamp = contentHash(`${this.reading} ${hash} ${content.forgotten ?? ""}`);
      if (row?.stamp === stamp && !row.retired) return this.listRecord({ ...row, ...content });
      const saved = this.load(name);
      if (saved?.stamp === stamp && !saved.retired) this.listSaved(saved, content);
      else this.keep({ format: FORMAT, stamp, analysis: this.analyse(path) }, content);
    } catch (error) {
      this.files.delete(path);
      this.warnings.push({ path, message: `It cannot be digested: ${causeOf(error)}.` });
    }
  }

  private takeRetired(name: string, row: Row | undefined): void {
    const { settings, redact } = this.options;
    const maskedBy = maskingOf(settings);
    if (row?.retired && row.maskedBy === maskedBy && isSound(row)) return this.list(row, () => this.load(name)?.analysis ?? NO_DETAILS);
    const saved = this.load(name);
    if (!saved?.retired) this.obsolete.push(name);
    else if (saved.maskedBy === maskedBy) this.listSaved(saved);
    // Its record cannot be read again, so a new rule is applied to the analysis itself.
    else this.replace(maskAnalysis(saved.analysis, redact));
  }

  private detailsOf(path: string, stamp: string): Details {
    const name = this.nameOf(path);
    const saved = this.load(name);
    if (saved?.stamp === stamp) return saved.analysis;
    const analysis = this.analyse(path);
    this.unsaved.set(name, { format: FORMAT, stamp, analysis });
    return analysis;
  }

  private analyse(path: string): Analysis {
    const [record, forgotten] = [this.read(path, []), this.forgottenWork(path)];
    const isGone = ({ source }: { source: Source }): boolean => forgotten.some((lines) => linesOverlap(lines, source));
    return analyse({ ...record, events: blanked(record.events, isGone), passages: record.passages.filter((each) => !isGone(each)) });
  }

  /** Nothing is learnt from an answer out of memory, and only the whole index knows which of those retell something forgotten. */
  private forgottenWork(path: string): Entry[] {
    return this.forgotten.get(path)?.filter((entry) => !isAnswer(entry)) ?? [];
  }

  private forgottenIn(path: string): string | undefined {
    const entries = this.forgotten.has(path) ? this.forgottenWork(path) : undefined;
    return entries
      ?.map(({ startLine }) => startLine)
      .sort()
      .join();
  }

  private load(name: string): SavedAnalysis | undefined {
    const saved = readPortable<SavedAnalysis>(this.options.layout, FOLDER, name);
    return isWhole(saved) && this.nameOf(saved.analysis.path) === name ? saved : undefined;
  }

  private keep(saved: SavedAnalysis, content?: Content): void {
    this.unsaved.set(this.nameOf(saved.analysis.path), saved);
    this.changed.add(saved.analysis.path);
    this.listSaved(saved, content);
  }

  private listSaved({ stamp, retired, maskedBy, analysis }: SavedAnalysis, content?: Content): void {
    this.list({ name: this.nameOf(analysis.path), stamp, retired, maskedBy, ...content, outline: outlineOf(analysis) }, () => analysis);
  }

  private listRecord(row: Row): void {
    this.list(row, () => this.detailsOf(row.outline.path, row.stamp));
  }

  private list(row: Row, details: () => Details): void {
    const { stamp, retired, outline } = row;
    this.rows.set(outline.path, row);
    this.cached.set(outline.path, { stamp, retired, analysis: withDetails(outline, details) });
    if (!retired) for (const message of outline.warnings) this.warnings.push({ path: outline.path, message });
    this.ordered = undefined;
  }
}

function isSound({ outline }: Row): boolean {
  return (
    typeof outline?.path === "string" &&
    OUTLINED_LISTS.every((list) => arePoints(outline[list])) &&
    [outline.commandDays, outline.warnings, outline.nameLines].every(Array.isArray) &&
    typeof outline.nameLines[0] === "string" &&
    typeof outline.nameLines[1] === "string"
  );
}

function arePoints(list: Point[]): boolean {
  return Array.isArray(list) && list.every((point) => typeof point?.text === "string" && point.sources?.length > 0);
}

function isWhole(saved: SavedAnalysis | undefined): saved is SavedAnalysis {
  if (saved?.format !== FORMAT || typeof saved.analysis?.path !== "string") return false;
  const { analysis } = saved;
  // Its record is gone, so a list that came later is empty.
  if (saved.retired) for (const list of POINT_LISTS) analysis[list] ??= [];
  return POINT_LISTS.every((list) => arePoints(analysis[list])) && [analysis.commandDays, analysis.warnings].every(Array.isArray);
}

/** Masks every text in an analysis but the paths of records, by which it is found and cited. */
function maskAnalysis(analysis: Analysis, redact: Redactor): Analysis {
  return JSON.parse(JSON.stringify(analysis), (key, value: unknown) =>
    typeof value === "string" && key !== "path" ? redact(value, { keepContacts: true }) : value,
  ) as Analysis;
}
