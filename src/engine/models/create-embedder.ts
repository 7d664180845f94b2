import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { MemoryError, causeOf } from "../core/errors";
import { modelCacheDir } from "../core/user-paths";
import type { Embedder } from "./embedder";
import { looksComplete, readReceipt } from "./installed-model";
import { ModelChild } from "./model-child";
import type { ModelToLoad } from "./process/protocol";
import type { Role } from "./recipe";
import { resolveModel } from "./resolve-model";

export interface EmbedderOptions {
  /** A preset, a Hub id or a folder. */
  model: string;
  /** Holds the built model process. */
  runtimeDir: string;
  cacheDir?: string;
  /** How long an unused model stays in memory. */
  idleMs?: number;
  /** Use every core, because someone is waiting for the run to end. Otherwise one is left free. */
  foreground?: boolean;
}

interface Running {
  child: ModelChild;
  ready: Promise<void>;
  loaded: boolean;
}

const IDLE_MS = 5 * 60_000;
/** Batches this small gain nothing from more. */
const MAX_THREADS = 4;

/** Starts nothing and never throws: faults surface from `download` and `embed`. */
export function createEmbedder({ model, runtimeDir, cacheDir = modelCacheDir(), idleMs = IDLE_MS, foreground }: EmbedderOptions): Embedder {
  const resolved = resolveModel(model);
  const directory = resolve(cacheDir, resolved.info.id);
  const closing = new AbortController();
  let running: Running | undefined;

  function describe(): ModelToLoad {
    const receipt = readReceipt(directory);
    if (!receipt) throw new MemoryError("model", `The model ${model} is not downloaded yet; run \`memory index\` to get it.`);
    if (!looksComplete(directory, receipt))
      throw new MemoryError("model", `The cached model ${model} is damaged; run \`memory index\` to repair it.`);
    const threads = Math.min(MAX_THREADS, Math.max(1, availableParallelism() - (foreground ? 0 : 1)));
    return { name: model, directory, recipe: receipt.recipe, threads };
  }

  function start(toLoad: ModelToLoad): Running {
    const child = new ModelChild(runtimeDir, idleMs);
    const started: Running = {
      child,
      loaded: false,
      ready: child
        .call((api) => api.load(toLoad))
        .then(
          () => void (started.loaded = true),
          // Waiting calls fail with this reason, and the next one starts afresh.
          (error: MemoryError) => child.stop(error),
        ),
    };
    return started;
  }

  async function embed(texts: string[], role: Role, mayRetry: boolean): Promise<Float32Array[]> {
    closing.signal.throwIfAborted();
    if (!running || running.child.failure) running = start(describe());
    const current = running;
    await current.ready;
    try {
      return await current.child.call((api) => api.embed(texts, role));
    } catch (error) {
      if (mayRetry && current.loaded && current.child.failure) return embed(texts, role, false);
      throw error;
    }
  }

  return {
    model: resolved.info,
    isDownloaded() {
      const receipt = readReceipt(directory);
      return receipt !== undefined && looksComplete(directory, receipt);
    },
    isDamaged() {
      const receipt = readReceipt(directory);
      return receipt !== undefined && !looksComplete(directory, receipt);
    },
    isLoaded: () => running !== undefined && running.loaded && !running.child.failure,
    async download({ signal, onProgress = () => {} }) {
      const { installModel } = await import("./download/install-model");
      const either = AbortSignal.any(signal ? [signal, closing.signal] : [closing.signal]);
      const replaced = await installModel({ model: resolved, directory, runtimeDir, onProgress, signal: either });
      // A running process would go on with the damaged files.
      if (replaced) await running?.child.stop();
    },
    async embed(texts, role) {
      try {
        return texts.length === 0 ? [] : await embed(texts, role, true);
      } catch (error) {
        if (error instanceof MemoryError) throw error;
        throw new MemoryError("model", `The model process could not start (${causeOf(error)}); free some memory and try again.`, {
          cause: error,
        });
      }
    },
    async close() {
      closing.abort(new MemoryError("cancelled", "The model was stopped."));
      await running?.child.stop();
    },
  };
}
