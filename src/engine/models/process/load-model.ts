import { release } from "node:os";
import { dirname, join } from "node:path";
import { causeOf } from "../../../platform/errors";
import { listFolder } from "../../../platform/list-folder";
import { GRAPH_FILE } from "../installed-model";
import { MODEL_REMEDIES, type ModelTask } from "../recipe";
import { openCrossEncoder } from "./cross-encoder";
import { createEmbeddingQueue } from "./embedding-queue";
import { openEncoder } from "./encoder";
import { loadTokenizer } from "./load-tokenizer";
import type { ModelProcessApi, ModelToLoad } from "./protocol";
import { runtimeTrouble } from "./runtime-trouble";
import { createWindower } from "./windows";
import type { WordMatcher } from "./word-match";

export interface LoadedModel {
  name: string;
  task: ModelTask;
  embed?: ModelProcessApi["embed"];
  matchWords?: ModelProcessApi["matchWords"];
  score?: ModelProcessApi["score"];
}

export async function loadModel({ name, directory, task, recipe, threads }: ModelToLoad): Promise<LoadedModel> {
  const runtime = await import("onnxruntime-node").catch((error: unknown) => {
    const hasLibrary = listFolder(join(dirname(process.argv[1]), "onnxruntime")).some(({ name }) => /^(lib)?onnxruntime\./.test(name));
    throw new Error(runtimeTrouble(error, { platform: process.platform, arch: process.arch, release: release(), hasLibrary }));
  });
  try {
    const graph = join(directory, GRAPH_FILE);
    if (task === "score") return { name, task, score: await openCrossEncoder(runtime.default, graph, loadTokenizer(directory), threads) };
    const encode = await openEncoder(runtime.default, graph, recipe.pooling, threads);
    const tokenizer = loadTokenizer(directory);
    let matcher: WordMatcher | undefined;
    return {
      name,
      task,
      embed: createEmbeddingQueue(createWindower(tokenizer, recipe), encode),
      matchWords: async (query, passages) =>
        (matcher ??= (await import("./word-match")).createWordMatcher(directory, tokenizer))(query, passages),
    };
  } catch (error) {
    throw new Error(
      `The model ${name} could not be loaded (${causeOf(error)}); run \`memory index\` to repair it, or ${MODEL_REMEDIES[task].unusable}.`,
    );
  }
}
