import { rmSync } from "node:fs";
import { listFolder } from "../../platform/list-folder";
import { ARCHIVIST_FILES, TRANSIENT_FILES, type Layout } from "../store/layout";
import { readPortable, writePortable } from "../store/portable-json";
import { POINT_LISTS, type Analysis } from "./analyse";
import { MonthlyFiles } from "./monthly-files";
import { OUTLINED_LISTS, type AnalysisOutline } from "./outline";
import type { Point } from "./point";

/** The shape of `SavedAnalysis`. An expired one is the only copy, so a change needs a migration. */
const FORMAT = 1;
const FOLDER = ARCHIVIST_FILES.analyses;
const OUTLINES = new MonthlyFiles(TRANSIENT_FILES.outlines);

export interface RecordFacts {
  /** Changes with the record's text, and with what of it is forgotten. Once it has expired, with the analysis. */
  stamp: string;
  /** It has expired: retention has removed the record. The key is stored, and has nothing to do with a retired lesson. */
  retired?: true;
  /** For an expired one, the rules and lists that last masked it. */
  maskedBy?: string;
}

export type SavedAnalysis = RecordFacts & { analysis: Analysis };

/** What a record was when it was analysed. `hash` is of its content when its size and times were `seen`. */
export interface RecordFingerprint {
  seen?: string;
  hash?: string;
  /** The first lines of what was forgotten. */
  forgotten?: string;
}

/** `name` is that of the analysis's file. */
export type AnalysisRow = RecordFacts & RecordFingerprint & { name: string; outline: AnalysisOutline };

/** The analyses on disk: a file for each, and a few files with a row for each one's outline. Nothing is written before `save`. */
export class SavedAnalyses {
  private readonly unsaved = new Map<string, SavedAnalysis>();
  private readonly obsolete: string[] = [];
  /** By the name of the file, the rows as they are on disk. */
  private months = new Map<string, AnalysisRow[]>();

  /** Rows that were saved under another `reading` of the records are passed over. */
  constructor(
    private readonly layout: Layout,
    private readonly reading: string,
  ) {
    for (const name of OUTLINES.namesIn(layout)) {
      const saved = readPortable<{ reading: string; rows: AnalysisRow[] }>(layout, name);
      if (saved?.reading === reading && Array.isArray(saved.rows)) this.months.set(name, saved.rows);
    }
  }

  /** Any may be damaged, which `isSound` tells. */
  rows(): AnalysisRow[] {
    return [...this.months.values()].flat();
  }

  names(): string[] {
    return listFolder(this.layout.localFile(FOLDER)).flatMap(({ name }) => (/^[\da-f]{16}\.json$/.test(name) ? name : []));
  }

  nameOf(path: string): string {
    return `${this.layout.keyOf(path)}.json`;
  }

  load(name: string): SavedAnalysis | undefined {
    const saved = readPortable<SavedAnalysis & { format: number }>(this.layout, FOLDER, name);
    return saved?.format === FORMAT && isWhole(saved) && this.nameOf(saved.analysis.path) === name ? saved : undefined;
  }

  put(saved: SavedAnalysis): void {
    this.unsaved.set(this.nameOf(saved.analysis.path), saved);
  }

  remove(name: string): void {
    this.obsolete.push(name);
  }

  /** The rows are by their records' paths. Only under the archivist's lock. */
  save(rows: Map<string, AnalysisRow>): void {
    const { layout, reading } = this;
    const months = OUTLINES.group([...rows.values()], ({ outline }) => outline.path);
    const isSaved = (name: string): boolean => {
      const saved = this.months.get(name);
      return saved !== undefined && saved.length === months.get(name)?.length && saved.every((row) => rows.get(row?.outline?.path) === row);
    };
    // After a kill, the outlines are made again from the files, and never outlive an erasure from one.
    OUTLINES.remove(layout, isSaved);
    for (const name of this.obsolete.splice(0)) rmSync(layout.localFile(FOLDER, name), { force: true });
    for (const [name, saved] of this.unsaved)
      writePortable(layout, [FOLDER, name], { format: FORMAT, ...saved }, { durable: saved.retired });
    this.unsaved.clear();
    for (const [name, own] of months) if (!isSaved(name)) writePortable(layout, [name], { reading, rows: own });
    this.months = months;
  }
}

export function isSound({ outline }: AnalysisRow): boolean {
  return (
    typeof outline?.path === "string" &&
    OUTLINED_LISTS.every((list) => arePoints(outline[list])) &&
    [outline.commandDays, outline.warnings, outline.nameLines].every(Array.isArray) &&
    typeof outline.nameLines[0] === "string" &&
    typeof outline.nameLines[1] === "string"
  );
}

function isWhole({ analysis, retired }: SavedAnalysis): boolean {
  if (typeof analysis?.path !== "string") return false;
  // Its record is gone, so a list that came later is empty.
  if (retired) for (const list of POINT_LISTS) analysis[list] ??= [];
  return POINT_LISTS.every((list) => arePoints(analysis[list])) && [analysis.commandDays, analysis.warnings].every(Array.isArray);
}

function arePoints(list: Point[]): boolean {
  return Array.isArray(list) && list.every((point) => typeof point?.text === "string" && point.sources?.length > 0);
}
