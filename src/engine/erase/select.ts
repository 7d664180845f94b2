import { existsSync, readFileSync } from "node:fs";
import { isGenerated } from "../archivist/archivist";
import { overlaps } from "../archivist/point";
import { parseRawRecord } from "../archivist/raw-record";
import { decodeText, splitLines } from "../core/decode-text";
import type { Entry } from "../core/entry";
import type { Source } from "../core/recall-api";
import type { Catalog } from "../index/catalog";
import type { Layout } from "../store/layout";
import { placeOf } from "../store/place";
import type { NoteFile } from "../store/scan";

export interface Selection {
  id?: string;
  /** In lower case. */
  text?: string;
  since?: number;
}

export interface SelectOptions {
  layout: Layout;
  catalog: Catalog;
  /** Raw records, logs of tool calls included. */
  records: Map<string, NoteFile>;
}

export function linesOf(layout: Layout, path: string): string[] {
  const file = layout.fileOf(path);
  layout.assertContains(file);
  return existsSync(file) ? splitLines(decodeText(readFileSync(file))) : [];
}

/** The lines that a link in a generated file points to. */
export function citedBy(layout: Layout, path: string, text: string): Source[] {
  return Array.from(text.matchAll(/\]\(([^\s()#]+)#L(\d+)(?:-L(\d+))?\)/g), ([, target, start, end]) => ({
    path: layout.pathOf(layout.fileOf(`${path}/../${target.replace(/(%[0-9A-F]{2})+/g, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString())}`)),
    startLine: Number(start),
    endLine: Number(end ?? start),
  }));
}

/** The lines to delete from records and notes. Generated files follow from those. An event always goes whole. */
export function select({ id, text, since }: Selection, options: SelectOptions): Source[] {
  if (id !== undefined) return selectEntry(options.catalog.require(id).entry, options);
  return [...options.records.keys()].flatMap((path) => {
    const lines = linesOf(options.layout, path);
    const matches = text === undefined ? [] : matchingLines(path, lines, text);
    if (text !== undefined && matches.length === 0) return [];
    const units = unitsOf(path, lines, options);
    if (since !== undefined) return units.filter(({ time }) => time >= since).map(({ source }) => source);
    return widen(matches, units);
  });
}

export function matchingLines(path: string, lines: string[], text: string): Source[] {
  const span = text.split("\n").length;
  const holds = (at: number): boolean => lines.slice(at, at + span).join("\n").toLowerCase().includes(text);
  return lines.flatMap((_, at) => (holds(at) ? { path, startLine: at + 1, endLine: Math.min(at + span, lines.length) } : []));
}

function selectEntry(entry: Entry, options: SelectOptions): Source[] {
  const { layout, catalog, records } = options;
  const { path, startLine, endLine } = entry;
  const wholeNote = catalog.records.get(path)?.lastingId === entry.id;
  const lines = linesOf(layout, path);
  // A heading stays when more of its section does.
  const sharesHeading = catalog.entriesOf(path).some((other) => other.entry.position === entry.position + 1 && other.entry.title === entry.title);
  const own = { path, startLine: wholeNote ? 1 : sharesHeading ? endLine - entry.text.split("\n").length + 1 : startLine, endLine: wholeNote ? lines.length : endLine };
  // A generated statement would be made again from what it cites, so that goes too.
  const cited = isGenerated(layout, path) ? citedBy(layout, path, wholeNote ? lines.join("\n") : entry.text).filter((source) => records.has(source.path)) : [];
  const targets = cited.length > 0 ? cited : [own];
  return [...new Set(targets.map((target) => target.path))].flatMap((each) => {
    const within = targets.filter((target) => target.path === each);
    return placeOf(each).layer === "raw" ? widen(within, unitsOf(each, linesOf(layout, each), options)) : within;
  });
}

function unitsOf(path: string, lines: string[], { records }: SelectOptions): { source: Source; time: number }[] {
  const { events, passages, time } = parseRawRecord({ path, lines, mtime: records.get(path)?.mtime ?? 0, forgotten: [] });
  return [...events, ...passages.map(({ source }) => ({ source, time }))].sort((one, other) => one.source.startLine - other.source.startLine);
}

function widen(targets: Source[], units: { source: Source }[]): Source[] {
  const touched = units.map(({ source }) => source).filter((source) => targets.some((target) => overlaps(source, target)));
  return [...touched, ...targets.filter((target) => !touched.some((source) => overlaps(source, target)))];
}
