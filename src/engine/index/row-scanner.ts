import { control, f32, F32, i32, I32, i32x4, instantiate, local, PAGE_BYTES, v128, V128, type Code } from "./wasm";

// A row: checksum of the rest (4 bytes), scale (4), key (8), one signed byte a dimension, then two finer bits a dimension.
export const [SCALE_AT, KEY_AT, VALUES_AT] = [4, 8, 16];
/** A score of 0 means "has no vector", so opposite vectors stop just above it. */
export const LEAST_COSINE = 1e-6;

const LANES = 8;
const ROWS_A_CALL = 2048;
const QUERY_AT = ROWS_A_CALL * 4;

/** A memory for rows, and their products with a query by SIMD. It holds a list of rows to score, then the query, then the rows. */
export class RowScanner {
  /** No longer valid after `reserve`. */
  bytes: Buffer = Buffer.alloc(0);
  readonly firstRow: number;
  private readonly kernel: ReturnType<typeof instantiate>;

  constructor(private readonly dimensions: number) {
    const steps = Math.ceil(dimensions / LANES);
    this.firstRow = QUERY_AT + steps * LANES * 2;
    this.kernel = kernelOf(steps);
    this.reserve(this.firstRow);
  }

  /** Growing copies nothing. */
  reserve(end: number): void {
    const { memory } = this.kernel;
    // The last step may read past a row, and multiplies that by the query's padding of 0.
    const lacking = end + LANES - this.bytes.length;
    if (lacking <= 0) return;
    memory.grow(Math.ceil(Math.max(lacking, this.bytes.length / 8) / PAGE_BYTES));
    this.bytes = Buffer.from(memory.buffer);
  }

  /** Puts each row's cosine in the place of its offset. An offset of 0 gives 0. */
  score(query: Float32Array, offsets: Uint32Array): Float32Array {
    const { buffer } = this.bytes;
    // As fine as 16 bits allow, while the sum is sure to fit in 32.
    const limit = Math.min(2 ** 15 - 1, Math.floor(2 ** 31 / 128 / this.dimensions));
    const step = largestMagnitude(query) / limit;
    const whole = new Int16Array(buffer, QUERY_AT, this.dimensions);
    for (let at = 0; at < whole.length; at++) whole[at] = Math.round(query[at] / step);
    const list = new Uint32Array(buffer, 0, ROWS_A_CALL);
    for (let done = 0; done < offsets.length; done += ROWS_A_CALL) {
      const part = offsets.subarray(done, done + ROWS_A_CALL);
      list.set(part);
      this.kernel.run(part.byteLength, step, LEAST_COSINE);
      part.set(list.subarray(0, part.length));
    }
    return new Float32Array(offsets.buffer, offsets.byteOffset, offsets.length);
  }
}

export function largestMagnitude(vector: Float32Array): number {
  let largest = Number.EPSILON;
  for (let at = 0; at < vector.length; at++) largest = Math.max(largest, Math.abs(vector[at]));
  return largest;
}

function kernelOf(steps: number): ReturnType<typeof instantiate> {
  const [listEnd, queryStep, least, place, row, sums] = [0, 1, 2, 3, 4, 5];
  const products = Array.from({ length: steps }, (_, step): Code => [
    [local.get(row), v128.load8x8(VALUES_AT + step * LANES)],
    [i32.const(0), v128.load(QUERY_AT + step * LANES * 2)],
    i32x4.dot,
    step > 0 ? i32x4.add : [],
  ]);
  const total = [0, 1, 2, 3].map((lane): Code => [local.get(sums), i32x4.lane(lane), lane > 0 ? i32.add : []]);
  const cosine = [total, f32.fromI32, local.get(row), f32.load(SCALE_AT), f32.mul, local.get(queryStep), f32.mul];
  return instantiate(
    [I32, F32, F32],
    [I32, I32, V128],
    control.doWhile(
      [local.get(place), i32.load(0), local.tee(row)],
      control.if([products, local.set(sums)], [local.get(place), cosine, local.get(least), f32.max, f32.store(0)]),
      [local.get(place), i32.const(4), i32.add, local.tee(place), local.get(listEnd), i32.lessThan],
    ),
  );
}
