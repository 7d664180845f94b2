/** Just enough of WebAssembly's binary format to write functions by the names of its instructions. */
export type Code = number | Code[];

/** Its locals are numbered after its parameters. */
export interface Routine {
  parameters: number[];
  locals: number[];
  result?: number;
  body: Code;
}

export type Instance<Name extends string> = Record<Name, (...args: number[]) => number> & { memory: Memory };

interface Memory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

// Node's typings leave it out.
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object; Instance: new (module: object) => { exports: unknown } };

export const PAGE_BYTES = 65_536;
export const [I32, F32, F64, V128] = [0x7f, 0x7d, 0x7c, 0x7b];

const END = 0x0b;
const NO_RESULT = 0x40;
const simd = (opcode: number): Code => [0xfd, unsigned(opcode)];
/** With no promise of alignment. */
const at = (offset: number): Code => [0, unsigned(offset)];

export const local = {
  get: (index: number): Code => [0x20, index],
  set: (index: number): Code => [0x21, index],
  tee: (index: number): Code => [0x22, index],
};
export const control = {
  if: (...body: Code[]): Code => [0x04, NO_RESULT, body, END],
  /** Runs again while the body leaves a value other than 0. */
  doWhile: (...body: Code[]): Code => [0x03, NO_RESULT, body, 0x0d, 0, END],
};
export const i32 = {
  /** From 0 to 63. */
  const: (value: number): Code => [0x41, value],
  load: (offset: number): Code => [0x28, at(offset)],
  loadSignedByte: (offset: number): Code => [0x2c, at(offset)],
  lessThan: 0x49,
  add: 0x6a,
  sub: 0x6b,
  and: 0x71,
  shiftLeft: 0x74,
  shiftRight: 0x76,
};
export const f32 = {
  load: (offset: number): Code => [0x2a, at(offset)],
  store: (offset: number): Code => [0x38, at(offset)],
  mul: 0x94,
  max: 0x97,
  fromI32: 0xb2,
};
export const f64 = {
  add: 0xa0,
  mul: 0xa2,
  fromI32: 0xb7,
  fromF32: 0xbb,
};
export const v128 = {
  load: (offset: number): Code => [simd(0x00), at(offset)],
  /** Widens eight signed bytes to 16 bits each. */
  load8x8: (offset: number): Code => [simd(0x01), at(offset)],
};
export const i32x4 = {
  lane: (lane: number): Code => [simd(0x1b), lane],
  add: simd(0xae),
  /** Multiplies eight pairs of 16 bits, and adds neighbouring products. */
  dot: simd(0xba),
};

/** The functions share an empty memory of their own. */
export function instantiate<Name extends string>(routines: Record<Name, Routine>): Instance<Name> {
  const list = (...items: Code[]): Code => [unsigned(items.length), items];
  const sized = (...code: Code[]): Code => list(...flatten(code));
  const [FUNCTION_TYPE, FUNCTION, MEMORY] = [0x60, 0, 2];
  const all = Object.values<Routine>(routines);
  const exported = Object.keys(routines).map((name, index): Code => [sized(...Buffer.from(name)), FUNCTION, index]);
  const sections = {
    types: [1, sized(list(...all.map(({ parameters, result }) => [FUNCTION_TYPE, list(...parameters), result ? list(result) : list()])))],
    functions: [3, sized(list(...all.keys()))],
    memories: [5, sized(list([0, 0]))],
    exports: [7, sized(list(...exported, [sized(...Buffer.from("memory")), MEMORY, 0]))],
    code: [10, sized(list(...all.map(({ locals, body }) => sized(list(...locals.map((type) => [1, type])), body, END))))],
  };
  const bytes = Uint8Array.from(flatten([...Buffer.from("\0asm\x01\0\0\0"), Object.values(sections)]));
  return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports as Instance<Name>;
}

function flatten(code: Code[]): number[] {
  return (code as unknown[]).flat(Infinity) as number[];
}

/** LEB128. */
function unsigned(value: number): Code {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}
