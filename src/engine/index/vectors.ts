import type { Progress } from "../../api/status";
import { numericHash } from "../../platform/hashes";
import { untilFree } from "../../platform/lock";
import type { Embedder } from "../models/open-models";
import { embeddingText } from "./item";
import type { ItemTable } from "./item-table";
import { erasedSince, lastErasure, type Storage } from "./storage";
import { VectorCache } from "./vector-cache";
import type { VectorMatrix } from "./vector-matrix";

export interface FillOptions {
  table: ItemTable;
  /** Whether anything may be written to the workspace. */
  persist: boolean;
  /** Stop after about this long, and never wait for another process. */
  budgetMs?: number;
  /** Someone asked for this run, so the files are as they mean them to be, and not mid-way through a change of branch. */
  thorough?: boolean;
  /** The vector keys that other tables use. Without it, no row is dropped. */
  usedElsewhere?: () => number[];
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

const BATCH = 64;
/** So few that embedding them ourselves beats waiting for the process that holds the lock. */
const FEW = 16;
/** Rows of text that is gone are kept, so that switching a branch back embeds nothing. */
const SPARE_ROWS = { thorough: 1000, unasked: 200_000 };

/** Keeps one model's vectors complete for the items of a table. One process at a time does the work, and the others read its file. */
export class Vectors {
  readonly cache: VectorCache;
  private readonly covered = new Set<number>();
  private erasure: number;

  constructor(
    readonly embedder: Embedder,
    private readonly storage: Storage,
  ) {
    this.cache = new VectorCache(storage, embedder.model.id, "vectors");
    this.erasure = lastErasure(storage);
  }

  get matrix(): VectorMatrix | undefined {
    return this.cache.matrix;
  }

  /** The slots that have no vector, after a look at what other processes have added. */
  pending(table: ItemTable): number[] {
    this.cache.refresh();
    return this.matrix?.missingIn(table) ?? table.living();
  }

  /** Gives these texts vectors in memory. The next `fill` saves them, even if their items have been dropped by then. */
  async cover(texts: string[]): Promise<number> {
    const missing = [...new Set(texts)].filter((text) => !this.cache.has(numericHash(text)));
    const vectors = missing.length > 0 ? await this.embedder.embed(missing, "passage") : [];
    for (const [at, key] of missing.map(numericHash).entries()) {
      this.cache.set(key, vectors[at]);
      this.covered.add(key);
    }
    return missing.length;
  }

  /** Returns how many texts went through the model. */
  async fill(options: FillOptions): Promise<number> {
    const { table, persist, budgetMs, signal, onProgress } = options;
    const hurried = budgetMs !== undefined;
    this.followErasure();
    const { erasure } = this;
    // The table may then hold erased text. The next look at the files starts another run.
    const isOutdated = (): boolean => erasedSince(this.storage) || lastErasure(this.storage) > erasure;
    return untilFree<number>(async () => {
      if (isOutdated()) return 0;
      const pending = this.pending(table).length;
      if (pending === 0 && (hurried || !this.needsUpkeep(options))) return 0;
      // A hurried search does not spend its time on vectors that it can neither finish nor keep.
      const mayGoUnkept = !hurried || pending <= FEW * 4;
      const done = await this.storage.withLock(
        "vectors",
        (isHeld) => (isHeld || mayGoUnkept ? this.embedPending(options, isHeld, isOutdated) : 0),
        { persist },
      );
      if (done !== "busy") return done;
      if (hurried) return pending <= FEW ? this.embedPending(options, false, isOutdated) : 0;
      onProgress?.({ phase: "embedding", done: table.count - pending, total: table.count });
      return "busy";
    }, signal);
  }

  private followErasure(): void {
    const erasure = lastErasure(this.storage);
    if (erasure > this.erasure) {
      this.covered.clear();
      this.cache.reload();
    }
    this.erasure = erasure;
  }

  private needsUpkeep(options: FillOptions): boolean {
    if (this.cache.unsaved(this.covered).length > 0) return true;
    return this.cache.unsaved(keysOf(options.table)).length > 0 || this.keysIfBloated(options) !== undefined;
  }

  /** The keys to keep, when most rows are of no use. */
  private keysIfBloated({ table, thorough, usedElsewhere }: FillOptions): number[] | undefined {
    const isFarOver = (used: number): boolean => this.cache.isBloated(used, SPARE_ROWS[thorough ? "thorough" : "unasked"]);
    if (!usedElsewhere || table.count === 0 || !isFarOver(table.count)) return undefined;
    const keys = [...new Set([...usedElsewhere(), ...keysOf(table)])];
    return isFarOver(keys.length) ? keys : undefined;
  }

  private async embedPending(options: FillOptions, locked: boolean, isOutdated: () => boolean): Promise<number> {
    const { table, budgetMs, signal, onProgress } = options;
    const { vectorKey, time, layer } = table.columns;
    const isCommit = (slot: number): number => Number(layer[slot] === table.codeOf("commit"));
    // Newest first: those are the likeliest to be searched for before this ends. No note waits for thousands of commits.
    const slots = [...new Map(this.pending(table).map((slot) => [vectorKey[slot], slot])).values()].sort(
      (one, other) => isCommit(one) - isCommit(other) || time[other] - time[one],
    );
    const write = (change: () => void): void => {
      if (locked && !isOutdated()) this.storage.attempt("vectors", change);
    };
    let [done, deadline] = [0, Infinity];
    while (done < slots.length && performance.now() < deadline) {
      signal?.throwIfAborted();
      onProgress?.({ phase: "embedding", done, total: slots.length });
      const batch = slots.slice(done, done + (budgetMs === undefined ? BATCH : FEW));
      const vectors = await this.embedder.embed(
        batch.map((slot) => embeddingText(table.item(slot))),
        "passage",
      );
      if (isOutdated()) return done;
      batch.forEach((slot, at) => this.cache.set(vectorKey[slot], vectors[at]));
      write(() => this.cache.save(batch.map((slot) => vectorKey[slot])));
      // The first batch also loads the model, which the query needs anyway.
      if (done === 0) deadline = performance.now() + (budgetMs ?? Infinity);
      done += batch.length;
    }
    const kept = this.keysIfBloated(options);
    write(() => this.cache.save(this.covered));
    this.covered.clear();
    write(() => (kept ? this.cache.replace(kept) : this.cache.save(keysOf(table))));
    return done;
  }
}

/** Lazy, since they are seldom needed and a table may be large. */
function* keysOf(table: ItemTable): Generator<number, void> {
  for (const slot of table.living()) yield table.columns.vectorKey[slot];
}
