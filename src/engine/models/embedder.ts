import type { Progress } from "../core/api";

export interface ModelInfo {
  /** Safe as a file name. Differs whenever the vectors would, so that two models' vectors never mix. */
  id: string;
  /** The preset, Hub id or folder, for people. */
  name: string;
  /** The languages that it knows. */
  languages: "english" | "chinese" | "any";
  /** Under this cosine, a passage is probably not about the query. Models differ widely. */
  relatedCosine: number;
  /** From this cosine up, two short statements that share some words probably say the same. */
  paraphraseCosine: number;
}

export interface Embedder {
  readonly model: ModelInfo;
  /** Whether `embed` can run with no download. Only looks at the disk. */
  isDownloaded(): boolean;
  /** Whether it was downloaded, and its files have changed since. */
  isDamaged(): boolean;
  /** Whether the model is in a running process, so that a query takes milliseconds. */
  isLoaded(): boolean;
  /** Downloads and converts what is missing or damaged. Throws a MemoryError: `cancelled` or `model`. */
  download(options: { signal?: AbortSignal; onProgress?: (progress: Progress) => void }): Promise<void>;
  /** Unit vectors, in order. Queries go ahead of waiting passages. Never downloads. Throws a MemoryError: `model`. */
  embed(texts: string[], role: "query" | "passage"): Promise<Float32Array[]>;
  close(): Promise<void>;
}
