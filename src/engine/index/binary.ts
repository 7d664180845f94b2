import { crc32 } from "node:zlib";

const ALIGNMENT = 8;

/** Joins sections so that each can be viewed in place as a typed array, with no parsing or copying. */
export function packSections(sections: ArrayBufferView[]): Buffer {
  const lengths = Float64Array.from([sections.length, ...sections.map(({ byteLength }) => byteLength)]);
  const padded = [lengths, ...sections].flatMap(({ buffer, byteOffset, byteLength }) => [
    new Uint8Array(buffer, byteOffset, byteLength),
    new Uint8Array(aligned(byteLength) - byteLength),
  ]);
  return Buffer.concat(padded);
}

/** Makes a view of saved bytes ready to use, where those are read from the disk only as they are needed. */
export type Fill = <View extends ArrayBufferView>(view: View) => View;

/** For bytes that are all in memory. */
export const alreadyFilled: Fill = (view) => view;

/** The sections themselves are left unfilled. */
export function unpackSections(bytes: Buffer, fill = alreadyFilled): Buffer[] {
  const count = fill(bytes.subarray(0, ALIGNMENT)).readDoubleLE(0);
  let offset = (count + 1) * ALIGNMENT;
  return Array.from(asFloats(fill(bytes.subarray(ALIGNMENT, offset))), (length) => {
    const section = bytes.subarray(offset, offset + length);
    offset += aligned(length);
    return section;
  });
}

/** The body stays aligned, so its sections can still be viewed in place. */
export function withChecksum(body: Buffer): Buffer {
  return packSections([Uint32Array.of(crc32(body)), body]);
}

/** Throws if it is damaged. */
export function checkedBody(bytes: Buffer): Buffer {
  const [checksum, body] = unpackSections(bytes);
  if (checksum.readUInt32LE() !== crc32(body)) throw new Error("The file is damaged.");
  return body;
}

interface ViewType<View> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): View;
  BYTES_PER_ELEMENT: number;
}

export function viewAs<View>(Type: ViewType<View>, bytes: Buffer): View {
  return new Type(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / Type.BYTES_PER_ELEMENT);
}

export function asFloats(bytes: Buffer): Float64Array {
  return viewAs(Float64Array, bytes);
}

export function asUints(bytes: Buffer): Uint32Array {
  return viewAs(Uint32Array, bytes);
}

function aligned(length: number): number {
  return Math.ceil(length / ALIGNMENT) * ALIGNMENT;
}
