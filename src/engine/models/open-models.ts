import { openLocalModel, type LocalModel, type LocalModelOptions } from "./local-model";
import type { ModelInfo } from "./presets";
import type { TextRole } from "./recipe";
import { resolveModel, resolveReranker } from "./resolve-model";

export interface Embedder extends LocalModel {
  readonly model: ModelInfo;
  /** Unit vectors, in order. Queries go ahead of waiting passages. Never downloads. Throws a MemoryError: `model`. */
  embed(texts: string[], role: TextRole): Promise<Float32Array[]>;
  /** How nearly each passage has the query's words, in whatever language: 1 when it has them all. Throws like `embed`. */
  matchWords(query: string, passages: string[]): Promise<number[]>;
}

export interface EmbedderOptions extends LocalModelOptions {
  /** A preset, a Hub id or a folder. */
  model: string;
}

/** Starts nothing and never throws: faults surface from `download` and `embed`. */
export function createEmbedder({ model, ...options }: EmbedderOptions): Embedder {
  const resolved = resolveModel(model);
  const { call, ...local } = openLocalModel(resolved, options);
  return {
    ...local,
    model: resolved.info,
    embed: async (texts, role) => (texts.length === 0 ? [] : call((api) => api.embed(texts, role))),
    matchWords: (query, passages) => call((api) => api.matchWords(query, passages)),
  };
}

/** A cross-encoder, which reads a query and a passage together. */
export interface Reranker extends LocalModel {
  readonly name: string;
  /** How well each passage answers the query, as log odds. Never downloads. Throws a MemoryError: `model`. */
  score(query: string, passages: string[]): Promise<number[]>;
}

/** Starts nothing and never throws. It has a process of its own, so that neither model waits for the other or fails with it. */
export function createReranker(options: LocalModelOptions): Reranker {
  const resolved = resolveReranker();
  const { call, ...local } = openLocalModel(resolved, options);
  return { ...local, name: resolved.info.name, score: (query, passages) => call((api) => api.score(query, passages)) };
}
