import type { ProfileHoldings } from "../../api/profiles";
import type { Progress } from "../../api/status";
import { cancellation } from "../../platform/errors";
import { contentHash } from "../../platform/hashes";
import { untilFree } from "../../platform/lock";
import { pacer } from "../../platform/pace";
import { checkpointGapMs, isWorthSaving, type Catalog } from "../index/catalog";
import type { Embeddings } from "../index/embeddings";
import { erasedSince, INDEX_FORMAT, lastErasure, unlessErased, type Storage } from "../index/storage";
import type { ChatModel } from "../models/chat/chat-model";
import { Pipeline } from "../ranking/pipeline";
import type { Profile } from "../ranking/profile";
import type { StageTimings } from "../ranking/stage-timings";
import type { EntryStatus } from "../status/entry-status";
import { Contents, type State } from "./contents";
import { dropSavedIndexes, SavedProfileIndex, type Stored } from "./saved-index";
import { takeIn } from "./take-in";
import { Uses } from "./uses";

export interface ProfileIndexOptions {
  profile: Profile;
  /** Names the models that it is built with. Each set of them has its own file. */
  variant: string;
  catalog: Catalog;
  entryStatus: EntryStatus;
  storage: Storage;
  timings: StageTimings;
  /** The model in use, then any others that the profile asks for. */
  models: Embeddings[];
  chat?: ChatModel;
  openSessions: () => string[];
  now: () => Date;
}

export interface FollowOptions {
  budgetMs?: number;
  /** Someone asked for this run. */
  thorough?: boolean;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Raise it when a strategy or an added index stores something else for the same entries. */
const VERSION = 2;
/** Up to this many missing vectors are made on the way. For more, the index waits for the model's own run. */
const FEW_VECTORS = 64;
const SPARE_SLOTS = 5000;

/** The index of a profile other than `default`. It follows the catalog's entries, so it reads no file and shares their vectors. */
export class ProfileIndex {
  readonly uses: Uses;
  contents: Contents;
  private readonly saved: SavedProfileIndex<State>;
  private readonly recipe: string;
  private stamp?: string;
  private unsaved = 0;
  /** The saved form holds deleted text, which must leave the disk however little it is. */
  private mustSave = false;
  private running?: Promise<void>;
  private readonly life = new AbortController();

  constructor(private readonly options: ProfileIndexOptions) {
    const { profile, variant, storage, catalog } = options;
    this.recipe = contentHash(JSON.stringify([VERSION, INDEX_FORMAT, catalog.recipe, profile.recipe]));
    this.uses = new Uses(storage, profile.name);
    this.saved = new SavedProfileIndex(storage, profile.name, variant);
    this.stamp = this.saved.stamp();
    this.contents = this.open(this.saved.read(this.recipe));
  }

  /** Joins the run that is under way, if there is one. */
  follow(options: FollowOptions): Promise<void> {
    const signal = AbortSignal.any([this.life.signal, ...(options.signal ? [options.signal] : [])]);
    return (this.running ??= this.run({ ...options, signal }).finally(() => (this.running = undefined)));
  }

  async stop(): Promise<void> {
    this.life.abort(cancellation());
    await this.idle();
  }

  async idle(): Promise<void> {
    await this.running?.catch(() => {});
  }

  /** Finds out what is pending, and takes nothing in. */
  report(): ProfileHoldings {
    if (!this.running) this.survey();
    const { structure, intake, work } = this.contents;
    return {
      structure: this.options.profile.structure,
      counts: structure.status(),
      entries: this.contents.countEntries(),
      pending: intake.pending,
      steps: work.steps,
    };
  }

  private open(stored: Stored<State> | undefined): Contents {
    const { profile, catalog, entryStatus, models } = this.options;
    [this.unsaved, this.mustSave] = [0, false];
    return new Contents({ profile, catalog, entryStatus, space: models[0].space(), useOf: (source) => this.uses.of(source) }, stored);
  }

  private async run(options: FollowOptions): Promise<void> {
    const { storage, profile, models } = this.options;
    const { budgetMs = Infinity, signal, thorough } = options;
    const deadline = performance.now() + budgetMs;
    const waitsForVectors = (): boolean => models[0].space() !== undefined && (models[0].status()?.pending ?? 0) > FEW_VECTORS;
    const locked = (work: (isHeld: boolean) => unknown): Promise<unknown> =>
      storage.withLock(`profile-${profile.name}`, work, { persist: storage.mayWrite });
    this.uses.refresh();
    // What another process has erased, and the catalog here may still hold, must not be sent to a model.
    const hasWork = (): boolean => this.survey() && performance.now() < deadline && !waitsForVectors() && !erasedSince(storage);
    // The process that holds the lock may do the work meanwhile, so each attempt looks again.
    const attempt = async (): Promise<unknown> => (hasWork() ? locked((isHeld) => this.work(deadline, isHeld, options)) : "done");
    while ((await untilFree(attempt, signal)) !== "done");
    if (this.mustSave || (thorough && this.unsaved > 0)) await locked((isHeld) => isHeld && this.save(signal));
    // Vectors of the items' own texts go missing when the cache is deleted.
    if (budgetMs > 0) await this.completeVectors(options);
  }

  /** Drops what must go, takes over what another process has saved if there is more to do, and says whether there still is. */
  private survey(): boolean {
    if (!this.dropAndCompare()) return false;
    const stamp = this.saved.stamp();
    const stored = stamp === this.stamp ? undefined : this.saved.read(this.recipe);
    this.stamp = stamp;
    if (stored) this.contents = this.open(stored);
    return this.dropAndCompare();
  }

  private dropAndCompare(): boolean {
    const { intake, openSessions } = this.contents;
    const gone = intake.survey();
    if (gone.length > 0) {
      this.pipeline().replace(gone, []);
      this.mustSave = true;
    }
    if (intake.pending === 0) intake.finish();
    return intake.pending > 0 || openSessions !== this.options.openSessions().join("\n");
  }

  private async work(deadline: number, maySave: boolean, { signal, onProgress }: FollowOptions): Promise<void> {
    const { models, catalog, storage, now } = this.options;
    const erasure = lastErasure(storage);
    let [saves, checkpoint] = [0, performance.now() + checkpointGapMs(0)];
    const pace = pacer();
    const mayGoOn = async (): Promise<boolean> => {
      if (!(await pace())) return true;
      const total = Math.max(catalog.collection.table.count, this.contents.intake.pending);
      onProgress?.({ phase: "organising", done: total - this.contents.intake.pending, total });
      return performance.now() < deadline && !signal?.aborted && lastErasure(storage) === erasure;
    };
    const spaces = models.flatMap((embeddings) => embeddings.space() ?? []);
    const compare = (texts: string[]): ReturnType<Embeddings["vectorsOf"]> => models[0].vectorsOf(texts);
    try {
      while (this.survey() && performance.now() < deadline && lastErasure(storage) === erasure) {
        signal?.throwIfAborted();
        const openSessions = this.options.openSessions();
        this.unsaved +=
          1 + (await takeIn(this.contents, { pipeline: this.pipeline(signal), spaces, compare, openSessions, now: now(), mayGoOn }));
        if (!maySave || performance.now() < checkpoint) continue;
        await this.save(signal);
        checkpoint = performance.now() + checkpointGapMs(++saves);
      }
    } finally {
      // A chat model's answers are too dear to ask for twice.
      const isDue = this.mustSave || this.options.chat || isWorthSaving(this.unsaved, this.contents.structure.size());
      if (maySave && isDue) await this.save(signal);
    }
  }

  private async save(signal?: AbortSignal): Promise<void> {
    const { storage } = this.options;
    const stored = await unlessErased(storage, storage.lookedAt, { save: () => this.write(), drop: () => dropSavedIndexes(storage) });
    if (stored === "erased") return;
    const { table } = this.contents.holdings.collection;
    // Removed items take up room until the saved form is opened.
    if (table.last > 2 * table.count + SPARE_SLOTS) {
      this.contents = this.open(stored);
      this.dropAndCompare();
    }
    if (!signal?.aborted) await this.completeVectors({ signal });
  }

  private write(): Stored<State> {
    this.dropAndCompare();
    this.contents.structure.optimize();
    const stored = this.contents.toStore();
    if (this.saved.write(this.recipe, stored)) [this.stamp, this.unsaved, this.mustSave] = [this.saved.stamp(), 0, false];
    return stored;
  }

  private async completeVectors({ budgetMs, signal }: FollowOptions): Promise<void> {
    const { table } = this.contents.holdings.collection;
    for (const embeddings of this.options.models)
      await embeddings.complete({ table, persist: this.options.storage.mayWrite, budgetMs, signal });
  }

  private pipeline(signal?: AbortSignal): Pipeline {
    const { profile, timings, chat } = this.options;
    return new Pipeline({ profile, structure: this.contents.structure, trace: this.contents.work, timings, chat, signal });
  }
}
