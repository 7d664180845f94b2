import { join } from "node:path";
import { causeOf } from "../../core/errors";
import { GRAPH_FILE } from "../installed-model";
import type { Role } from "../recipe";
import { createEmbeddingQueue } from "./embedding-queue";
import { openEncoder } from "./encoder";
import { loadTokenizer } from "./load-tokenizer";
import type { ModelToLoad } from "./protocol";
import { createWindower } from "./windows";

export interface LoadedModel {
  name: string;
  embed(texts: string[], role: Role): Promise<Float32Array[]>;
}

export async function loadModel({ name, directory, recipe, threads }: ModelToLoad): Promise<LoadedModel> {
  const runtime = await import("onnxruntime-node").catch((error: unknown) => {
    throw new Error(
      `The ONNX runtime could not be loaded (${causeOf(error)}); reinstall Workspace Memory for ${process.platform}-${process.arch}.`,
    );
  });
  try {
    const encode = await openEncoder(runtime.default, join(directory, GRAPH_FILE), recipe.pooling, threads);
    return { name, embed: createEmbeddingQueue(createWindower(loadTokenizer(directory), recipe), encode) };
  } catch (error) {
    throw new Error(
      `The model ${name} could not be loaded (${causeOf(error)}); run \`memory index\` to repair it, or choose another in memory.embeddingModel.`,
    );
  }
}
