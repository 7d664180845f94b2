import type * as Onnx from "onnxruntime-node";
import { lengthOf } from "../../../platform/vectors";
import type { Recipe } from "../recipe";
import { inputsOf, openSession, type Runtime } from "./open-session";

/** Token ids in, one unit vector for each sequence out. */
export type Encode = (sequences: number[][]) => Promise<Float32Array[]>;

export async function openEncoder(runtime: Runtime, path: string, pooling: Recipe["pooling"], threads: number): Promise<Encode> {
  const session = await openSession(runtime, path, threads);
  // Exports name the per-token states differently, and all put them first.
  const [output] = session.outputNames;

  return async (sequences) => {
    const width = Math.max(...sequences.map((ids) => ids.length));
    const padded = (value: (id: number) => number): Onnx.Tensor => {
      const data = new BigInt64Array(sequences.length * width);
      sequences.forEach((ids, row) => ids.forEach((id, column) => (data[row * width + column] = BigInt(value(id)))));
      return new runtime.Tensor("int64", data, [sequences.length, width]);
    };
    const inputs = inputsOf(session, [padded((id) => id), padded(() => 1), padded(() => 0)]);
    const { data, dims } = (await session.run(inputs, [output]))[output];
    if (dims.length !== 3 || !(data instanceof Float32Array)) throw new Error("its first output is not a vector for each token");
    const size = dims[2];
    return sequences.map((ids, row) => {
      const tokens = Array.from({ length: pooling === "cls" ? 1 : ids.length }, (_, column) => (row * width + column) * size);
      return unitMean(tokens.map((start) => data.subarray(start, start + size)));
    });
  };
}

export function unitMean(vectors: Float32Array[]): Float32Array {
  const sum = new Float32Array(vectors[0].length);
  for (const vector of vectors) {
    for (let i = 0; i < sum.length; i++) sum[i] += vector[i];
  }
  const length = lengthOf(sum);
  if (!(length > 0 && Number.isFinite(length))) throw new Error("it gave a vector with no direction");
  return sum.map((value) => value / length);
}
