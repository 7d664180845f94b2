import { createBirpc } from "birpc";
import { causeOf } from "../../../platform/errors";
import { MODEL_REMEDIES } from "../recipe";
import { loadModel, type LoadedModel } from "./load-model";
import type { ModelProcessApi } from "./protocol";

/** Calls are sent right behind `load`, so that they run while the parent is busy. */
let loading: Promise<LoadedModel>;

const api: ModelProcessApi = {
  async load(model) {
    await (loading = loadModel(model));
  },
  embed: (texts, role) => running((model) => model.embed?.(texts, role)),
  matchWords: (query, passages) => running((model) => model.matchWords?.(query, passages)),
  score: (query, passages) => running((model) => model.score?.(query, passages)),
  async convert(name, task, source, weights, destination) {
    const { convertModel } = await import("../convert/convert-model");
    return convertModel(task, source, weights, destination).catch((error: unknown) => {
      throw new Error(`The model ${name} could not be prepared (${causeOf(error)}); try again, or ${MODEL_REMEDIES[task].unusable}.`);
    });
  },
};

async function running<Result>(work: (model: LoadedModel) => Promise<Result> | undefined): Promise<Result> {
  const model = await loading;
  return (work(model) ?? Promise.reject(new Error("it is not made for that"))).catch((error: unknown) => {
    throw new Error(`The model ${model.name} failed to run (${causeOf(error)}); ${MODEL_REMEDIES[model.task].unusable}.`);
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
