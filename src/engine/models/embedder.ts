import type { LocalModel } from "./local-model";
import type { ModelInfo } from "./presets";
import type { TextRole } from "./recipe";

export interface Embedder extends LocalModel {
  readonly model: ModelInfo;
  /** Unit vectors, in order. Queries go ahead of waiting passages. Never downloads. Throws a MemoryError: `model`. */
  embed(texts: string[], role: TextRole): Promise<Float32Array[]>;
  /** How nearly each passage has the query's words, in whatever language: 1 when it has them all. Throws like `embed`. */
  matchWords(query: string, passages: string[]): Promise<number[]>;
}
