import { numericHash } from "../../platform/hashes";
import type { Embedder } from "../models/open-models";
import type { Storage } from "./storage";
import { VectorCache } from "./vector-cache";

/** A search waits behind at most one batch. */
const BATCH = 32;
const SPARE_ROWS = 20_000;

/** Vectors for comparing short statements with each other. They have their own file, because the index drops rows that no entry uses. */
export class StatementVectors {
  private readonly cache: VectorCache;
  private readonly asked = new Set<number>();

  constructor(
    private readonly embedder: Embedder,
    private readonly storage: Storage,
  ) {
    this.cache = new VectorCache(storage, embedder.model.id, "statements");
  }

  /** Always the stored, quantised form, so that the first run and every later one see the same numbers. */
  async of(texts: string[]): Promise<Map<string, Float32Array | undefined>> {
    const keys = new Map(texts.map((text) => [text, numericHash(text)]));
    for (const key of keys.values()) this.asked.add(key);
    this.cache.refresh();
    const missing = [...keys].filter(([, key]) => !this.cache.has(key));
    for (let done = 0; done < missing.length; done += BATCH) {
      const batch = missing.slice(done, done + BATCH);
      // Both sides of a comparison take the query's prompt, as e5 asks for symmetric tasks.
      const vectors = await this.embedder.embed(
        batch.map(([text]) => text),
        "query",
      );
      batch.forEach(([, key], at) => this.cache.set(key, vectors[at]));
      await this.save(batch.map(([, key]) => key));
    }
    await this.save([...keys.values()]);
    return new Map([...keys].map(([text, key]) => [text, this.cache.matrix?.unitVector(key)]));
  }

  /** While another process holds the lock, the vectors stay in memory and a later call saves them. */
  private async save(keys: number[]): Promise<void> {
    if (this.cache.unsaved(keys).length === 0) return;
    const { storage, cache, asked } = this;
    const write = (): void => (cache.isBloated(asked.size, SPARE_ROWS) ? cache.replace([...asked]) : cache.save(keys));
    await storage.withLock("statements", (isHeld) => isHeld && storage.attempt("statements", write));
  }
}
