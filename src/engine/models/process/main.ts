import { createBirpc } from "birpc";
import { causeOf } from "../../core/errors";
import { loadModel, type LoadedModel } from "./load-model";
import type { ModelProcessApi } from "./protocol";

let loaded: LoadedModel;

const api: ModelProcessApi = {
  async load(model) {
    loaded = await loadModel(model);
  },
  embed: (texts, role) => running(loaded.embed?.(texts, role)),
  matchWords: (query, passages) => running(loaded.matchWords?.(query, passages)),
  score: (query, passages) => running(loaded.score?.(query, passages)),
  async convert(name, task, source, weights, destination) {
    const { convertModel } = await import("../convert/convert-model");
    return convertModel(task, source, weights, destination).catch((error: unknown) => {
      throw new Error(
        `The model ${name} could not be prepared (${causeOf(error)}); try again, or choose another in memory.embeddingModel.`,
      );
    });
  },
};

function running<Result>(work: Promise<Result> = Promise.reject(new Error("it is not made for that"))): Promise<Result> {
  return work.catch((error: unknown) => {
    throw new Error(`The model ${loaded.name} failed to run (${causeOf(error)}); choose another in memory.embeddingModel.`);
  });
}

// This process may be up before its parent knows which model it wants. Loading that model reports any fault.
import("onnxruntime-node").catch(() => {});

// The channel closes however the parent dies, and all work here yields often enough to notice.
process.on("disconnect", () => process.exit());
// Ctrl+C reaches the whole process group, and it is the parent's to act on.
process.on("SIGINT", () => {});

createBirpc<object, ModelProcessApi>(api, {
  post: (message: object) => process.send?.(message),
  on: (receive) => process.on("message", receive),
});
