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

export function dot(one: Float32Array, other: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += one[at] * other[at];
  return sum;
}

export function lengthOf(vector: Float32Array): number {
  return Math.sqrt(dot(vector, vector));
}

/** Models' cosines sit in unlike bands. This is 0 at one of a model's thresholds, such as that for related text, and 1 for equal text. */
export function closenessOf(cosine: number, threshold: number): number {
  return (cosine - threshold) / (1 - threshold);
}
