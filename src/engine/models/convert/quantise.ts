import type { FloatTensor } from "./safetensors";

export interface Quantised {
  values: Int8Array;
  /** One for each row of the original matrix. */
  scales: Float32Array;
}

/** Symmetric int8, each row's largest magnitude becoming `limit`. */
export function quantiseRows({ shape: [rows, columns], data }: FloatTensor, limit: number): Quantised {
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

export function transpose(values: Int8Array, [rows, columns]: number[]): Int8Array {
  const turned = new Int8Array(values.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) turned[column * rows + row] = values[row * columns + column];
  }
  return turned;
}
