import { copyFile, open, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { GRAPH_FILE } from "../installed-model";
import type { ModelTask } from "../recipe";
import { CONFIG_FILES, SAFETENSORS, TOKENIZER } from "../source-files";
import { SHARD_COUNT, shardOf, SHARDS_FILE, type TokenizerFile, type VocabularyPiece } from "../vocabulary-shards";
import type { BertConfig } from "./bert-config";
import { addEncoder, addScore } from "./bert-layers";
import { OnnxGraph } from "./onnx-graph";
import { readSafetensors } from "./safetensors";

/** Returns the names of the files written. */
export async function convertModel(task: ModelTask, source: string, weights: string, destination: string): Promise<string[]> {
  const tokenizer = await shardTokenizer(source, destination);
  if (weights === SAFETENSORS) return [...tokenizer, ...(await convertBert(task, source, destination))];
  await copyFile(join(source, weights), join(destination, GRAPH_FILE));
  return [...tokenizer, GRAPH_FILE];
}

/** Writes an int8 ONNX model whose output is each token's state, or a cross-encoder's score, and returns the names of its files. */
async function convertBert(task: ModelTask, source: string, destination: string): Promise<string[]> {
  const config = JSON.parse(await readFile(join(source, CONFIG_FILES.model), "utf8")) as BertConfig;
  const file = await open(join(source, SAFETENSORS));
  try {
    const graph = new OnnxGraph();
    const bert = { graph, config, read: await readSafetensors(file, "bert.") };
    if (task === "score") graph.output("logits", await addScore(bert), ["batch", "first", "labels"]);
    else graph.output("last_hidden_state", await addEncoder(bert), ["batch", "tokens", "hidden"]);
    return await graph.save(destination);
  } finally {
    await file.close();
  }
}

/** Rewrites a tokenizer so that it loads quickly, and returns the names of its files. */
export async function shardTokenizer(source: string, destination: string): Promise<string[]> {
  const tokenizer = JSON.parse(await readFile(join(source, TOKENIZER), "utf8")) as TokenizerFile;
  const pieces = takePieces(tokenizer.model);
  if (pieces) {
    const shards = Array.from({ length: SHARD_COUNT }, (): VocabularyPiece[] => []);
    for (const piece of pieces) shards[shardOf(piece[0])].push(piece);
    await writeFile(join(destination, SHARDS_FILE), shards.map((shard) => `${JSON.stringify(shard)}\n`).join(""));
    tokenizer.sharded = { longestPiece: pieces.reduce((longest, [text]) => Math.max(longest, text.length), 0) };
  }
  await writeFile(join(destination, TOKENIZER), JSON.stringify(tokenizer));
  return pieces ? [TOKENIZER, SHARDS_FILE] : [TOKENIZER];
}

/** Empties the model's vocabulary of all but its unknown token. Other kinds of model are left whole. */
function takePieces(model: TokenizerFile["model"]): VocabularyPiece[] | undefined {
  if (model.type === "WordPiece") {
    const pieces = Object.entries(model.vocab);
    model.vocab = { [model.unk_token]: model.vocab[model.unk_token] };
    return pieces;
  }
  if (model.type !== "Unigram") return undefined;
  const pieces = model.vocab.map(([text, score], id): VocabularyPiece => [text, id, score]);
  const lowest = model.vocab.reduce((least, [, score]) => Math.min(least, score), Infinity);
  // Ids are positions, so the pieces before it stay. Its own score is derived from the lowest one in sight.
  model.vocab = model.vocab.slice(0, model.unk_id + 1);
  model.vocab[model.unk_id][1] = lowest;
  return pieces.filter(([, id]) => id !== model.unk_id);
}
