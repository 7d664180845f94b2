import type { MemoryOptions } from "../api/memory";
import type { Settings } from "../api/settings";
import { MemoryError } from "../platform/errors";
import { contentHash } from "../platform/hashes";
import { isNoteFile } from "../workspace/memory-folder";
import type { Anchors } from "./anchors/anchors";
import { openBasics, type Basics } from "./basics";
import { maskerOf, withheldStamp } from "./capture/withheld/withheld-text";
import { recapOf } from "./handover/recap";
import { Catalog } from "./index/catalog";
import { Embeddings } from "./index/embeddings";
import { Storage } from "./index/storage";
import { createChatModel, type ChatModel } from "./models/chat/chat-model";
import { Profiles } from "./profiles/profiles";
import { savedVectorKeys } from "./profiles/saved-index";
import { defaultProfile, type Profile } from "./ranking/profile";
import { Reranking } from "./ranking/reranking";
import { StageTimings } from "./ranking/stage-timings";
import { maskingRulesOf } from "./redaction/redactor";
import type { RecapServices } from "./search/period-sessions";
import { parseNow } from "./search/search";
import type { EntryStatus } from "./status/entry-status";
import { MarkdownNotes } from "./status/markdown-notes";
import { otherFolderNote } from "./store/folders";
import { Ledger } from "./store/ledger";
import { ProjectDocs } from "./store/project-docs";
import { ROOT_INSTRUCTIONS } from "./store/project-places";
import { NoteReader } from "./store/read-note";
import { lookAgain, scan, type NoteFile, type Scan, type ScanObserver } from "./store/scan";
import { listSources, type NoteSource } from "./store/sources";
import { CommitIndexer } from "./sync/commit-indexer";
import { IndexSync } from "./sync/index-sync";
import { Indexer } from "./sync/indexer";
import { wireStatus } from "./wire-status";

/** Everything that one open memory holds, wired by hand. Only the files in this folder see it whole: a feature declares what it takes. */
export interface Services extends Basics {
  sources: NoteSource[];
  /** The notes in those, and the project's docs. */
  scanFiles: () => Scan;
  profiles: Profiles;
  timings: StageTimings;
  storage: Storage;
  catalog: Catalog;
  indexer: Indexer;
  ledger: Ledger;
  entryStatus: EntryStatus;
  embeddings: Embeddings;
  reranking: Reranking;
  indexSync: IndexSync;
  /** Nothing unless the user has chosen one. */
  chat: () => ChatModel | undefined;
  anchors: Anchors;
  /** The process stays up, follows the files and completes the vectors by itself. */
  background: boolean;
  attended: boolean;
  projectOnly: boolean;
  /** Those of the project's docs that every session loads. Finding them takes no walk. */
  rootInstructions: () => NoteFile[];
  markdownNotes: () => MarkdownNotes;
  reader: NoteReader;
  recap: RecapServices["recap"];
}

export async function assembleServices(options: MemoryOptions): Promise<Services> {
  const fixedNow = options.now === undefined ? undefined : parseNow(options.now);
  const basics = await openBasics(options.workspace, fixedNow, options.settings);
  if ("turnedOffIn" in basics)
    throw new MemoryError("disabled", `Memory is turned off here by the memory.enabled setting, in ${basics.turnedOffIn}.`);
  const { settings, settingWarnings, layout, sessions, redact, now } = basics;
  const note = otherFolderNote(layout);
  if (note && !layout.isStarted) settingWarnings.push({ path: "settings", kind: "settings", message: note });
  const { sources, isExcluded } = await listSources(layout, settings, settingWarnings);
  const notify = options.onNotice ?? (() => {});
  const background = options.watch ?? false;

  const ledger = new Ledger(layout, redact);
  const reader = new NoteReader(redact, ledger);
  const docs = settings.projectDocs ? new ProjectDocs(layout, isExcluded) : undefined;
  const scanFiles = (observer?: ScanObserver): Scan => {
    const notes = scan(layout, sources, isNoteFile, observer);
    return docs?.addTo(notes, observer) ?? notes;
  };
  const storage = new Storage(layout);
  const [standard, timings] = [defaultProfile(settings), new StageTimings(storage)];
  const catalog = new Catalog(storage, indexRecipeOf(layout.workspace, settings, standard));
  const decidedPaths = (): string[] => ledger.decisions().map(({ path }) => path);
  const indexer = new Indexer({ catalog, profile: standard, timings, scan: scanFiles, reader, decidedPaths });
  const withheld = { stamp: (): string => withheldStamp(layout), masker: maskerOf.bind(undefined, layout) };
  const commits = new CommitIndexer({ layout, most: settings["git.maxCommits"], catalog, profile: standard, timings, redact, withheld });
  const { displayLanguage, runtimeDir, modelIdleMs: idleMs } = options;
  const onReady = (): void => notify({ type: "changed" });
  const embeddingsOf = (choice: string): Embeddings =>
    new Embeddings({
      choice,
      displayLanguage,
      runtimeDir,
      idleMs,
      background,
      catalog,
      storage,
      onReady,
      usedElsewhere: () => savedVectorKeys(storage),
    });
  const embeddings = embeddingsOf(settings.embeddingModel);
  const { anchors, entryStatus } = wireStatus({
    ...basics,
    catalog,
    ledger,
    recordEntries: (path) => catalog.entriesOf(path).map(({ entry }) => entry),
  });
  const chat = (): ChatModel | undefined => createChatModel({ settings, layout, host: options.chat, redact, now });
  const profiles: Profiles = new Profiles({
    ...{ settings, layout, standard, background, catalog, entryStatus, storage, timings, embeddings, embeddingsOf, chat, now },
    openSessions: () =>
      sessions
        .open()
        .map(({ session }) => session)
        .sort(),
  });
  const isInProfile = (): boolean => profiles.active.usesReranker;
  const reranking = new Reranking({ choice: settings["retrieval.rerank"], runtimeDir, idleMs, background, embeddings, isInProfile });
  const indexSync = new IndexSync({
    layout,
    storage,
    catalog,
    indexer,
    commits,
    embeddings,
    reranking,
    profiles,
    timings,
    background,
    notify,
  });
  // A wrong flag is refused. A wrong setting only gets a warning.
  if (options.settings?.flags?.profile !== undefined) profiles.named(settings.profile);
  profiles.refresh();
  const services: Services = {
    ...basics,
    sources,
    scanFiles,
    profiles,
    timings,
    storage,
    catalog,
    indexer,
    ledger,
    entryStatus,
    embeddings,
    reranking,
    indexSync,
    chat,
    anchors,
    background,
    attended: options.attended ?? false,
    projectOnly: options.projectOnly ?? false,
    rootInstructions: () =>
      (docs ? ROOT_INSTRUCTIONS : []).flatMap((path) => {
        const file = isExcluded(path) ? undefined : lookAgain(layout, path);
        return file ? { ...file, isDoc: true } : [];
      }),
    markdownNotes: () => new MarkdownNotes(scanFiles().files, reader, ledger.decisions()),
    reader,
    recap: (request) => recapOf(request, services),
  };
  return services;
}

/** Dates in notes are local, so the time zone shapes the index too. The workspace's own path keeps out an index that came with a clone. */
function indexRecipeOf(workspace: string, settings: Settings, profile: Profile): string {
  const zone = [0, 6].map((month) => new Date(2025, month, 1).getTimezoneOffset());
  return contentHash(JSON.stringify([workspace, zone, profile.recipe, ...maskingRulesOf(settings)]));
}
