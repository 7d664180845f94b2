import {
  control,
  f32,
  F32,
  f64,
  F64,
  i32,
  I32,
  i32x4,
  instantiate,
  local,
  PAGE_BYTES,
  v128,
  V128,
  type Code,
  type Instance,
  type Routine,
} from "./wasm";

// A row: checksum of the rest (4 bytes), scale (4), key (8), one signed byte a dimension, then two finer bits a dimension.
export const [SCALE_AT, KEY_AT, VALUES_AT] = [4, 8, 16];
/** A score of 0 means "has no vector", so opposite vectors stop just above it. */
const LEAST_COSINE = 1e-6;

const LANES = 8;
const ROWS_A_CALL = 2048;
const QUERY_AT = ROWS_A_CALL * 4;

/** A memory for rows, and their products with a query by SIMD. It holds a list of rows to score, then the query, then the rows. */
export class RowScanner {
  /** No longer valid after `reserve`. */
  bytes: Buffer = Buffer.alloc(0);
  readonly firstRow: number;
  private readonly kernel: Instance<"scan" | "fineProduct">;

  constructor(private readonly dimensions: number) {
    const steps = Math.ceil(dimensions / LANES);
    this.firstRow = QUERY_AT + steps * LANES * Float32Array.BYTES_PER_ELEMENT;
    this.kernel = instantiate({ scan: scanOf(steps), fineProduct: fineProduct() });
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
      this.kernel.scan(part.byteLength, step, LEAST_COSINE);
      part.set(list.subarray(0, part.length));
    }
    return new Float32Array(offsets.buffer, offsets.byteOffset, offsets.length);
  }

  /** One row's cosine, with the two bits that `score` leaves out. */
  scoreFinely(query: Float32Array, offset: number): number {
    new Float32Array(this.bytes.buffer, QUERY_AT, this.dimensions).set(query);
    const product = this.kernel.fineProduct(offset, offset + this.dimensions, this.dimensions) / 8;
    return Math.max(LEAST_COSINE, product * this.bytes.readFloatLE(offset + SCALE_AT));
  }
}

export function largestMagnitude(vector: Float32Array): number {
  let largest = Number.EPSILON;
  for (let at = 0; at < vector.length; at++) largest = Math.max(largest, Math.abs(vector[at]));
  return largest;
}

function scanOf(steps: number): Routine {
  const [listEnd, queryStep, least, place, row, sums] = [0, 1, 2, 3, 4, 5];
  const products = Array.from({ length: steps }, (_, step): Code => [
    [local.get(row), v128.load8x8(VALUES_AT + step * LANES)],
    [i32.const(0), v128.load(QUERY_AT + step * LANES * 2)],
    i32x4.dot,
    step > 0 ? i32x4.add : [],
  ]);
  const total = [0, 1, 2, 3].map((lane): Code => [local.get(sums), i32x4.lane(lane), lane > 0 ? i32.add : []]);
  const cosine = [total, f32.fromI32, local.get(row), f32.load(SCALE_AT), f32.mul, local.get(queryStep), f32.mul];
  return {
    parameters: [I32, F32, F32],
    locals: [I32, I32, V128],
    body: control.doWhile(
      [local.get(place), i32.load(0), local.tee(row)],
      control.if([products, local.set(sums)], [local.get(place), cosine, local.get(least), f32.max, f32.store(0)]),
      [local.get(place), i32.const(4), i32.add, local.tee(place), local.get(listEnd), i32.lessThan],
    ),
  };
}

/** In eighths of a step. In JavaScript, a process's first search would spend longer here than on the whole scan. */
function fineProduct(): Routine {
  const [row, quarters, dimensions, at, sum] = [0, 1, 2, 3, 4];
  const value = [local.get(row), local.get(at), i32.add, i32.loadSignedByte(VALUES_AT)];
  const fourQuarters = [local.get(quarters), local.get(at), i32.const(2), i32.shiftRight, i32.add, i32.loadSignedByte(VALUES_AT)];
  const quarter = [fourQuarters, local.get(at), i32.const(3), i32.and, i32.const(1), i32.shiftLeft, i32.shiftRight, i32.const(3), i32.and];
  const eighths = [value, i32.const(3), i32.shiftLeft, quarter, i32.const(1), i32.shiftLeft, i32.add, i32.const(3), i32.sub, f64.fromI32];
  const asked = [local.get(at), i32.const(2), i32.shiftLeft, f32.load(QUERY_AT), f64.fromF32];
  const addUp = control.doWhile(
    [local.get(sum), eighths, asked, f64.mul, f64.add, local.set(sum)],
    [local.get(at), i32.const(1), i32.add, local.tee(at), local.get(dimensions), i32.lessThan],
  );
  return { parameters: [I32, I32, I32], locals: [I32, F64], result: F64, body: [addUp, local.get(sum)] };
}
