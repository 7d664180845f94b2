import type { FileHandle } from "node:fs/promises";

export interface FloatTensor {
  shape: number[];
  data: Float32Array;
}

export type ReadTensor = (name: string) => Promise<FloatTensor>;

type Header = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] } | undefined>;

const DECODERS: Record<string, ((bytes: ArrayBuffer) => Float32Array) | undefined> = {
  F32: (bytes) => new Float32Array(bytes),
  F16: (bytes) => new Float32Array(new Uint16Array(bytes)).map(halfToFloat),
  BF16: (bytes) => new Float32Array(new Uint32Array(new Uint16Array(bytes)).map((bits) => bits << 16).buffer),
};

/** Reads one tensor at a time, so that a large model is never in memory whole. A name is also tried under `prefix`. */
export async function readSafetensors(file: FileHandle, prefix: string): Promise<ReadTensor> {
  const { size } = await file.stat();
  async function read(start: number, end: number): Promise<ArrayBuffer> {
    if (!(start <= end && end <= size)) throw new Error("its safetensors file is cut short");
    const bytes = new Uint8Array(end - start);
    await file.read(bytes, 0, bytes.length, start);
    return bytes.buffer;
  }

  const dataStart = 8 + Number(new DataView(await read(0, 8)).getBigUint64(0, true));
  const header = JSON.parse(new TextDecoder().decode(await read(8, dataStart))) as Header;
  return async (name) => {
    const tensor = header[name] ?? header[prefix + name];
    if (!tensor) throw new Error(`it has no tensor ${name}`);
    const decode = DECODERS[tensor.dtype];
    if (!decode) throw new Error(`its weights are of type ${tensor.dtype}`);
    const [start, end] = tensor.data_offsets;
    return { shape: tensor.shape, data: decode(await read(dataStart + start, dataStart + end)) };
  };
}

function halfToFloat(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 1024;
  const magnitude = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return bits & 0x8000 ? -magnitude : magnitude;
}
