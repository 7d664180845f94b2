import { openSync, readFileSync, readSync } from "node:fs";
import { basename, join } from "node:path";
import { GRAPH_FILE } from "../installed-model";
import { ELEMENT, modelMessage } from "../onnx-format";
import { unitMean } from "./encoder";

/** A token's unit vector, out of context. */
export type WordTable = (id: number) => Float32Array;

interface Tensor {
  dims: number[];
  type: number;
  raw: Uint8Array;
  external: { key: string; value: string }[];
}

const ARRAYS: Record<number, { new (length: number): Float32Array | Int8Array | Uint8Array } | undefined> = {
  [ELEMENT.float]: Float32Array,
  [ELEMENT.uint8]: Uint8Array,
  [ELEMENT.int8]: Int8Array,
};
const SAMPLED_ROWS = 1000;

/** The table that a model looks its tokens up in, which is its constant with the most rows. They are read from the disk as they are asked for. */
export function openWordTable(directory: string): WordTable {
  const { file, offset, rows, columns, type } = locate(directory);
  const Values = ARRAYS[type];
  if (!Values) throw new Error("its word table is of a type that cannot be read");
  const [descriptor, row] = [openSync(file, "r"), new Values(columns)];
  const read = (id: number): ArrayLike<number> => (readSync(descriptor, row, 0, row.byteLength, offset + id * row.byteLength), row);

  // All rows lean one way, and quantised ones may be offset too. Only what sets a row apart says anything.
  const mean = new Float32Array(columns);
  for (let sample = 0; sample < SAMPLED_ROWS; sample++) {
    const values = read(Math.floor((sample * rows) / SAMPLED_ROWS));
    for (let at = 0; at < columns; at++) mean[at] += values[at] / SAMPLED_ROWS;
  }
  return (id) => {
    const [values, centred] = [read(id), new Float32Array(columns)];
    for (let at = 0; at < columns; at++) centred[at] = values[at] - mean[at];
    return unitMean([centred]);
  };
}

function locate(directory: string): { file: string; offset: number; rows: number; columns: number; type: number } {
  const bytes = readFileSync(join(directory, GRAPH_FILE));
  const { graph } = modelMessage().decode(bytes) as unknown as { graph: { constants: Tensor[] } };
  const [table] = graph.constants.filter(({ dims }) => dims.length === 2).sort((one, other) => other.dims[0] - one.dims[0]);
  const { location, offset = "0" } = Object.fromEntries(table.external.map(({ key, value }) => [key, value]));
  if (!location && table.raw.length === 0) throw new Error("its word table is not stored as plain bytes");
  const place = location
    ? { file: join(directory, basename(location)), offset: Number(offset) }
    : { file: join(directory, GRAPH_FILE), offset: table.raw.byteOffset - bytes.byteOffset };
  return { ...place, rows: Number(table.dims[0]), columns: Number(table.dims[1]), type: table.type };
}
