import { byLayer, LAYERS } from "../api/entry";
import type { CaptureStatus } from "../api/events";
import type { FileSummary } from "../api/memory";
import { describeFailure } from "../api/profiles";
import type { Status } from "../api/status";
import type { Warning } from "../platform/errors";
import { VECTORS_FOLDER } from "../workspace/memory-folder";
import { recallWarnings } from "./context/warnings";
import type { FileRecord } from "./index/manifest";
import { modeUnder } from "./ranking/profile";
import type { Services } from "./services";
import { fileFactsOf, fileLayerOf, isRetired } from "./store/path-facts";
import { trackedStatus } from "./store/tracked";
import { STILL_BUILDING } from "./sync/index-sync";

const MOST_FORGOTTEN_IDS = 20;

export function indexCountsOf({ catalog, entryStatus }: Pick<Services, "catalog" | "entryStatus">): { files: number; entries: number } {
  return {
    files: [...catalog.records.values()].filter(isIndexed).length,
    entries: entryStatus.visibleCount(),
  };
}

function isIndexed({ unread, leftOut }: FileRecord): boolean {
  return !unread && !leftOut;
}

export function warningsOf(services: Services): Warning[] {
  const { settingWarnings, profiles, storage, indexSync, ledger, indexer, reranking } = services;
  return [
    ...settingWarnings,
    ...profiles.warnings,
    ...storage.warnings,
    ...indexSync.warnings,
    ...ledger.warnings,
    ...indexer.warnings,
    ...reranking.warnings,
  ];
}

/** The warnings that change what a result means: a setting or a decision that was not applied. */
export function unappliedWarningsOf(
  { settingWarnings, profiles, ledger, storage }: Pick<Services, "settingWarnings" | "profiles" | "ledger" | "storage">,
  more: Warning[] = [],
): { warnings?: Warning[] } {
  const later = storage.laterFormat() ? storage.warnings : [];
  const warnings = [...settingWarnings, ...profiles.warnings, ...later, ...ledger.warnings, ...more];
  return warnings.length > 0 ? { warnings } : {};
}

export async function statusOf(services: Services, capture: CaptureStatus, moreWarnings: Warning[]): Promise<Status> {
  const [chat, recall] = [services.chat(), await recallWarnings(services)];
  const { layout, indexSync, embeddings, catalog, storage, entryStatus, profiles } = services;
  const profile = profiles.refresh();
  const holdings = indexSync.built ? profiles.holdings() : undefined;
  const failures = (holdings?.steps ?? []).flatMap(({ step, error }): Warning | Warning[] =>
    error ? { path: "settings", kind: "settings", message: `In the ${profile.name} profile, ${describeFailure(step, error)}` } : [],
  );
  const notesBytes = [...catalog.records.values()].reduce((sum, { size }) => sum + size, 0);
  const [storedBytes, vectorBytes] = [storage.bytes(), storage.bytes(VECTORS_FOLDER)];
  const report = indexSync.built ? modeUnder(profile, embeddings.report()) : { mode: "markdown" as const, reason: STILL_BUILDING };
  const tracked = trackedStatus(layout);
  return {
    ...tracked,
    ...report,
    ...(indexSync.models.cancelled && report.reason && { reason: `${report.reason} That work was cancelled; update the index to go on.` }),
    workspace: layout.workspace,
    folder: layout.folder,
    started: layout.isStarted,
    profile: profile.name,
    ...indexCountsOf(services),
    forgotten: entryStatus.hidden().size,
    forgottenIds: [...new Set([...entryStatus.forgottenEntries().map(({ id }) => id), ...entryStatus.current().retractedIds])].slice(
      -MOST_FORGOTTEN_IDS,
    ),
    lessonNotes: [...catalog.records.values()].filter(({ lesson }) => lesson).length,
    model: embeddings.status(),
    reranker: services.reranking.status(),
    progress: indexSync.progress,
    ...(indexSync.models.cancelled && { indexingPaused: true }),
    ...(holdings && { holdings }),
    timings: services.timings.summary(profile.name),
    layers: layersOf(services),
    capture,
    chat: chat?.usage(),
    warnings: [...warningsOf(services), ...failures, ...tracked.warnings, ...moreWarnings, ...recall],
    storage: {
      path: layout.pathOf(storage.dir),
      notesBytes,
      indexBytes: storedBytes - vectorBytes,
      vectorBytes,
      totalBytes: notesBytes + storedBytes,
    },
  };
}

function layersOf({ catalog, entryStatus }: Pick<Services, "catalog" | "entryStatus">): Status["layers"] {
  const layers = byLayer(() => ({ files: 0, entries: 0, bytes: 0 }));
  for (const record of catalog.records.values()) {
    const layer = layers[fileLayerOf(record)];
    layer.files += Number(isIndexed(record));
    layer.bytes += record.size;
  }
  for (const layer of LAYERS) layers[layer].entries = catalog.collection.table.countIn(layer);
  for (const { layer } of entryStatus.forgottenEntries()) layers[layer].entries--;
  return layers;
}

export function fileSummariesOf({ catalog, entryStatus, layout }: Pick<Services, "catalog" | "entryStatus" | "layout">): FileSummary[] {
  const hidden = entryStatus.hidden();
  const { table } = catalog.collection;
  return [...catalog.records.values()]
    .filter(({ unread }) => !unread)
    .map(({ path, isDoc, title, timestamp }) => ({
      path,
      folders: layout.foldersOf(path),
      layer: fileLayerOf({ path, isDoc }),
      document: fileFactsOf({ path, isDoc }).document,
      ...(isRetired(path) && { retired: true as const }),
      title,
      timestamp,
      entries: table.slotsOf(path).filter((slot) => !hidden.has(slot)).length,
    }))
    .sort((one, other) => (one.path < other.path ? -1 : 1));
}
