import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Notice, Progress, Warning } from "./core/api";
import { cancellation, causeOf } from "./core/errors";
import { holdsMemory } from "./core/memory-marks";
import type { Catalog } from "./index/catalog";
import type { Indexer } from "./index/indexer";
import type { Profiles } from "./pipeline/profiles";
import type { StageTimings } from "./pipeline/stage-timings";
import { Trace } from "./pipeline/trace";
import type { Meaning } from "./search/meaning";
import type { Reranking } from "./search/reranking";
import type { Layout } from "./store/layout";
import { lookAgain, type NoteFile } from "./store/scan";
import type { WatchOptions } from "./store/watcher";

export interface UpkeepOptions {
  layout: Layout;
  catalog: Catalog;
  indexer: Indexer;
  meaning: Meaning;
  reranking: Reranking;
  profiles: Profiles;
  timings: StageTimings;
  background: boolean;
  notify: (notice: Notice) => void;
}

const SETTLE_MS = 60;
const SAVE_AFTER_MS = 2000;
const FIRST_CHECKPOINT_MS = 5000;

/** Decides when the index is brought up to date, embedded and saved, and keeps those from overlapping. */
export class Upkeep {
  progress?: Progress;
  /** False until the index has once caught up with the files. */
  built = false;
  /** Whether files may have changed since the last look. */
  stale = true;
  /** When the last look at the files began. */
  lookedAt = 0;
  warnings: Warning[] = [];
  private loaded = false;
  /** The files that have changed since the last look, or nothing when any may have. */
  private touched?: Set<string>;
  private queue: Promise<unknown> = Promise.resolve();
  private embedding: Promise<unknown> = Promise.resolve();
  /** The model works on while changed files are read, and shows again when they are. */
  private modelProgress?: Progress;
  private embeddingQueued = false;
  private work = new AbortController();
  private readonly life = new AbortController();
  private readonly timers: { sync?: NodeJS.Timeout; save?: NodeJS.Timeout } = {};
  private watching?: Promise<() => Promise<void>>;

  constructor(private readonly options: UpkeepOptions) {}

  get started(): boolean {
    return holdsMemory(this.options.layout.memoryDir);
  }

  /** Looking leaves no trace in a workspace that has no memory. */
  get mayWrite(): boolean {
    return this.started || existsSync(this.options.layout.storageDir);
  }

  watch(what: Pick<WatchOptions, "sources" | "others">): void {
    const onError = (error: unknown): void => {
      this.warnings = [
        { path: this.options.layout.folder, message: `Changes are not followed, so each search looks at the files: ${causeOf(error)}.` },
      ];
    };
    const { layout } = this.options;
    this.watching = import("./store/watcher").then(({ watchNotes }) =>
      watchNotes({ ...what, layout, onChange: (file) => this.touch(file), onError }),
    );
    // Once now, and once more for what changed before the watcher was ready.
    this.touch();
    this.watching.then(() => this.touch(), onError);
  }

  /** Asks for a look at the files soon. A burst of changes makes one. Without a file, any may have changed. */
  touch(file?: string): void {
    this.stale = true;
    this.touched = file === undefined ? undefined : this.touched?.add(file);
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

  /** Looks at every file, unless it is `trusting` the watcher to have named all that changed. */
  sync({ trace = new Trace(), rebuild = false, trusting = false, signal = this.life.signal } = {}): Promise<void> {
    const { catalog, indexer, background, notify } = this.options;
    return this.inTurn(async () => {
      signal.throwIfAborted();
      if (!this.loaded) this.built = catalog.load();
      this.loaded = true;
      if (rebuild) catalog.clear();
      if (rebuild) this.built = false;
      this.stale = this.warnings.length > 0;
      const only = trusting && !this.stale ? this.editedNotes() : undefined;
      this.touched = new Set();
      const began = Date.now();
      let changed = false;
      try {
        catalog.updating = true;
        // A long build saves as it goes, so that an interrupted one is not lost and other processes can start from it.
        for (let sliceMs = FIRST_CHECKPOINT_MS; ; sliceMs *= 2) {
          const outcome = await indexer.sync({ only, trace, signal, sliceMs, onProgress: (progress) => this.report(progress) });
          changed ||= outcome !== "same";
          if (outcome !== "unfinished") break;
          if (this.mayWrite) await catalog.save({ evenIfMinor: true });
        }
      } catch (error) {
        this.touched = undefined;
        throw error;
      } finally {
        catalog.updating = false;
        if (changed) catalog.version++;
        if (this.progress?.phase === "reading") this.progress = this.modelProgress;
      }
      [this.built, this.lookedAt] = [true, began];
      if (changed) notify({ type: "changed" });
      if (background) this.followUp();
    });
  }

  /** Everything, now, downloads included. Returns how many texts were embedded. */
  async completeAll(rebuild: boolean): Promise<number> {
    this.work.abort(cancellation());
    const { signal } = (this.work = new AbortController());
    // Takes its place before the sync can queue a background run, so that this run counts all the work.
    const synced = this.sync({ rebuild, signal: this.options.background ? this.life.signal : signal });
    synced.catch(() => {});
    return this.embed(async () => {
      await synced;
      if (!this.mayWrite && this.options.catalog.records.size === 0) return 0;
      await this.saveNow(signal);
      return this.complete({ thorough: true }, signal);
    }).catch((error: unknown) => Promise.reject(signal.aborted ? cancellation() : (error as Error)));
  }

  async saveNow(signal?: AbortSignal): Promise<void> {
    while ((await this.inTurn(() => this.options.catalog.save({ evenIfMinor: true }))) === "busy") await sleep(100, undefined, { signal });
  }

  async saveIfDue(): Promise<void> {
    await this.inTurn(async () => this.mayWrite && this.options.catalog.save({ evenIfMinor: false }));
    this.options.timings.save();
  }

  async cancel(): Promise<void> {
    this.work.abort(cancellation());
    await this.embedding;
  }

  get cancelled(): boolean {
    return this.work.signal.aborted;
  }

  async close(): Promise<void> {
    this.life.abort(cancellation());
    this.work.abort(cancellation());
    for (const timer of Object.values(this.timers)) clearTimeout(timer);
    await Promise.all([
      this.options.meaning.close(),
      this.options.reranking.close(),
      this.options.profiles.close(),
      this.embedding,
      this.watching?.then(
        (stop) => stop(),
        () => {},
      ),
    ]);
    if (this.loaded) await this.saveIfDue();
  }

  /** Nothing when a file has come or gone, or when a copy of a note is waiting for an edit to free its id. */
  private editedNotes(): NoteFile[] | undefined {
    const { layout, catalog } = this.options;
    if (!this.touched || [...catalog.records.values()].some(({ wantedId }) => wantedId)) return undefined;
    const notes = Array.from(this.touched, (file) => layout.pathOf(file)).map(
      (path) => catalog.records.has(path) && lookAgain(layout, path),
    );
    return notes.every((note) => typeof note === "object") ? notes : undefined;
  }

  private followUp(): void {
    if (!this.mayWrite || this.life.signal.aborted) return;
    clearTimeout(this.timers.save);
    this.timers.save = setTimeout(() => void this.saveIfDue(), SAVE_AFTER_MS);
    if (this.embeddingQueued || this.cancelled) return;
    this.embeddingQueued = true;
    this.embed(() => {
      this.embeddingQueued = false;
      const { signal } = this.work;
      signal.throwIfAborted();
      return this.complete({ download: true }, signal);
    }).catch(() => {});
  }

  /** The vectors, then the profile that builds on them, and last what search can do without. */
  private async complete(how: { thorough: true } | { download: true }, signal: AbortSignal): Promise<number> {
    const { meaning, reranking, profiles } = this.options;
    const [before, onProgress] = [meaning.embeddedSinceOpen, (progress: Progress): void => this.report(progress)];
    await meaning.complete({ ...how, persist: true, signal, onProgress });
    // A model that fails half-way is the reason in the report, and what is left stays pending.
    await profiles.complete({ signal, onProgress, thorough: "thorough" in how }).catch((error: unknown) => {
      if (signal.aborted || meaning.space()) throw error;
    });
    await reranking.complete({ ...how, signal, onProgress });
    return meaning.embeddedSinceOpen - before;
  }

  private embed(run: () => Promise<number>): Promise<number> {
    const running = this.embedding.then(run).finally(() => {
      if (!this.progress) return;
      this.progress = this.modelProgress = undefined;
      this.options.notify({ type: "changed" });
    });
    this.embedding = running.catch(() => {});
    return running;
  }

  private inTurn<Result>(step: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(step);
    this.queue = result.catch(() => {});
    return result;
  }

  private report(progress: Progress): void {
    // The first vectors change the mode.
    const isFirstStep = this.progress?.phase === "embedding" && this.progress.done === 0 && progress.done > 0;
    this.progress = progress;
    if (progress.phase !== "reading") this.modelProgress = progress;
    this.options.notify({ type: "progress", progress });
    if (isFirstStep) this.options.notify({ type: "changed" });
  }
}
