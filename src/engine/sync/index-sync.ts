import type { Notice } from "../../api/memory";
import type { Progress } from "../../api/status";
import { cancellation, type Warning } from "../../platform/errors";
import { untilFree } from "../../platform/lock";
import { SerialQueue } from "../../platform/serial-queue";
import { within } from "../../platform/waiting";
import { repositoryRoot } from "../../workspace/worktree";
import { checkpointGapMs, type Catalog } from "../index/catalog";
import { dropSnapshot } from "../index/manifest";
import { erasedSince, unlessErased, type Storage } from "../index/storage";
import type { StageTimings } from "../ranking/stage-timings";
import type { Trace } from "../ranking/trace";
import type { Layout } from "../store/layout";
import { ChangedFiles, type Watched } from "./changed-files";
import type { CommitIndexer } from "./commit-indexer";
import type { Indexer } from "./indexer";
import { ModelWork, type ModelServices } from "./model-work";
import { ShownProgress } from "./shown-progress";

export interface IndexSyncOptions extends ModelServices {
  layout: Layout;
  catalog: Catalog;
  indexer: Indexer;
  commits: CommitIndexer;
  timings: StageTimings;
  background: boolean;
  notify: (notice: Notice) => void;
}

/** All that work on the notes alone needs of it. */
export type NoteSync = Pick<IndexSync, "touch"> & { sync(): Promise<void> };

type SyncRequest = { trace?: Trace; rebuild?: boolean; trusting?: boolean; thorough?: boolean; signal?: AbortSignal };

export const STILL_BUILDING = "The index is still being built.";

const SETTLE_MS = 60;
const SAVE_AFTER_MS = 2000;
const WAIT_MS = 300;
/** How long a look vouches for folders that cannot be watched. */
const UNWATCHED_MS = 5000;
/** How long a one-off command reads new commits. A running process takes a batch at each turn, with searches between. */
const COMMITS_MS = 2000;
/** So few that reading them at each search beats leaving an index behind. */
const FEW_COMMITS = 50;

/** Decides when the index is brought up to date and saved, and keeps those from overlapping. */
export class IndexSync {
  /** False until the index has once caught up with the files. */
  built = false;
  readonly models: ModelWork;
  private readonly storage: Storage;
  private readonly changes: ChangedFiles;
  private readonly shown: ShownProgress;
  private readonly turns = new SerialQueue();
  private readonly life = new AbortController();
  private readonly timers: { sync?: NodeJS.Timeout; save?: NodeJS.Timeout; followUp?: NodeJS.Timeout; commits?: NodeJS.Timeout } = {};
  private loaded = false;

  constructor(private readonly options: IndexSyncOptions) {
    this.changes = new ChangedFiles(options);
    this.shown = new ShownProgress(options.notify);
    this.models = new ModelWork(options, this.shown, () => this.sync());
    this.storage = options.storage;
  }

  /** Whether files or commits may have changed since the last look. */
  get stale(): boolean {
    const isUnwatched = this.changes.watcher?.isPartial === true && Date.now() - this.storage.lookedAt > UNWATCHED_MS;
    return this.changes.any || isUnwatched || this.options.commits.isBehind;
  }

  get warnings(): Warning[] {
    return [...this.changes.warnings, ...this.options.commits.warnings];
  }

  get progress(): Progress | undefined {
    return this.shown.current;
  }

  /** How far the commits have been read, while some are not. */
  get unreadCommits(): Progress | undefined {
    return this.options.commits.progress;
  }

  watch(what: Watched): void {
    this.changes.watch(what, (file) => this.touch(file));
  }

  /** Asks for a look at the files soon. A burst of changes makes one. Without a file, any may have changed. */
  touch(file?: string): void {
    this.changes.add(file);
    if (!this.options.background || this.timers.sync || this.life.signal.aborted) return;
    this.timers.sync = setTimeout(() => {
      this.timers.sync = undefined;
      // A search meets the same fault, and reports it.
      void this.sync({ trusting: true }).then(
        () => this.options.notify({ type: "changed" }),
        () => {},
      );
    }, SETTLE_MS);
  }

  /** A running editor gets the state as it is, without waiting for a long build. */
  async catchUp(): Promise<void> {
    if (!this.options.background) await this.sync();
    else if (this.stale) await within(WAIT_MS, this.sync());
  }

  /**
   * Takes in every change made before the call. That needs a look at every file, unless the watcher is sure to have named them all or the
   * caller is `trusting` it. `thorough` always looks, and checks the whole snapshot.
   */
  sync({ trace, rebuild = false, trusting = false, thorough = false, signal = this.life.signal }: SyncRequest = {}): Promise<void> {
    const { catalog, background } = this.options;
    return this.turns.take(async () => {
      signal.throwIfAborted();
      if (!this.loaded) this.built = catalog.load({ inPart: !background });
      this.loaded = true;
      const began = Date.now();
      const isSure = !thorough && !rebuild && ((await this.changes.watcher?.hasReportedAll()) ?? false);
      if (isSure && this.built && this.changes.isQuiet()) {
        this.storage.lookedAt = began;
        await this.readCommits(false, signal);
        return this.followUpLater();
      }
      const isNamed = trusting || isSure;
      try {
        if (thorough && !rebuild) catalog.readAll();
        await this.look({ trace, rebuild: rebuild || catalog.isDamaged, isNamed }, signal);
        await this.readCommits(thorough, signal);
      } catch (error) {
        if (!catalog.isDamaged) throw error;
        await this.look({ trace, rebuild: true, isNamed }, signal);
        await this.readCommits(thorough, signal);
      }
    });
  }

  /** A large snapshot is checked as it is used. If this finds it damaged, it is built again, and `read` runs a second time. */
  async repairing<Result>(read: () => Promise<Result>): Promise<Result> {
    const { catalog } = this.options;
    const first = read();
    await first.catch(() => {});
    return catalog.isDamaged ? this.sync().then(read) : first;
  }

  /** Everything, now, downloads included. Returns how many texts were embedded. */
  completeAll(rebuild: boolean): Promise<number> {
    const { background, catalog } = this.options;
    const signal = this.models.restart();
    const synced = this.sync({ rebuild, thorough: true, signal: background ? this.life.signal : signal });
    synced.catch(() => {});
    const prepare = async (): Promise<boolean> => {
      await synced;
      if (!this.storage.mayWrite && catalog.records.size + catalog.collection.table.count === 0) return false;
      await this.saveNow(signal);
      return true;
    };
    // Takes its turn before the sync can queue a background run, so that this run counts all the work.
    return this.models.runThoroughly(prepare, signal).catch((error: unknown) => {
      throw signal.aborted ? cancellation() : error;
    });
  }

  async saveNow(signal?: AbortSignal): Promise<void> {
    await untilFree(() => this.turns.take(() => this.save({ evenIfMinor: true })), signal);
  }

  /** In a clone with no memory, each one-off search would read and embed the project's docs and commits again. Git does not see the index. */
  async keepIndexOfDocs(): Promise<void> {
    const { catalog, layout } = this.options;
    if (this.storage.mayWrite || !repositoryRoot(layout.workspace)) return;
    if (catalog.commitSlots().size <= FEW_COMMITS && ![...catalog.records.values()].some(({ isDoc }) => isDoc)) return;
    await this.turns.take(() => this.save({ evenIfMinor: true }));
  }

  async saveIfDue(): Promise<void> {
    await this.turns.take(async () => this.storage.mayWrite && this.save({ evenIfMinor: false }));
    this.options.timings.save();
  }

  async close(): Promise<void> {
    this.life.abort(cancellation());
    for (const timer of Object.values(this.timers)) clearTimeout(timer);
    this.changes.watcher?.close();
    await this.models.close();
    if (this.loaded) await this.saveIfDue();
    if (this.options.catalog.isDamaged) dropSnapshot(this.storage);
    this.options.catalog.close();
  }

  private async look(
    { trace, rebuild, isNamed }: { trace?: Trace; rebuild: boolean; isNamed: boolean },
    signal: AbortSignal,
  ): Promise<void> {
    const { catalog, indexer, background, notify } = this.options;
    if (rebuild) {
      catalog.clear();
      this.options.commits.distrust();
      this.built = false;
    }
    const began = Date.now();
    const only = this.changes.take(isNamed && this.built && !erasedSince(this.storage));
    const how = { only, observer: this.changes.watcher, trace, signal, onProgress: this.shown.report };
    let changed = false;
    try {
      catalog.updating = true;
      for (let saves = 0; ; saves++) {
        const outcome = await indexer.sync({ ...how, sliceMs: checkpointGapMs(saves) });
        changed ||= outcome !== "same";
        if (outcome !== "unfinished") break;
        if (this.storage.mayWrite) await this.save({ evenIfMinor: true }, began);
      }
    } catch (error) {
      // The look failed, so the next must be at every file.
      this.changes.add();
      throw error;
    } finally {
      catalog.updating = false;
      if (changed) catalog.version++;
      this.shown.readingEnded();
    }
    [this.built, this.storage.lookedAt] = [true, began];
    if (changed) notify({ type: "changed" });
    if (background) this.followUp();
  }

  /** After the notes, which never wait for it. */
  private async readCommits(all: boolean, signal: AbortSignal): Promise<void> {
    const { commits, catalog, background, notify } = this.options;
    if (all && catalog.history.stamp !== "") commits.distrust();
    else if (!commits.isBehind) return;
    const hasMoved = await commits.list(signal);
    // A one-off command looks several times, and has its time once.
    if (!hasMoved && !background && !all) return;
    const deadline = all ? Infinity : performance.now() + (background ? 0 : COMMITS_MS);
    try {
      do {
        await commits.readBatch(signal);
        if (commits.progress) this.shown.report(commits.progress);
      } while (commits.progress && performance.now() < deadline);
    } finally {
      if (!commits.progress || !background || signal.aborted) this.shown.readingEnded();
    }
    if (hasMoved || !commits.progress) notify({ type: "changed" });
    if (!background) return;
    clearTimeout(this.timers.commits);
    if (!commits.progress) return this.followUp();
    // A search meets the same fault, and reports it.
    this.timers.commits = setTimeout(() => void this.sync({ trusting: true }).catch(() => {}));
  }

  /** What was read before another process's erasure is not saved. The next look makes up for it. */
  private async save(how: { evenIfMinor: boolean }, lookedAt = this.storage.lookedAt): Promise<"busy" | undefined> {
    const { catalog, storage } = this.options;
    const outcome = await unlessErased(storage, lookedAt, { save: () => catalog.save(how), drop: () => dropSnapshot(storage) });
    return outcome === "erased" ? void this.touch() : outcome;
  }

  /** With no new entries, all that may be left is a model to try again or a save that found the lock taken. No search waits for those. */
  private followUpLater(): void {
    if (this.life.signal.aborted) return;
    this.timers.followUp ??= setTimeout(() => {
      this.timers.followUp = undefined;
      this.followUp();
    }, SETTLE_MS);
  }

  private followUp(): void {
    if (!this.storage.mayWrite || this.life.signal.aborted) return;
    clearTimeout(this.timers.save);
    this.timers.save = setTimeout(() => void this.saveIfDue(), SAVE_AFTER_MS);
    this.models.runInBackground();
  }
}
