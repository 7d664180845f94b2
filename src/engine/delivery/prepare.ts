import { isPinSection } from "../../api/context-text";
import type { PreparedNote } from "../../api/delivery";
import { lastHeadingOf, type MarkedEntry } from "../../api/entry";
import { doubtNames, tagged } from "../../api/labels";
import { distinct } from "../../platform/grouping";
import { codeSpansIn, FENCED_BLOCK } from "../../platform/markdown";
import { scanRecords } from "../analysis/record-files";
import type { Anchors } from "../anchors/anchors";
import type { Inspection } from "../anchors/inspection";
import { bareWordsOf, noteLine } from "../context/note-line";
import { bodyEntriesOf, LONGEST_NOTE, playbookOf, soundAmong } from "../context/playbook";
import type { Ran } from "../digest/due";
import type { HistoryServices } from "../digest/history";
import { newestFirst, type FileRecord } from "../index/manifest";
import { unlessErased } from "../index/storage";
import { commandIn } from "../shell/command-key";
import type { Layout } from "../store/layout";
import { filesListedBy } from "../store/listed-files";
import { packagesOf } from "../store/packages";
import { isWrittenNote } from "../store/path-facts";
import { isAgentFile } from "../store/project-places";
import { includedPlaces } from "./included-places";
import { prepareCommits, type ExplainServices } from "./prepare-commits";
import { subjectsOf, type WordedNote } from "./prepare-subjects";
import { decisionsStamp, dropPrepared, isInStamp, PREPARED_FILES, stampOf, stampOfFiles, type Prepared } from "./prepared";
import { commandWordsOf, quotedErrorsIn } from "./triggers";

export interface PrepareServices extends HistoryServices, ExplainServices {
  anchors: Anchors;
}

export interface PrepareOptions extends Pick<Ran, "records"> {
  allRecords: boolean;
}

/** The newest this many files, and entries of each, are read for triggers. */
const MOST_FILES = 2000;
const MOST_ENTRIES = 200;
/** Of a long note, this many entries come at its files and commands. */
const MOST_TIED = 5;
/** Of the lasting notes that nothing else calls up, the newest this many entries may be given at a prompt. */
const MOST_ON_A_SUBJECT = 300;

/** Works out the playbook, the triggers of every note and the subjects that memory knows, and saves them for the hooks. Only under the lock. */
export async function prepare(services: PrepareServices, { allRecords, records }: PrepareOptions): Promise<PreparedNote[]> {
  const { layout, storage } = services;
  const first = await workOut(services, includedPlaces(layout, services.sources));
  // A file must be stamped before it is read, and only reading shows which others have a part.
  const { prepared, worded, readAt } =
    first.unstamped.length > 0 ? await workOut(services, [...first.prepared.outside, ...first.unstamped]) : first;
  const save = (name: string, content: string | Buffer): Promise<unknown> =>
    unlessErased(storage, readAt, {
      save: () => storage.attempt("playbook", () => storage.write([name], content)),
      drop: () => dropPrepared(storage),
    });
  // First, so that no session's start waits for a backlog of records.
  await save(PREPARED_FILES.notes, JSON.stringify(prepared));
  const explained = await prepareCommits(services, { all: allRecords });
  const subjects = await subjectsOf(
    {
      stamp: prepared.stamp,
      notes: worded,
      explained,
      withdrawn: prepared.withdrawn,
      records: records?.() ?? scanRecords(layout, services.sources),
    },
    services,
    allRecords,
  );
  await save(PREPARED_FILES.subjects, subjects.bytes);
  return prepared.notes;
}

/** For where nothing can be saved. */
export async function unsavedNotes(services: PrepareServices): Promise<PreparedNote[]> {
  return (await workOut(services, [])).prepared.notes;
}

interface WorkedOut {
  prepared: Prepared;
  worded: WordedNote[];
  /** Nothing in it was read before this time. */
  readAt: number;
  /** Files with a part in it, which its stamp does not cover. */
  unstamped: string[];
}

async function workOut(services: PrepareServices, outside: string[]): Promise<WorkedOut> {
  const { layout, settings, catalog, storage, indexSync } = services;
  // Taken first, so that a change from now on is noticed.
  const [stamp, began] = [stampOf(layout, settings) + stampOfFiles(layout, outside), Date.now()];
  const decided = decisionsStamp(layout, settings);
  await indexSync.sync();
  const readAt = Math.min(began, storage.lookedAt);
  // What a host loads itself is never given a second time. Of the project's docs, only what a person has pinned is given.
  const playbook = (await playbookOf(services)).filter(
    ({ entry, section }) => !isAgentFile(entry.path) && (entry.document !== "project" || isPinSection(section)),
  );
  const sections = new Map(playbook.map(({ entry, section }) => [entry.id, section]));
  const others = [...catalog.records.values()]
    .filter((record) => (isWrittenNote(record) && !isAgentFile(record.path)) || record.lesson)
    .sort(newestFirst)
    .slice(0, MOST_FILES)
    .flatMap(({ path }) => bodyEntriesOf(path, services).slice(0, MOST_ENTRIES))
    .filter((entry) => !sections.has(entry.id));

  const inspection = services.anchors.inspect();
  const triggers = new Map<string, Triggers>();
  for (const entry of [...playbook.map((each) => each.entry), ...others])
    triggers.set(
      entry.id,
      await triggersOf(entry, catalog.records.get(entry.path) as FileRecord, sections.has(entry.id), inspection, layout),
    );
  const isTriggered = ({ id }: { id: string }): boolean => Object.values(triggers.get(id) ?? {}).some(Boolean);
  const lasting = others.filter(
    (entry) => !isTriggered(entry) && (entry.document === "knowledge" || catalog.records.get(entry.path)?.lastingId),
  );
  const called = [...others.filter(isTriggered), ...lasting.slice(0, MOST_ON_A_SUBJECT)];
  const sound = [...playbook.map(({ entry }) => entry), ...(await soundAmong(called, services))];
  // The other side of a dispute comes along, though nothing else may call it up.
  const rivals = new Set(sound.flatMap(({ disputedBy }) => disputedBy ?? []));
  const uncalled = others.filter((entry) => rivals.has(entry.id) && !called.includes(entry));
  const entries = [...sound, ...(await soundAmong(uncalled, services))];
  const worded = entries.flatMap((entry): WordedNote | [] => {
    const { id, session, disputedBy } = entry;
    const [section, own] = [sections.get(id), triggers.get(id)];
    const record = catalog.records.get(entry.path) as FileRecord;
    const hasMore =
      own?.files !== undefined && placeIn(record, entry) === MOST_TIED - 1 && entry.position + 1 < catalog.entriesOf(entry.path).length;
    const packages = packagesOf(layout, own?.files);
    const line = noteLine(entry, record, packages, { longest: section === "main" || entry.pinned ? Infinity : LONGEST_NOTE, hasMore });
    const text = tagged(doubtNames(entry), line);
    // Beside its commands, a whole package only says where they matter.
    const files = own?.commands && own.files?.every((path) => packages?.includes(path)) ? undefined : own?.files;
    const bare = bareWordsOf(entry, record);
    const words = bare === text ? undefined : bare;
    const layer = entry.layer === "note" ? undefined : entry.layer;
    return /[\p{L}\p{N}]/u.test(text)
      ? { entry, note: { id, text, words, section, session, layer, disputedBy, ...own, files, packages } }
      : [];
  });
  const notes = worded.map(({ note }) => note).filter((note) => note.section ?? (isTriggered(note) || rivals.has(note.id)));
  // A record may grow at every step, and the ledger holds its pins unless someone wrote one into it.
  const mayChange = ({ path, layer }: MarkedEntry): boolean => layer !== "raw" || Boolean(catalog.records.get(path)?.pinned?.length);
  const paths = new Set(entries.filter(mayChange).map(({ path }) => path));
  const unstamped = [...paths].filter((path) => !isInStamp(layout, path) && !outside.includes(path));
  const tied = [...new Set(notes.flatMap(({ files = [] }) => files))].filter((path) => inspection.files.isReachable(path));
  return { prepared: { stamp, outside, tied, notes, decided, withdrawn: services.entryStatus.withdrawn() }, worded, readAt, unstamped };
}

function placeIn({ bodyAt = 0 }: FileRecord, { position }: MarkedEntry): number {
  return position - bodyAt;
}

type Triggers = Pick<PreparedNote, "files" | "commands" | "errors">;

/** What its front matter lists. A note that lists nothing is tied to what it names, if it is a lasting one: a diary names every file. */
async function triggersOf(
  entry: MarkedEntry,
  record: FileRecord,
  isInPlaybook: boolean,
  inspection: Inspection,
  layout: Layout,
): Promise<Triggers> {
  // The rest of a lesson's note is its evidence.
  const isTied = placeIn(record, entry) < (record.lesson ? 1 : MOST_TIED);
  const infers = isInPlaybook ? entry.layer === "note" : isTied && record.lastingId !== undefined;
  const listed = isTied ? filesListedBy(entry, layout) : [];
  const files = listed.length > 0 || infers ? await inspection.filesOf(entry, listed) : [];
  const spans = infers ? codeSpansIn(entry.text.replace(FENCED_BLOCK, "")).flatMap((span) => commandIn(span) ?? []) : [];
  const commands = (isTied && record.commands) || (record.lesson ? [] : spans);
  const some = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? distinct(items, String) : undefined);
  return {
    files: some(files),
    commands: some(commands.flatMap((command) => commandWordsOf(command))),
    errors: entry.layer === "note" ? some(quotedErrorsIn(`${lastHeadingOf(entry.title)}\n${entry.text}`)) : undefined,
  };
}
