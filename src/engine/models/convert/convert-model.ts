import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { GRAPH_FILE } from "../installed-model";
import type { Task } from "../recipe";
import { SAFETENSORS } from "../source-files";
import { convertBert } from "./convert-bert";
import { shardTokenizer } from "./shard-tokenizer";

/** Returns the names of the files written. */
export async function convertModel(task: Task, source: string, weights: string, destination: string): Promise<string[]> {
  const tokenizer = await shardTokenizer(source, destination);
  if (weights === SAFETENSORS) return [...tokenizer, ...(await convertBert(task, source, destination))];
  await copyFile(join(source, weights), join(destination, GRAPH_FILE));
  return [...tokenizer, GRAPH_FILE];
}
