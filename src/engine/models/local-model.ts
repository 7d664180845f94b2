import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import type { Progress } from "../../api/status";
import { causeOf, MemoryError } from "../../platform/errors";
import { modelCacheDir } from "../../platform/user-paths";
import { installModel } from "./download/install-model";
import { looksComplete, readModelReceipt } from "./installed-model";
import { ModelChild } from "./model-child";
import type { ModelProcessApi, ModelToLoad } from "./process/protocol";
import type { ResolvedModel } from "./resolve-model";

export interface LocalModelOptions {
  /** Holds the built model process. */
  runtimeDir: string;
  cacheDir?: string;
  /** How long an unused model stays in memory. */
  idleMs?: number;
  /** Use every core, because someone is waiting for the run to end. Otherwise one is left free. */
  foreground?: boolean;
}

/** A model in the cache, and the process that runs it. */
export interface LocalModel {
  /** Only looks at the disk. `damaged` is one that was downloaded, and whose files have changed since. */
  state(): "ready" | "damaged" | "not downloaded";
  /** Whether the model is in a running process, so that a query takes milliseconds. */
  isLoaded(): boolean;
  /** Downloads and converts what is missing or damaged. Throws a MemoryError: `cancelled` or `model`. */
  download(options: { signal?: AbortSignal; onProgress?: (progress: Progress) => void }): Promise<void>;
  close(): Promise<void>;
}

/** Starts the process if need be, and tries once more if it dies. Never downloads. Throws a MemoryError: `model`. */
type Call = <Result>(request: (api: ModelProcessApi) => Promise<Result>) => Promise<Result>;

interface Running {
  child: ModelChild;
  loaded: boolean;
}

const RETRY_AFTER_MS = 60_000;

/** Why a model last failed. It is then left to rest for a while. */
export class ModelFailure {
  readonly message: string;
  readonly at = Date.now();

  constructor(error: unknown) {
    this.message = causeOf(error);
  }

  get isRecent(): boolean {
    return Date.now() - this.at < RETRY_AFTER_MS;
  }
}

const IDLE_MS = 5 * 60_000;
/** Batches this small gain nothing from more. */
const MAX_THREADS = 4;

/** Starts nothing and never throws: faults surface from `download` and `call`. */
export function openLocalModel(resolved: ResolvedModel, options: LocalModelOptions): LocalModel & { call: Call } {
  const { runtimeDir, cacheDir = modelCacheDir(), idleMs = IDLE_MS, foreground } = options;
  const model = resolved.info.name;
  const directory = resolve(cacheDir, resolved.info.id);
  const closing = new AbortController();
  let running: Running | undefined;

  function describe(): ModelToLoad {
    const receipt = readModelReceipt(directory);
    if (!receipt) throw new MemoryError("model", `The model ${model} is not downloaded yet; run \`memory index\` to get it.`);
    if (!looksComplete(directory, receipt))
      throw new MemoryError("model", `The cached model ${model} is damaged; run \`memory index\` to repair it.`);
    const threads = Math.min(MAX_THREADS, Math.max(1, availableParallelism() - (foreground ? 0 : 1)));
    return { name: model, directory, task: resolved.task, recipe: receipt.recipe, threads };
  }

  function start(toLoad: ModelToLoad): Running {
    const child = new ModelChild(runtimeDir, idleMs);
    const started: Running = { child, loaded: false };
    child
      .call((api) => api.load(toLoad))
      .then(
        () => (started.loaded = true),
        // Waiting calls fail with this reason, and the next one starts afresh.
        (error: MemoryError) => child.stop(error),
      );
    return started;
  }

  async function call<Result>(request: (api: ModelProcessApi) => Promise<Result>, mayRetry: boolean): Promise<Result> {
    closing.signal.throwIfAborted();
    if (!running || running.child.failure) running = start(describe());
    const current = running;
    try {
      return await current.child.call(request);
    } catch (error) {
      if (mayRetry && current.loaded && current.child.failure) return call(request, false);
      throw error;
    }
  }

  return {
    state() {
      const receipt = readModelReceipt(directory);
      return !receipt ? "not downloaded" : looksComplete(directory, receipt) ? "ready" : "damaged";
    },
    isLoaded: () => running !== undefined && running.loaded && !running.child.failure,
    async download({ signal, onProgress = () => {} }) {
      const either = AbortSignal.any(signal ? [signal, closing.signal] : [closing.signal]);
      const replaced = await installModel({ model: resolved, directory, runtimeDir, onProgress, signal: either });
      // A running process would go on with the damaged files.
      if (replaced) await running?.child.stop();
    },
    async call(request) {
      try {
        return await call(request, true);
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
