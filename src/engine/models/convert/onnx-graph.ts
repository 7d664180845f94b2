import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { GRAPH_FILE } from "../installed-model";
import { ELEMENT, modelMessage } from "../onnx-format";

const ATTRIBUTE = { float: 1, int: 2 } as const;
const EXTERNAL = 1;
const RUNTIME_DOMAIN = "com.microsoft";
const RUNTIME_OPERATORS = new Set(["DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention", "SkipLayerNormalization"]);
/** Large constants go in a file of their own, which the runtime maps into memory instead of parsing. */
const WEIGHTS_FILE = "weights.bin";
const PAGE_BYTES = 4096;

type Attributes = Record<string, number | { float: number }>;

/** Builds an ONNX graph. Values are passed around by their names. */
export class OnnxGraph {
  private readonly graph = {
    name: "model",
    nodes: [] as object[],
    constants: [] as object[],
    inputs: [] as object[],
    outputs: [] as object[],
  };
  private readonly weights: Uint8Array[] = [];
  private weightBytes = 0;
  private names = 0;

  input(name: string, element: number, dimensions: string[]): string {
    this.graph.inputs.push(describeValue(name, element, dimensions));
    return name;
  }

  output(name: string, value: string, dimensions: string[]): void {
    this.graph.nodes.push({ operator: "Identity", inputs: [value], outputs: [name] });
    this.graph.outputs.push(describeValue(name, ELEMENT.float, dimensions));
  }

  constant(data: Float32Array | Int8Array | BigInt64Array, dims = [data.length]): string {
    const name = this.newName();
    const type = data instanceof Float32Array ? ELEMENT.float : data instanceof Int8Array ? ELEMENT.int8 : ELEMENT.int64;
    const raw = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.graph.constants.push({ name, type, dims, ...(raw.length < 4 * PAGE_BYTES ? { raw } : this.storeOutside(raw)) });
    return name;
  }

  node(operator: string, inputs: string[], attributes: Attributes = {}): string {
    const output = this.newName();
    this.graph.nodes.push({
      operator,
      inputs,
      outputs: [output],
      domain: RUNTIME_OPERATORS.has(operator) ? RUNTIME_DOMAIN : "",
      attributes: Object.entries(attributes).map(([name, value]) =>
        typeof value === "number" ? { name, type: ATTRIBUTE.int, i: value } : { name, type: ATTRIBUTE.float, f: value.float },
      ),
    });
    return output;
  }

  /** Returns the names of the files written. */
  async save(directory: string): Promise<string[]> {
    const opsets = [
      { domain: "", version: 17 },
      { domain: RUNTIME_DOMAIN, version: 1 },
    ];
    const model = modelMessage().encode({ irVersion: 8, opsets, graph: this.graph });
    await writeFile(join(directory, GRAPH_FILE), model.finish());
    await writeFile(join(directory, WEIGHTS_FILE), this.weights);
    return [GRAPH_FILE, WEIGHTS_FILE];
  }

  private storeOutside(raw: Uint8Array): object {
    const place = { location: WEIGHTS_FILE, offset: this.weightBytes, length: raw.length };
    const padding = new Uint8Array(PAGE_BYTES - (raw.length % PAGE_BYTES || PAGE_BYTES));
    this.weights.push(raw, padding);
    this.weightBytes += raw.length + padding.length;
    return { location: EXTERNAL, external: Object.entries(place).map(([key, value]) => ({ key, value: String(value) })) };
  }

  private newName(): string {
    return `v${this.names++}`;
  }
}

function describeValue(name: string, element: number, dimensions: string[]): object {
  return { name, type: { tensor: { element, shape: { dims: dimensions.map((dimension) => ({ name: dimension })) } } } };
}
