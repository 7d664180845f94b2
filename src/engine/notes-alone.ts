import type { Entry } from "../api/entry";
import { SerialQueue } from "../platform/serial-queue";
import { pinnedDigests } from "./context/pinned-digests";
import { Catalog } from "./index/catalog";
import { defaultProfile } from "./ranking/profile";
import { StageTimings } from "./ranking/stage-timings";
import type { Services } from "./services";
import { MarkdownNotes } from "./status/markdown-notes";
import type { RecordEntries } from "./status/said-back";
import { isEntryId, isLastingId } from "./store/entry-id";
import { pathFactsOf } from "./store/path-facts";
import { lookAgain, scan, type Scan } from "./store/scan";
import { withoutFolders } from "./store/sources";
import type { NoteSync } from "./sync/index-sync";
import { Indexer } from "./sync/indexer";
import { wireStatus } from "./wire-status";

export type ServicesForNotes = Omit<Services, "indexSync"> & { indexSync: NoteSync };

/** Beyond this, opening the index is quicker than reading the notes. */
const MOST_NOTE_BYTES = 256 * 1024;

/**
 * For work that needs the notes and what was decided, and searches no record. A one-off command gets a catalog that is read from just those
 * files and never saved, so its cost does not follow the years. Where that cannot answer as the index would, it gets the index. Either is current.
 */
export async function withNotes(services: Services, { pins }: { pins: boolean }): Promise<ServicesForNotes> {
  const narrow = services.background || services.indexSync.built ? undefined : await notesAlone(services, pins);
  if (!narrow) await services.indexSync.sync();
  return narrow ?? services;
}

async function notesAlone(services: Services, pins: boolean): Promise<ServicesForNotes | undefined> {
  const { layout, settings, storage, ledger, reader, indexSync } = services;
  const sources = withoutFolders(services.sources, [layout.pathOf(layout.localDir("raw")), layout.pathOf(layout.localDir("digest"))]);
  const decided = new Set(ledger.decisions().map(({ path }) => path));
  const others = [...decided, ...(pins ? pinnedDigests(services) : [])].filter((path) => layout.localFolderOf(path));
  const scanNotes = (): Scan => {
    const found = scan(layout, sources);
    for (const file of others.flatMap((path) => lookAgain(layout, path) ?? [])) found.files.set(file.path, file);
    for (const file of services.rootInstructions()) if (!found.files.has(file.path)) found.files.set(file.path, file);
    return found;
  };
  const { files } = scanNotes();
  const hasRecordMoved = [...decided].some((path) => pathFactsOf(path).layer === "raw" && !files.has(path));
  const isDocDecided = [...decided].some((path) => !files.has(path) && !layout.localFolderOf(path) && lookAgain(layout, path));
  if (hasRecordMoved || isDocDecided || [...files.values()].reduce((sum, { size }) => sum + size, 0) > MOST_NOTE_BYTES) return undefined;

  const catalog = new Catalog(storage, services.catalog.recipe);
  const indexer = new Indexer({ catalog, profile: defaultProfile(settings), timings: new StageTimings(storage), scan: scanNotes, reader });
  const turns = new SerialQueue();
  const sync = (): Promise<void> =>
    turns.take(async () => {
      const began = Date.now();
      await indexer.sync({ signal: new AbortController().signal, sliceMs: Infinity, onProgress: () => {} });
      if (!indexSync.built) storage.lookedAt = began;
    });
  await sync();
  const tracked = new Set(ledger.decisions().map(({ id }) => id));
  const mayBeInARecord = (id: string): boolean => isEntryId(id) && !isLastingId(id) && !tracked.has(id) && !catalog.find(id);
  if ([...catalog.records.values()].some(({ supersedes = [] }) => supersedes.some(mayBeInARecord))) return undefined;

  services.catalog.recallModelChoice();
  const { anchors, entryStatus } = wireStatus({ ...services, catalog, recordEntries: recordReader(services) });
  // A dispute needs both its sides, and a commit is in no file.
  if (entryStatus.current().challenges.some(({ against }) => !isLastingId(against) && !catalog.find(against))) return undefined;
  return { ...services, catalog, entryStatus, anchors, indexSync: { sync, touch: (file) => indexSync.touch(file) } };
}

/** Only the few that a corrected or withdrawn lesson came from are asked for. */
function recordReader({ layout, reader }: Services): RecordEntries {
  const read = new Map<string, Entry[] | undefined>();
  return (path) => {
    const file = !read.has(path) && layout.localFolderOf(path) === "raw" && lookAgain(layout, path);
    if (file) read.set(path, new MarkdownNotes(new Map([[path, file]]), reader, []).read(path)?.entries);
    return read.get(path) ?? [];
  };
}
