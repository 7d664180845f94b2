import { setImmediate as yieldToOthers, setTimeout as sleep } from "node:timers/promises";
import type { ProfileHoldings, Progress } from "../../core/api";
import { MemoryError } from "../../core/errors";
import { isWorthSaving, type Catalog } from "../../index/catalog";
import { INDEX_FORMAT } from "../../index/manifest";
import type { Standing } from "../../index/standing";
import type { Storage } from "../../index/storage";
import type { ChatModel } from "../../models/chat/chat-model";
import type { Meaning } from "../../search/meaning";
import { contentHash } from "../../text/hashes";
import { Pipeline } from "../pipeline";
import { insertionOf, type Profile } from "../profile";
import type { StageTimings } from "../stage-timings";
import { LOOK_UP_DEFAULTS } from "../structures/look-up";
import { Contents, type State } from "./contents";
import { SavedIndex } from "./saved-index";
import { takeIn } from "./take-in";
import { Uses } from "./uses";

export interface OwnIndexOptions {
  profile: Profile;
  /** Names the models that it is built with. Each set of them has its own file. */
  variant: string;
  catalog: Catalog;
  standing: Standing;
  storage: Storage;
  timings: StageTimings;
  /** The model in use, then any others that the profile asks for. */
  meanings: Meaning[];
  chat?: ChatModel;
  openSessions: () => string[];
  mayWrite: () => boolean;
  now: () => Date;
}

export interface FollowOptions {
  budgetMs?: number;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Raise it when a strategy or an added index stores something else for the same entries. */
const VERSION = 1;
/** Up to this many missing vectors are made on the way. For more, the index waits for the model's own run. */
const FEW_VECTORS = 64;
const LONGEST_TURN_MS = 25;
const FIRST_CHECKPOINT_MS = 5000;

/** The index of a profile other than `default`. It follows the catalog's entries, so it reads no file and shares their vectors. */
export class OwnIndex {
  readonly uses: Uses;
  contents: Contents;
  private readonly saved: SavedIndex<State>;
  private readonly recipe: string;
  private stamp?: string;
  private unsaved = 0;
  private running?: Promise<void>;
  private readonly life = new AbortController();

  constructor(private readonly options: OwnIndexOptions) {
    const { profile, variant, storage, catalog } = options;
    const shaping = Object.entries(profile.structureOptions).filter(([key]) => !(key in { ...LOOK_UP_DEFAULTS, k: 0, prefetch: 0 }));
    this.recipe = contentHash(JSON.stringify([VERSION, INDEX_FORMAT, catalog.recipe, profile.structure, shaping, insertionOf(profile)]));
    this.uses = new Uses(storage, profile.name);
    this.saved = new SavedIndex(storage, profile.name, variant);
    this.contents = this.load();
  }

  /** Joins the run that is under way, if there is one. */
  follow(options: FollowOptions): Promise<void> {
    const signal = AbortSignal.any([this.life.signal, ...(options.signal ? [options.signal] : [])]);
    return (this.running ??= this.run({ ...options, signal }).finally(() => (this.running = undefined)));
  }

  /** Finds out what is pending, and takes nothing in. */
  look(): void {
    if (!this.running) this.hasWork();
  }

  async stop(): Promise<void> {
    this.life.abort(new MemoryError("cancelled", "Cancelled."));
    await this.idle();
  }

  async idle(): Promise<void> {
    await this.running?.catch(() => {});
  }

  report(): ProfileHoldings {
    const { structure, intake, work } = this.contents;
    return { structure: this.options.profile.structure, counts: structure.status(), pending: intake.pending, steps: work.steps };
  }

  private load(): Contents {
    const { profile, catalog, standing, meanings } = this.options;
    [this.stamp, this.unsaved] = [this.saved.stamp(), 0];
    const sources = { profile, catalog, standing, space: meanings[0].space(), useOf: (source: string) => this.uses.of(source) };
    return new Contents(sources, this.saved.read(this.recipe));
  }

  private async run(options: FollowOptions): Promise<void> {
    const { storage, profile, meanings, mayWrite } = this.options;
    const { budgetMs = Infinity, signal } = options;
    const deadline = performance.now() + budgetMs;
    const waitsForVectors = (): boolean => meanings[0].space() !== undefined && (meanings[0].status()?.pending ?? 0) > FEW_VECTORS;
    this.uses.refresh();
    while (this.hasWork() && performance.now() < deadline && !waitsForVectors()) {
      const release = mayWrite() ? await storage.lock(`profile-${profile.name}`) : "failed";
      if (release === "busy") await sleep(100, undefined, { signal });
      else await this.work(deadline, release !== "failed", options).finally(() => release !== "failed" && release());
    }
    // Vectors of the items' own texts go missing when the cache is deleted or erased from.
    await this.completeVectors(options);
  }

  /** Drops at once what must go. If there is more to do, first takes over what another process has done. */
  private hasWork(): boolean {
    const isBehind = (): boolean => {
      const { intake, openSessions } = this.contents;
      const gone = intake.survey();
      if (gone.length > 0) this.pipeline().replace(gone, []);
      this.unsaved += gone.length;
      if (intake.pending === 0) intake.finish();
      return intake.pending > 0 || openSessions !== this.options.openSessions().join("\n");
    };
    if (!isBehind()) return false;
    if (![this.stamp, undefined].includes(this.saved.stamp())) this.contents = this.load();
    return isBehind();
  }

  private async work(deadline: number, maySave: boolean, { signal, onProgress }: FollowOptions): Promise<void> {
    const { meanings, catalog, now } = this.options;
    let [turnStarted, checkpointMs] = [performance.now(), FIRST_CHECKPOINT_MS];
    let checkpoint = turnStarted + checkpointMs;
    const mayGoOn = async (): Promise<boolean> => {
      if (performance.now() - turnStarted < LONGEST_TURN_MS) return true;
      const total = Math.max(catalog.collection.table.count, this.contents.intake.pending);
      onProgress?.({ phase: "organising", done: total - this.contents.intake.pending, total });
      await yieldToOthers();
      turnStarted = performance.now();
      return turnStarted < deadline && !signal?.aborted;
    };
    const spaces = meanings.flatMap((meaning) => meaning.space() ?? []);
    const compare = (texts: string[]): ReturnType<Meaning["vectorsOf"]> => meanings[0].vectorsOf(texts);
    try {
      while (this.hasWork() && performance.now() < deadline) {
        signal?.throwIfAborted();
        const openSessions = this.options.openSessions();
        this.unsaved +=
          1 + (await takeIn(this.contents, { pipeline: this.pipeline(signal), spaces, compare, openSessions, now: now(), mayGoOn }));
        if (!maySave || performance.now() < checkpoint) continue;
        await this.save(signal);
        checkpoint = performance.now() + (checkpointMs *= 2);
      }
    } finally {
      // A chat model's answers are too dear to ask for twice.
      if (maySave && (this.options.chat || isWorthSaving(this.unsaved, this.contents.structure.size()))) await this.save(signal);
    }
  }

  private async save(signal?: AbortSignal): Promise<void> {
    this.contents.structure.optimize();
    if (this.saved.write(this.recipe, this.contents.toStore())) [this.stamp, this.unsaved] = [this.saved.stamp(), 0];
    if (!signal?.aborted) await this.completeVectors({ signal });
  }

  private async completeVectors({ budgetMs, signal }: FollowOptions): Promise<void> {
    const { table } = this.contents.holdings.collection;
    for (const meaning of this.options.meanings) await meaning.complete({ table, persist: this.options.mayWrite(), budgetMs, signal });
  }

  private pipeline(signal?: AbortSignal): Pipeline {
    const { profile, timings, chat } = this.options;
    return new Pipeline({ profile, structure: this.contents.structure, trace: this.contents.work, timings, chat, signal });
  }
}
