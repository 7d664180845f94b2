import { existsSync, readdirSync, rmSync } from "node:fs";
import { causeOf, type Warning } from "../core/errors";
import type { Source } from "../core/recall-api";
import type { Catalog } from "../index/catalog";
import type { Standing } from "../index/standing";
import { readJson, writeJson } from "../store/json-file";
import type { Layout } from "../store/layout";
import { placeOf } from "../store/place";
import type { NoteReader } from "../store/read-note";
import { scan, type NoteFile } from "../store/scan";
import type { Source as NoteSource } from "../store/sources";
import { contentHash } from "../text/hashes";
import { analyse, type Analysis } from "./analyse";
import { groupBy } from "./point";
import { parseRawRecord, type RawRecord } from "./raw-record";

/** Raise this when `analyse` or fix-finding would say something else of the same record. */
const ANALYSIS_VERSION = 1;
const FOLDER = "digested";

export interface Shelved {
  /** Changes with the record's text, and with what of it is forgotten. */
  stamp: string;
  analysis: Analysis;
  /** A chat model has had its turn at this text. */
  drafted?: true;
  /** Retention has removed the record. */
  retired?: true;
}

export interface ShelfOptions {
  layout: Layout;
  sources: NoteSource[];
  catalog: Catalog;
  standing: Standing;
  reader: NoteReader;
}

/** Every raw record with its analysis. Only a record that is new or changed is read. The index must be current. */
export class RecordShelf {
  readonly shelved = new Map<string, Shelved>();
  readonly warnings: Warning[] = [];
  readonly changed = new Set<string>();
  private readonly files: Map<string, NoteFile>;
  private readonly forgotten: Map<string, Source[]>;
  private readonly obsolete: string[] = [];

  constructor(private readonly options: ShelfOptions) {
    const { layout, sources, catalog, standing } = options;
    this.files = scanRecords(layout, sources);
    const hidden = [...standing.hidden()].map((slot) => catalog.collection.table.item(slot).entry);
    this.forgotten = groupBy(hidden.map(({ path, startLine, endLine }) => ({ path, startLine, endLine })), ({ path }) => path);

    const stored = new Map<string, Shelved>();
    for (const name of existsSync(layout.localFile(FOLDER)) ? readdirSync(layout.localFile(FOLDER)) : []) {
      const saved = readJson<Shelved>(layout.localFile(FOLDER, name));
      const path = typeof saved?.analysis?.path === "string" ? saved.analysis.path : undefined;
      if (saved && path && this.files.has(path)) stored.set(path, saved);
      else if (saved?.retired && path) this.shelved.set(path, saved);
      else this.obsolete.push(name);
    }
    for (const file of this.files.values()) this.shelve(file, stored.get(file.path));
  }

  /** Oldest first. */
  get analyses(): Analysis[] {
    return [...this.shelved.values()].map(({ analysis }) => analysis).sort((one, other) => one.start - other.start || (one.path < other.path ? -1 : 1));
  }

  has(path: string): boolean {
    return this.files.has(path);
  }

  read(path: string): RawRecord {
    const { reader } = this.options;
    const file = this.files.get(path) as NoteFile;
    return parseRawRecord({ path, lines: reader.lines(reader.bytes(file)), mtime: file.mtime, forgotten: this.forgotten.get(path) ?? [] });
  }

  update(path: string, change: Partial<Shelved>): void {
    this.shelved.set(path, { ...(this.shelved.get(path) as Shelved), ...change });
    this.changed.add(path);
    if (change.retired) this.files.delete(path);
  }

  discard(path: string): void {
    this.shelved.delete(path);
    this.obsolete.push(nameOf(path));
  }

  /** Only under the archivist's lock. */
  save(): void {
    const { layout } = this.options;
    for (const name of this.obsolete.splice(0)) rmSync(layout.localFile(FOLDER, name), { force: true, recursive: true });
    for (const path of this.changed) if (this.shelved.has(path)) writeJson(layout.localFile(FOLDER, nameOf(path)), this.shelved.get(path));
  }

  private shelve(file: NoteFile, saved: Shelved | undefined): void {
    const { path } = file;
    const { catalog } = this.options;
    const content = catalog.records.get(path)?.hash ?? [file.size, file.mtime, file.ctime];
    const stamp = contentHash(JSON.stringify([ANALYSIS_VERSION, catalog.recipe, content, this.forgotten.get(path)]));
    try {
      if (saved?.stamp === stamp) this.shelved.set(path, saved);
      else this.update(path, { stamp, analysis: analyse(this.read(path)) });
      for (const message of this.shelved.get(path)?.analysis.warnings ?? []) this.warnings.push({ path, message });
    } catch (error) {
      this.files.delete(path);
      this.warnings.push({ path, message: `It cannot be digested: ${causeOf(error)}.` });
    }
  }
}

export function scanRecords(layout: Layout, sources: NoteSource[]): Map<string, NoteFile> {
  return scan(layout, sources, (path) => /\.(md|markdown|jsonl)$/i.test(path) && placeOf(path).layer === "raw").files;
}

function nameOf(path: string): string {
  return `${contentHash(path)}.json`;
}
