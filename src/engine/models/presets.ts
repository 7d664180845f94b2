import type { MODEL_CHOICES } from "../../api/settings";
import type { Recipe } from "./recipe";
import { SAFETENSORS } from "./source-files";

export interface Preset extends Pick<ModelInfo, "languages" | "translates" | "relatedCosine" | "paraphraseCosine"> {
  repository: string;
  revision: string;
  /** The file that was tested, whatever other builds the repository holds. */
  weights?: string;
  /** Raise it when a cache may hold other files under this name. */
  edition?: number;
  /** What the repository's own configuration leaves out. */
  recipe?: Partial<Recipe>;
}

export const PRESETS: Record<string, Preset> = {
  english: {
    repository: "intfloat/e5-small-v2",
    revision: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    weights: SAFETENSORS,
    languages: "english",
    relatedCosine: 0.81,
    paraphraseCosine: 0.91,
    recipe: { prompts: { query: "query: ", passage: "passage: " } },
  },
  multilingual: {
    repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    weights: SAFETENSORS,
    edition: 2,
    languages: "any",
    translates: true,
    relatedCosine: 0.35,
    paraphraseCosine: 0.7,
  },
  // Untried: the revision is not pinned and the thresholds are estimates.
  chinese: {
    repository: "Xenova/bge-small-zh-v1.5",
    revision: "main",
    languages: "chinese",
    relatedCosine: 0.4,
    paraphraseCosine: 0.85,
    recipe: { pooling: "cls" },
  },
} satisfies Record<Exclude<(typeof MODEL_CHOICES)[number], "auto" | "none">, Preset>;

/** Knows English only. */
export const RERANKER = {
  repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
  revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
  weights: SAFETENSORS,
  edition: 2,
};

export interface ModelInfo {
  /** Safe as a file name. Differs whenever the vectors would, so that two models' vectors never mix. */
  id: string;
  /** The preset, Hub id or folder, for people. */
  name: string;
  /** The languages that it knows. */
  languages: "english" | "chinese" | "any";
  /** Its table of words keeps each close to its translations. */
  translates?: true;
  /** Under this cosine, a passage is probably not about the query. Models differ widely. */
  relatedCosine: number;
  /** From this cosine up, two short statements that share some words probably say the same. */
  paraphraseCosine: number;
}
