import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { causeOf, MemoryError } from "../../../platform/errors";
import { foreignArchitecture, type BertConfig } from "../convert/bert-config";
import { MODEL_REMEDIES, type Recipe } from "../recipe";
import type { ResolvedModel } from "../resolve-model";
import { CONFIG_FILES, PLAIN_ONNX, QUANTISED_ONNX, SAFETENSORS, TOKENIZER } from "../source-files";

interface Configs {
  model: Partial<BertConfig>;
  tokenizer: { model_max_length?: number };
  modules: { type: string }[];
  pooling: Record<string, unknown>;
  window: { max_seq_length?: number };
  prompts: { prompts?: Record<string, string | undefined> };
}

/** Attention's cost grows with the square of the window, and entries are no longer than this. */
const MAX_TOKENS = 512;
const PLAIN_MODULE = /\.(Transformer|Pooling|Normalize)$/;
const POOLINGS: Record<string, Recipe["pooling"] | undefined> = { mean: "mean", mean_tokens: "mean", cls: "cls", cls_token: "cls" };

/** Decides from the small files alone, so that a model we cannot run is refused before its weights are fetched. */
export async function readRecipe(
  { info, task, weights: tested }: ResolvedModel,
  { folder, files }: ModelSource,
): Promise<{ recipe: Recipe; weights: string }> {
  const refuse = (cause: string): never => {
    throw new MemoryError("model", `The model ${info.name} cannot be used because ${cause}; ${MODEL_REMEDIES[task].unusable}.`);
  };
  async function read<Key extends keyof Configs>(key: Key): Promise<Configs[Key] | undefined> {
    const file = CONFIG_FILES[key];
    if (!files.includes(file)) return undefined;
    try {
      return JSON.parse(await readFile(join(folder, file), "utf8")) as Configs[Key];
    } catch (error) {
      return refuse(`its ${file} is unreadable (${causeOf(error)})`);
    }
  }

  const model = (await read("model")) ?? {};
  const foreign = foreignArchitecture(model);
  if (tested && !files.includes(tested)) refuse(`it has no ${tested}`);
  const weights =
    tested ??
    [...QUANTISED_ONNX, ...(foreign ? [] : [SAFETENSORS]), ...PLAIN_ONNX].find((file) => files.includes(file)) ??
    refuse(
      files.includes(SAFETENSORS)
        ? `it has no ONNX file, and only BERT can be converted, not ${foreign}`
        : `it has neither an ONNX file nor ${SAFETENSORS}`,
    );
  if (!files.includes(TOKENIZER)) refuse(`it has no ${TOKENIZER}`);
  const extra = (await read("modules"))?.find(({ type }) => !PLAIN_MODULE.test(type));
  if (extra) refuse(`it needs a ${extra.type} module`);

  const mode = poolingMode((await read("pooling")) ?? {});
  const pooling = POOLINGS[mode] ?? refuse(`it pools by ${mode}, not by mean or first token`);
  const limits = [(await read("window"))?.max_seq_length, (await read("tokenizer"))?.model_max_length, model.max_position_embeddings];
  const maxTokens = Math.min(MAX_TOKENS, ...limits.map((limit) => limit || MAX_TOKENS));
  const { query = "", passage, document } = (await read("prompts"))?.prompts ?? {};
  return { weights, recipe: { pooling, maxTokens, prompts: { query, passage: passage || document || "" } } };
}

/** Written either as one name or as a flag for each mode. */
function poolingMode(config: Configs["pooling"]): string {
  if (typeof config.pooling_mode === "string") return config.pooling_mode;
  const flags = Object.keys(config).filter((key) => key.startsWith("pooling_mode_") && config[key] === true);
  return flags.map((flag) => flag.replace("pooling_mode_", "")).join(" and ") || "mean";
}

/** A repository or folder, as the installer sees it. */
export interface ModelSource {
  /** Where its files are, once fetched. */
  folder: string;
  /** Those of SOURCE_FILES that it has. */
  files: string[];
  commit?: string;
  fetch(files: string[]): Promise<void>;
}
