import type { Source } from "../../api/archive";
import { textLineOf, type Entry } from "../../api/entry";
import { runningTimeOf } from "../../api/events";
import { groupBy } from "../../platform/grouping";
import { readRecord } from "../analysis/raw-record";
import { scanRecords } from "../analysis/record-files";
import { Publisher } from "../digest/documents/publisher";
import type { Catalog } from "../index/catalog";
import { isBlank } from "../records/blanked";
import { citationsIn } from "../records/citations";
import { answersQuoting } from "../status/quoting-answers";
import type { Layout } from "../store/layout";
import { fileLinesOf } from "../store/memory-files";
import { pathFactsOf } from "../store/path-facts";
import type { NoteSource } from "../store/sources";
import { matcherFor, matchingLines } from "../text/escaped-match";
import { LineSet } from "./line-set";

export interface Selection {
  entry?: Entry;
  text?: string;
  since?: number;
}

export interface SelectServices {
  layout: Layout;
  catalog: Catalog;
  sources: NoteSource[];
}

export function holdsText({ text }: Selection): (written: string) => boolean {
  return text === undefined ? () => false : matcherFor(text);
}

/** A folder named `raw` elsewhere in the workspace is someone's data. */
export function recordPaths({ layout, sources }: SelectServices): string[] {
  return [...scanRecords(layout, sources).keys()].filter((path) => layout.isInMemory(path));
}

export function generatedPaths({ layout, catalog }: SelectServices): string[] {
  const publisher = new Publisher(layout);
  return [...catalog.records.values()].flatMap(({ path, unread }) =>
    !unread && layout.generatedFolderOf(path) && publisher.owns(path) ? path : [],
  );
}

/** The lines to delete from records and notes. Generated files follow from those. An event always goes whole. */
export function select({ entry, text, since }: Selection, services: SelectServices): Source[] {
  if (entry) return withAnswers(selectEntry(entry, services), services);
  return recordPaths(services).flatMap((path) => {
    if (text !== undefined) return widen(services.layout, path, matchingLines(path, fileLinesOf(services.layout, path), text));
    return unitsOf(services.layout, path).flatMap(({ source, time }) => (time >= (since ?? Infinity) ? source : []));
  });
}

/** A recorded answer from memory was made from the entries that it retells. */
function withAnswers(selected: Source[], { layout, catalog }: SelectServices): Source[] {
  const [erased, { table }] = [new LineSet(selected), catalog.collection];
  const entries = (): Entry[] =>
    erased.paths.flatMap((path) => catalog.entriesOf(path).flatMap(({ entry }) => (erased.touches(entry) ? entry : [])));
  const answers = Array.from(answersQuoting(entries, table).keys(), (slot) => table.item(slot).entry);
  const others = answers.filter((answer) => !erased.touches(answer) && layout.localFolderOf(answer.path) === "raw");
  return [...selected, ...[...groupBy(others, ({ path }) => path)].flatMap(([path, own]) => widen(layout, path, own))];
}

function selectEntry(entry: Entry, services: SelectServices): Source[] {
  const { layout, catalog } = services;
  const { path, startLine, endLine } = entry;
  const wholeNote = catalog.records.get(path)?.lastingId === entry.id;
  const lines = fileLinesOf(layout, path);
  // A heading stays when more of its section does.
  const sharesHeading = catalog
    .entriesOf(path)
    .some((other) => other.entry.position === entry.position + 1 && other.entry.title === entry.title);
  const own = {
    path,
    startLine: wholeNote ? 1 : sharesHeading ? textLineOf(entry) : startLine,
    endLine: wholeNote ? lines.length : endLine,
  };
  // A generated statement would be made again from what it cites, so that goes too.
  const records = new Set(generatedPaths(services).includes(path) ? recordPaths(services) : []);
  const cited = citationsIn(path, wholeNote ? lines.join("\n") : entry.text).filter((source) => records.has(source.path));
  const targets = cited.length > 0 ? cited : [own];
  return [...new Set(targets.map((target) => target.path))].flatMap((each) => {
    const length = fileLinesOf(layout, each).length;
    const within = targets
      .filter((target) => target.path === each)
      .map((target) => ({ ...target, endLine: Math.min(target.endLine, length) }));
    return pathFactsOf(each).layer === "raw" ? widen(layout, each, within) : within;
  });
}

function unitsOf(layout: Layout, path: string): { source: Source; time: number }[] {
  const { events, passages, time } = readRecord(layout, path);
  // What a command printed is as recent as its end, and its time is known only to the second.
  const ends = events
    .filter((event) => !isBlank(event))
    .map((event) => {
      const { began, ended } = runningTimeOf(event, event.time);
      return { source: event.source, time: ended + (ended > began ? 999 : 0) };
    });
  return [...ends, ...passages.map(({ source }) => ({ source, time }))].sort((one, other) => one.source.startLine - other.source.startLine);
}

function widen(layout: Layout, path: string, targets: Source[]): Source[] {
  if (targets.length === 0) return [];
  const wanted = new LineSet(targets);
  const touched = unitsOf(layout, path).flatMap(({ source }) => (wanted.touches(source) ? source : []));
  const covered = new LineSet(touched);
  return [...touched, ...targets.filter((target) => !covered.touches(target))];
}
