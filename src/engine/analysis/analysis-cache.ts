import type { Entry } from "../../api/entry";
import type { Settings } from "../../api/settings";
import { causeOf, type Warning } from "../../platform/errors";
import { groupBy } from "../../platform/grouping";
import { contentHash } from "../../platform/hashes";
import { pacer } from "../../platform/pace";
import type { Redactor } from "../redaction/redactor";
import type { EntryStatus } from "../status/entry-status";
import { isAnswerFromMemory } from "../status/quoting-answers";
import { cameThroughGit } from "../store/came-through-git";
import type { Layout } from "../store/layout";
import type { NoteReader } from "../store/read-note";
import { settledStamp, type NoteFile } from "../store/scan";
import { analyse, type Analysis } from "./analyse";
import { NO_DETAILS, outlineOf, wholeOf, withDetails, type Details, type AnalysisOutline, type OutlinedAnalysis } from "./outline";
import { parseRawRecord, withoutLines, type RawRecord } from "./raw-record";
import { maskingOf, readingOf } from "./record-files";
import { isSound, SavedAnalyses, type RecordFingerprint, type RecordFacts, type AnalysisRow, type SavedAnalysis } from "./saved-analyses";

export type CachedAnalysis = Pick<RecordFacts, "stamp"> & { isExpired?: true; analysis: OutlinedAnalysis };

export interface AnalysisCacheOptions {
  layout: Layout;
  /** The records as they are now. */
  files: Map<string, NoteFile>;
  /** Leaves out the unchanged records that it refuses, and those that retention removed. Such a cache must not be saved. */
  isWanted?: (times: Pick<AnalysisOutline, "start" | "end">) => boolean;
  entryStatus: EntryStatus;
  reader: NoteReader;
  settings: Settings;
  redact: Redactor;
}

/** Every raw record with its analysis. Only a record that is new or changed is read. */
export class AnalysisCache {
  readonly cached = new Map<string, CachedAnalysis>();
  readonly warnings: Warning[] = [];
  readonly changed = new Set<string>();
  private readonly files: Map<string, NoteFile>;
  private readonly forgotten: Map<string, Entry[]>;
  private readonly reading: string;
  private readonly isAnyones: (path: string) => boolean;
  private readonly rows = new Map<string, AnalysisRow>();
  private readonly saved: SavedAnalyses;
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
    this.saved = new SavedAnalyses(options.layout, contentHash(this.reading));
  }

  private async fill(): Promise<void> {
    const { isWanted } = this.options;
    const pace = pacer();
    const rows = this.saved.rows();
    const byPath = new Map(rows.map((row) => [row?.outline?.path, row]));
    const unclaimed = new Set(this.saved.names());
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
      const [name, row] = [this.saved.nameOf(file.path), byPath.get(file.path)];
      this.takeRecord(file, name, unclaimed.delete(name) && row?.name === name && isSound(row) ? row : undefined);
    }
    const expired = new Map(rows.filter((row) => row?.retired).map((row) => [row.name, row]));
    for (const name of isWanted ? [] : unclaimed) {
      await pace();
      this.takeExpired(name, expired.get(name));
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

  /** Without what was forgotten. */
  read(path: string): RawRecord {
    return withoutLines(this.readWhole(path), this.forgotten.get(path) ?? []);
  }

  readWhole(path: string): RawRecord {
    const { reader } = this.options;
    const file = this.files.get(path) as NoteFile;
    return parseRawRecord({ path, lines: reader.lines(reader.bytes(file)), mtime: file.mtime });
  }

  /** For an expired one, whose record cannot be read again. */
  replace(analysis: Analysis): void {
    const stamp = contentHash(JSON.stringify(analysis));
    this.keep({ stamp, retired: true, maskedBy: maskingOf(this.options.settings), analysis });
  }

  /** For a record that is about to be removed. No lesson cites it, and none can from now on. */
  expire(path: string): void {
    this.replace({ ...wholeOf((this.cached.get(path) as CachedAnalysis).analysis), rules: [], retractions: [], retries: [] });
    this.files.delete(path);
  }

  discard(path: string): void {
    this.cached.delete(path);
    this.rows.delete(path);
    this.saved.remove(this.saved.nameOf(path));
    this.ordered = undefined;
  }

  /** Only under the archivist's lock. */
  save(): void {
    this.saved.save(this.rows);
  }

  private takeRecord(file: NoteFile, name: string, row: AnalysisRow | undefined): void {
    const { path } = file;
    try {
      const seen = settledStamp(file);
      const hash = (seen && row?.seen === seen && row.hash) || contentHash(this.options.reader.bytes(file));
      const content = { seen, hash, forgotten: this.forgottenIn(path) };
      const stamp = contentHash(`${this.reading} ${hash} ${content.forgotten ?? ""}`);
      if (row?.stamp === stamp && !row.retired) return this.listRecord({ ...row, ...content });
      const saved = this.saved.load(name);
      if (saved?.stamp === stamp && !saved.retired) this.listSaved(saved, content);
      else this.keep({ stamp, analysis: analyse(this.read(path)) }, content);
    } catch (error) {
      this.files.delete(path);
      this.warnings.push({ path, message: `It cannot be digested: ${causeOf(error)}.` });
    }
  }

  private takeExpired(name: string, row: AnalysisRow | undefined): void {
    const { settings, redact } = this.options;
    const maskedBy = maskingOf(settings);
    if (row?.retired && row.maskedBy === maskedBy && isSound(row))
      return this.list(row, () => this.saved.load(name)?.analysis ?? NO_DETAILS);
    const saved = this.saved.load(name);
    if (!saved?.retired) this.saved.remove(name);
    else if (saved.maskedBy === maskedBy) this.listSaved(saved);
    // Its record cannot be read again, so a new rule is applied to the analysis itself.
    else this.replace(maskAnalysis(saved.analysis, redact));
  }

  private detailsOf(path: string, stamp: string): Details {
    const saved = this.saved.load(this.saved.nameOf(path));
    if (saved?.stamp === stamp) return saved.analysis;
    const analysis = analyse(this.read(path));
    this.saved.put({ stamp, analysis });
    return analysis;
  }

  /** Nothing is learnt from an answer out of memory, and only the whole index knows which of those retell something forgotten. */
  private forgottenIn(path: string): string | undefined {
    const lines = this.forgotten.get(path)?.flatMap((entry) => (isAnswerFromMemory(entry) ? [] : entry.startLine));
    return lines?.sort().join();
  }

  private keep(saved: SavedAnalysis, content?: RecordFingerprint): void {
    this.saved.put(saved);
    this.changed.add(saved.analysis.path);
    this.listSaved(saved, content);
  }

  private listSaved({ stamp, retired, maskedBy, analysis }: SavedAnalysis, content?: RecordFingerprint): void {
    this.list(
      { name: this.saved.nameOf(analysis.path), stamp, retired, maskedBy, ...content, outline: outlineOf(analysis) },
      () => analysis,
    );
  }

  private listRecord(row: AnalysisRow): void {
    this.list(row, () => this.detailsOf(row.outline.path, row.stamp));
  }

  private list(row: AnalysisRow, details: () => Details): void {
    const { stamp, retired: isExpired, outline } = row;
    this.rows.set(outline.path, row);
    this.cached.set(outline.path, { stamp, isExpired, analysis: withDetails(outline, details) });
    if (!isExpired) for (const message of outline.warnings) this.warnings.push({ path: outline.path, message });
    this.ordered = undefined;
  }
}

/** Masks every text in an analysis but the paths of records, by which it is found and cited. */
function maskAnalysis(analysis: Analysis, redact: Redactor): Analysis {
  return JSON.parse(JSON.stringify(analysis), (key, value: unknown) =>
    typeof value === "string" && key !== "path" ? redact(value, { keepContacts: true }) : value,
  ) as Analysis;
}
