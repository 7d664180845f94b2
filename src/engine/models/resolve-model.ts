import { statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { HUB_ID } from "../../api/settings";
import { contentHash } from "../../platform/hashes";
import { PRESETS, RERANKER, type ModelInfo, type Preset } from "./presets";
import type { Recipe, ModelTask } from "./recipe";
import { SOURCE_FILES } from "./source-files";

export interface HubSource {
  repository: string;
  revision: string;
}

export interface ResolvedModel<Info = Pick<ModelInfo, "id" | "name">> {
  info: Info;
  task: ModelTask;
  source: HubSource | { folder: string };
  recipe?: Partial<Recipe>;
  weights?: string;
}

/** Raise it when conversion, windowing or pooling changes the vectors. */
const VECTOR_FORMAT = 1;
/** Suits the MiniLM family. Most other models score higher, so it errs towards calling a hit related, and the paraphrase bar is set high. */
const UNKNOWN_MODEL = { languages: "any", relatedCosine: 0.3, paraphraseCosine: 0.9 } as const;

export function resolveModel(name: string): ResolvedModel<ModelInfo> {
  if (Object.hasOwn(PRESETS, name)) return fromHub(name, PRESETS[name]);
  const match = HUB_ID.exec(name);
  if (!match) return fromFolder(name);
  const [, repository, revision] = match;
  const known = Object.values(PRESETS).find((preset) => preset.repository === repository) ?? { ...UNKNOWN_MODEL, revision: "main" };
  return fromHub(name, { ...known, repository, revision: revision ?? known.revision });
}

export function resolveReranker(): ResolvedModel {
  return {
    info: { id: modelId(RERANKER.repository, RERANKER), name: RERANKER.repository },
    task: "score",
    source: RERANKER,
    weights: RERANKER.weights,
  };
}

function fromHub(name: string, { repository, revision, recipe, weights, edition, ...traits }: Preset): ResolvedModel<ModelInfo> {
  const id = modelId(repository, [repository, revision, recipe, ...(edition ? [edition] : [])]);
  return { info: { id, name, ...traits }, task: "embed", source: { repository, revision }, recipe, weights };
}

function fromFolder(name: string): ResolvedModel<ModelInfo> {
  const folder = resolve(name.replace(/^~(?=[\\/])/, () => homedir()));
  const id = modelId(folder, [folder, SOURCE_FILES.map((file) => stamp(join(folder, file)))]);
  return { info: { id, name, ...UNKNOWN_MODEL }, task: "embed", source: { folder } };
}

function stamp(path: string): string {
  try {
    const { size, mtimeMs } = statSync(path);
    return `${size}:${mtimeMs}`;
  } catch {
    return "";
  }
}

function modelId(path: string, identity: unknown): string {
  const label = basename(path)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 48);
  return `${label}-${contentHash(JSON.stringify([VECTOR_FORMAT, identity])).slice(0, 12)}`;
}
