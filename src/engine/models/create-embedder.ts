import type { Embedder } from "./embedder";
import { openLocalModel, type LocalModelOptions } from "./local-model";
import { resolveModel } from "./resolve-model";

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
