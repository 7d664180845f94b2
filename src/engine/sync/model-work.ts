import { cancellation } from "../../platform/errors";
import { SerialQueue } from "../../platform/serial-queue";
import type { Embeddings } from "../index/embeddings";
import { erasedSince, lastErasure, type Storage } from "../index/storage";
import type { Profiles } from "../profiles/profiles";
import type { Reranking } from "../ranking/reranking";
import type { ShownProgress } from "./shown-progress";

export interface ModelServices {
  embeddings: Embeddings;
  reranking: Reranking;
  profiles: Profiles;
  storage: Storage;
}

/** The slow work that follows a look at the files, one run at a time. Once cancelled, it rests until `restart`. */
export class ModelWork {
  private readonly turns = new SerialQueue();
  private work = new AbortController();
  private isQueued = false;

  constructor(
    private readonly services: ModelServices,
    private readonly progress: ShownProgress,
    private readonly sync: () => Promise<void>,
  ) {}

  get cancelled(): boolean {
    return this.work.signal.aborted;
  }

  /** Stops the run under way, and gives the signal of the next. */
  restart(): AbortSignal {
    this.work.abort(cancellation());
    return (this.work = new AbortController()).signal;
  }

  /** Also repairs the models. It does nothing unless `prepare`, which runs in its turn, says true. Returns how many texts were embedded. */
  runThoroughly(prepare: () => Promise<boolean>, signal: AbortSignal): Promise<number> {
    return this.inTurn(async () => ((await prepare()) ? this.complete({ thorough: true }, signal) : 0));
  }

  runInBackground(): void {
    if (this.isQueued || this.cancelled) return;
    this.isQueued = true;
    this.inTurn(() => {
      this.isQueued = false;
      const { signal } = this.work;
      signal.throwIfAborted();
      return this.complete({ download: true }, signal);
    }).catch(() => {});
  }

  async cancel(): Promise<void> {
    this.work.abort(cancellation());
    await this.turns.idle();
  }

  async close(): Promise<void> {
    const { embeddings, reranking, profiles } = this.services;
    await Promise.all([this.cancel(), embeddings.close(), reranking.close(), profiles.close()]);
  }

  /** The vectors, then the profile that builds on them, and last what search can do without. */
  private async complete(how: { thorough: true } | { download: true }, signal: AbortSignal): Promise<number> {
    const { embeddings, reranking, profiles, storage } = this.services;
    const [before, onProgress] = [embeddings.embeddedSinceOpen, this.progress.report];
    // An erasure by another process stops the embedding, which goes on with what is left.
    for (let erasure = NaN; erasure !== lastErasure(storage);) {
      erasure = lastErasure(storage);
      if (erasedSince(storage)) await this.sync();
      await embeddings.complete({ ...how, persist: true, signal, onProgress });
    }
    // A model that fails half-way is the reason in the report, and what is left stays pending.
    await profiles.complete({ signal, onProgress, thorough: "thorough" in how }).catch((error: unknown) => {
      if (signal.aborted || embeddings.space()) throw error;
    });
    await reranking.complete({ ...how, signal, onProgress });
    return embeddings.embeddedSinceOpen - before;
  }

  private inTurn(run: () => Promise<number>): Promise<number> {
    return this.turns.take(async () => {
      const { embeddings } = this.services;
      const { failedAt } = embeddings;
      try {
        return await run();
      } finally {
        this.progress.modelsEnded(embeddings.failedAt !== failedAt);
      }
    });
  }
}
