import { ELEMENT } from "../onnx-format";
import { BERT_INPUTS } from "../recipe";
import type { BertConfig } from "./bert-config";
import type { OnnxGraph } from "./onnx-graph";
import type { FloatTensor, ReadTensor } from "./safetensors";

interface Quantised {
  values: Int8Array;
  /** One for each row of the original matrix. */
  scales: Float32Array;
}

export interface Bert {
  graph: OnnxGraph;
  read: ReadTensor;
  config: BertConfig;
}

/** x64 processors without VNNI add pairs of products in 16 bits, which full-range weights would overflow. */
const MATMUL_LIMIT = 63;
const LOOKUP_LIMIT = 127;

/** Adds the inputs and every layer, and returns each token's last state, or only the first token's. */
export async function addEncoder(bert: Bert, wanted: "all" | "first" = "all"): Promise<string> {
  const { graph, config } = bert;
  const [ids, mask, types] = BERT_INPUTS.map((name) => graph.input(name, ELEMENT.int64, ["batch", "tokens"]));
  const counts = graph.node("ReduceSum", [mask, graph.constant(BigInt64Array.of(1n))], { keepdims: 0 });
  const lengths = graph.node("Cast", [counts], { to: ELEMENT.int32 });
  let states = await addEmbeddings(bert, ids, types);
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    // Nothing reads the other tokens' last states, which saves most of a layer.
    const isCut = wanted === "first" && layer === config.num_hidden_layers - 1;
    const updated = isCut ? graph.node("Gather", [states, graph.constant(BigInt64Array.of(0n))], { axis: 1 }) : states;
    states = await addLayer(bert, `encoder.layer.${layer}`, { updated, attendedTo: states, lengths });
  }
  return states;
}

/** A cross-encoder: the pooler and the classifier, on the first token. */
export async function addScore(bert: Bert): Promise<string> {
  const pooled = bert.graph.node("Tanh", [await addLinear(bert, "pooler.dense", await addEncoder(bert, "first"))]);
  return addLinear(bert, "classifier", pooled);
}

async function addLinear({ graph, read }: Bert, name: string, input: string): Promise<string> {
  // Weights are stored with a row for each output, and MatMul wants a column.
  const weight = await read(`${name}.weight`);
  const { values, scales } = quantiseRows(weight, MATMUL_LIMIT);
  const matrix = graph.constant(transpose(values, weight.shape), weight.shape.toReversed());
  const bias = graph.constant((await read(`${name}.bias`)).data);
  return graph.node("DynamicQuantizeMatMul", [input, matrix, graph.constant(scales), "", bias]);
}

async function addEmbeddings(bert: Bert, ids: string, types: string): Promise<string> {
  const { graph, read } = bert;
  const table = await read("embeddings.word_embeddings.weight");
  const { values, scales } = quantiseRows(table, LOOKUP_LIMIT);
  const rows = graph.node("Cast", [graph.node("Gather", [graph.constant(values, table.shape), ids])], { to: ELEMENT.float });
  const words = graph.node("Mul", [rows, graph.node("Gather", [graph.constant(scales, [scales.length, 1]), ids])]);

  const tokenCount = graph.node("Shape", [ids], { start: 1 });
  const positions = graph.node("Slice", [
    await addWeight(bert, "embeddings.position_embeddings.weight"),
    graph.constant(BigInt64Array.of(0n)),
    tokenCount,
  ]);
  const segments = graph.node("Gather", [await addWeight(bert, "embeddings.token_type_embeddings.weight"), types]);
  return addNormalisedSum(bert, "embeddings.LayerNorm", graph.node("Add", [words, positions]), segments);
}

async function addLayer(bert: Bert, name: string, inputs: Record<"updated" | "attendedTo" | "lengths", string>): Promise<string> {
  const { graph, config } = bert;
  const { updated, attendedTo, lengths } = inputs;
  const projections: string[] = [];
  for (const part of ["query", "key", "value"])
    projections.push(await addLinear(bert, `${name}.attention.self.${part}`, part === "query" ? updated : attendedTo));
  const attention = graph.node("MultiHeadAttention", [...projections, "", lengths], { num_heads: config.num_attention_heads });
  const mixed = await addLinear(bert, `${name}.attention.output.dense`, attention);
  const attended = await addNormalisedSum(bert, `${name}.attention.output.LayerNorm`, mixed, updated);

  const widened = graph.node("Gelu", [await addLinear(bert, `${name}.intermediate.dense`, attended)]);
  return addNormalisedSum(bert, `${name}.output.LayerNorm`, await addLinear(bert, `${name}.output.dense`, widened), attended);
}

async function addNormalisedSum(bert: Bert, name: string, left: string, right: string): Promise<string> {
  const inputs = [left, right, await addWeight(bert, `${name}.weight`), await addWeight(bert, `${name}.bias`)];
  return bert.graph.node("SkipLayerNormalization", inputs, { epsilon: { float: bert.config.layer_norm_eps ?? 1e-12 } });
}

async function addWeight({ graph, read }: Bert, name: string): Promise<string> {
  const { data, shape } = await read(name);
  return graph.constant(data, shape);
}

/** Symmetric int8, each row's largest magnitude becoming `limit`. */
function quantiseRows({ shape: [rows, columns], data }: FloatTensor, limit: number): Quantised {
  const values = new Int8Array(data.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const end = (row + 1) * columns;
    let largest = 0;
    for (let i = row * columns; i < end; i++) largest = Math.max(largest, Math.abs(data[i]));
    const scale = largest / limit || 1;
    scales[row] = scale;
    for (let i = row * columns; i < end; i++) values[i] = Math.round(data[i] / scale);
  }
  return { values, scales };
}

function transpose(values: Int8Array, [rows, columns]: number[]): Int8Array {
  const turned = new Int8Array(values.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) turned[column * rows + row] = values[row * columns + column];
  }
  return turned;
}
