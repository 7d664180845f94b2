import { open, readFile } from "node:fs/promises";
import { join } from "node:path";
import { CONFIG_FILES, SAFETENSORS } from "../source-files";
import type { BertConfig } from "./bert-config";
import { addEncoder } from "./bert-layers";
import { OnnxGraph } from "./onnx-graph";
import { readSafetensors } from "./safetensors";

/** Writes an int8 ONNX model whose output is each token's state, and returns the names of its files. */
export async function convertBert(source: string, destination: string): Promise<string[]> {
  const config = JSON.parse(await readFile(join(source, CONFIG_FILES.model), "utf8")) as BertConfig;
  const file = await open(join(source, SAFETENSORS));
  try {
    const graph = new OnnxGraph();
    const states = await addEncoder({ graph, config, read: await readSafetensors(file, "bert.") });
    graph.output("last_hidden_state", states, ["batch", "tokens", "hidden"]);
    return await graph.save(destination);
  } finally {
    await file.close();
  }
}
