import { existsSync } from "node:fs";
import { join } from "node:path";
import type { PreparedNote } from "../api/delivery";
import type { Memory, MemoryOptions } from "../api/memory";
import { causeOf, MemoryError, systemCode } from "../platform/errors";
import { FORMAT_FILE } from "../workspace/memory-folder";
import { createBackups, storagePlaces } from "./backup/backups";
import { SpareCopyUpdater } from "./backup/spare-copy-updater";
import { createCapture } from "./capture/capture";
import { maskerOf } from "./capture/withheld/withheld-text";
import { shortAnswer } from "./context/short-answer";
import { preview } from "./delivery/give";
import { showReceipts } from "./delivery/show-receipts";
import { lookUpFix } from "./digest/look-up-fix";
import { Schedule } from "./digest/schedule";
import { erase } from "./erase/erase";
import { reachingSpareCopy } from "./erase/erase-spare-copy";
import { handoverOf } from "./handover/handover";
import type { ChatModel } from "./models/chat/chat-model";
import { readCitedLines } from "./notes/cited-lines";
import { createCuration } from "./notes/curation";
import { markFix } from "./notes/mark-fix";
import { readPage } from "./notes/page";
import { withNotes } from "./notes-alone";
import { readCommit } from "./notes/read-commit";
import { withPersonalNotes } from "./personal/with-personal";
import { Preparation } from "./preparation";
import { footprintOf } from "./profiles/footprint";
import { listProfiles } from "./profiles/load-profile";
import { dropSavedIndexes } from "./profiles/saved-index";
import { modeUnder } from "./ranking/profile";
import { search, tryProfile } from "./search/search";
import { assembleServices } from "./services";
import { unappliedWarningsOf, indexCountsOf, fileSummariesOf, statusOf, warningsOf } from "./status-report";
import type { Withdrawn } from "./status/withdrawn";
import { assertKnownFormat, createMemoryFolder, FORMAT_VERSION, formatOf, otherFolderNote } from "./store/folders";
import { createBrowsing } from "./timeline/browsing";
import { timelineOf } from "./timeline/timeline";
import { whyOf } from "./why/why";

/**
 * The one way into the engine. Opening reads the settings and nothing else. Calls that take an id pass `withPersonalNotes` first.
 * `lessons/current-lessons.ts` opens with a guide to a lesson's life, and `status/entry-status.ts` with one to what still holds.
 */
export async function openMemory(options: MemoryOptions): Promise<Memory> {
  const services = await assembleServices({
    ...options,
    onNotice(notice) {
      if (notice.type === "changed") {
        schedule.look();
        spareCopy.touch({ wrote: false });
      }
      options.onNotice?.(notice);
    },
  });
  const preparation = new Preparation(services);
  const prepared = (): Promise<PreparedNote[]> => preparation.notes();
  const schedule = new Schedule(services, (run) => preparation.aroundDigest(run));
  const { learner } = schedule;
  const { layout, indexSync, entryStatus, ledger, embeddings, background } = services;
  const spareCopy = new SpareCopyUpdater(services, background);
  const backups = createBackups(layout, indexSync, spareCopy);
  const { captureStatus, endOwnSessions, ...capture } = createCapture(services, () =>
    background ? schedule.runSoon() : services.settings.enableSummaries ? schedule.runRules() : undefined,
  );
  // One model for all answers, so that what its server lacks is found out once.
  let answering: ChatModel | undefined;
  if (background) {
    schedule.start();
    indexSync.watch({ sources: services.sources, others: [ledger.file, join(layout.memoryDir, FORMAT_FILE)] });
  }

  const writing = async <Result>(write: () => Result | Promise<Result>): Promise<Result> => {
    try {
      assertKnownFormat(layout);
      return await write();
    } catch (error) {
      if (error instanceof MemoryError || !systemCode(error)) throw error;
      throw new MemoryError("storage", `Nothing was saved in ${layout.folder}/: ${causeOf(error)}.`, { cause: error });
    } finally {
      indexSync.touch();
      spareCopy.touch({ wrote: true });
    }
  };

  /** What was written under earlier masking rules is written again before any of it is handed out. */
  const reading = <Result>(read: () => Promise<Result>): Promise<Result> => schedule.remask().then(() => indexSync.repairing(read));
  const catchUp = (): Promise<void> => reading(() => indexSync.catchUp());
  const masker = (): ((text: string) => string) => maskerOf(layout, services.redact);
  const fix: Memory["fix"] = async (error, callerSession, found) =>
    lookUpFix(error, await withNotes(services, { pins: false }), callerSession, found);

  const withdrawn = async (): Promise<Withdrawn> => (await withNotes(services, { pins: false })).entryStatus.withdrawn();

  const memory: Memory = {
    init: () =>
      writing(() => {
        const existed = layout.isStarted;
        const created = createMemoryFolder(layout);
        const found = [...services.scanFiles().files.keys()].filter((path) => !layout.isInMemory(path));
        return { path: layout.folder, created, ...(existed && { existed }), found, note: otherFolderNote(layout) };
      }),
    places: () => Promise.resolve(storagePlaces(layout)),
    async index({ rebuild = false } = {}) {
      if (rebuild) {
        await services.profiles.close();
        dropSavedIndexes(services.storage);
      }
      const embedded = await indexSync.completeAll(rebuild);
      // A note can only go stale once it has been seen beside its code.
      await services.anchors.staleNotes();
      return {
        ...indexCountsOf(services),
        embedded,
        ...modeUnder(services.profiles.active, embeddings.report()),
        warnings: warningsOf(services),
      };
    },
    cancel: () => indexSync.models.cancel(),
    async search(request) {
      const result = await reading(() => search(request, services));
      return { ...result, ...unappliedWarningsOf(services, request.typing ? [] : spareCopy.vanishedWarnings()) };
    },
    context: (request) => reading(async () => (await import("./context/context")).buildContext(request, services)),
    answer: (request) => shortAnswer(request, (answering ??= services.chat())),
    get: (reference) => reading(() => indexSync.sync()).then(() => readPage(reference, services)),
    citedLines: (source, about) => reading(() => indexSync.sync()).then(() => readCitedLines(source, about, services)),
    ...createCuration(services, { writing, cautions: () => unappliedWarningsOf(services), refresh: () => schedule.refresh() }),
    ...createBrowsing(services, catchUp),
    ...capture,
    observe: (events) => writing(() => capture.observe(events)),
    setRecording: (change) => writing(() => capture.setRecording(change)),
    withholdUnsaved: (texts) => writing(() => capture.withholdUnsaved(texts)),
    digest: () =>
      writing(() => {
        if (!services.settings.enableSummaries)
          throw new MemoryError("disabled", "Digests are turned off by the memory.enableSummaries setting.");
        return existsSync(layout.memoryDir) || existsSync(layout.localMemoryDir)
          ? schedule.run()
          : { records: 0, analysed: 0, written: [], removed: [], fixes: 0, warnings: [] };
      }),
    backlog: () => learner.backlog(),
    nextBatch: () => reading(() => writing(() => learner.next())),
    applyBatch: (answer) => writing(() => learner.apply(answer)),
    learn: () =>
      writing(() => schedule.learn({ withOpen: true, onProgress: (progress) => options.onNotice?.({ type: "progress", progress }) })),
    cancelLearning: () => schedule.cancelLearning(),
    prepareNotes: ({ digest = false } = {}) =>
      reading(async () => {
        if (digest && services.settings.enableSummaries) await writing(() => schedule.runRules());
        return prepared();
      }),
    preview: (request) =>
      reading(() => preview(request, { ...services, notes: prepared, withdrawn, prepare: async () => void (await prepared()), fix })),
    handover: async (request) => handoverOf({ ...request, isAsked: true }, services, await reading(withdrawn)),
    given: (request = {}) => catchUp().then(() => showReceipts(request, services)),
    fix: (...request) => reading(() => fix(...request)),
    markFix: ({ id, wrong }) =>
      writing(async () => {
        const result = await markFix(id, wrong, services);
        await schedule.refresh();
        return result;
      }),
    timeline: (request = {}) =>
      reading(async () => {
        const notes = await withNotes(services, { pins: false });
        // Only the whole index knows which recorded answers retell something forgotten.
        return timelineOf(request, notes.entryStatus.hidden().size > 0 ? services : notes);
      }),
    why: (request) => reading(async () => whyOf(request, { ...(await withNotes(services, { pins: false })), mask: masker() })),
    commitPage: (request) => reading(() => readCommit(request, { ...services, mask: masker() })),
    erase: (request) => reachingSpareCopy(request, { layout, spareCopy }, () => writing(() => erase(request, services))),
    ...backups,
    restore: (request) =>
      writing(async () => {
        const result = await backups.restore(request);
        if (result.restored.length > 0) await schedule.refresh();
        return result;
      }),
    async status() {
      await catchUp();
      // A one-off call finds out now whether the index can be saved.
      if (!background) await indexSync.saveIfDue();
      const { vanished, warnings } = spareCopy.status();
      return { ...(await statusOf(services, captureStatus(), [...schedule.warnings, ...warnings])), ...(vanished && { vanished }) };
    },
    profiles: () => Promise.resolve(listProfiles(layout, services.settings, services.profiles.refresh().name)),
    tryProfile: (request) => tryProfile(request, services),
    footprint: () => catchUp().then(() => footprintOf(services.profiles, embeddings)),
    files: () => catchUp().then(() => fileSummariesOf(services)),
    async entries(path) {
      await catchUp();
      return entryStatus.marked(entryStatus.visibleIn(path));
    },
    settings: () => Promise.resolve(services.settings),
    redact: (text) => Promise.resolve(masker()(text)),
    async close({ keepSessions = false } = {}) {
      try {
        await schedule.stop();
        const mayEnd = background && !keepSessions && formatOf(layout) <= FORMAT_VERSION;
        if (mayEnd && (await endOwnSessions()) && schedule.isWanted()) await schedule.runRules();
      } finally {
        await indexSync.close();
        // A command that never looked at the files cannot know that they are as they were.
        if (services.storage.lookedAt === 0) spareCopy.touch({ wrote: false });
        spareCopy.flush();
      }
    },
  };
  return withPersonalNotes(memory, { ...services, redact: services.redactPersonal });
}
