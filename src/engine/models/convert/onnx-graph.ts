import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import protobuf from "protobufjs";
import { GRAPH_FILE } from "../installed-model";

/** The fields of the ONNX format that we write, under their numbers in its specification. */
const SCHEMA = `
  syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph { repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5; repeated Value inputs = 11; repeated Value outputs = 12; }
  message Node { repeated string inputs = 1; repeated string outputs = 2; optional string operator = 4; repeated Attribute attributes = 5; optional string domain = 7; }
  message Attribute { optional string name = 1; optional float f = 2; optional int64 i = 3; optional int32 type = 20; }
  message Tensor { repeated int64 dims = 1; optional int32 type = 2; optional string name = 8; optional bytes raw = 9; repeated Pair external = 13; optional int32 location = 14; }
  message Pair { optional string key = 1; optional string value = 2; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 element = 1; optional Shape shape = 2; }
  message Shape { repeated Dimension dims = 1; }
  message Dimension { optional string name = 2; }
`;

export const ELEMENT = { float: 1, int8: 3, int32: 6, int64: 7 } as const;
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
    const model = protobuf.parse(SCHEMA).root.lookupType("Model").encode({ irVersion: 8, opsets, graph: this.graph });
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
