const MOST_SAMPLES = 24;

/** The lowest hashes are a fair sample of the text, and too few and too short to give it back. */
export function sampleOf(hashes: number[]): number[] {
  return Array.from(Uint32Array.from(new Set(hashes)).sort().subarray(0, MOST_SAMPLES));
}

export function packHashes(hashes: number[]): string {
  const bytes = Buffer.alloc(hashes.length * 3);
  hashes.forEach((hash, at) => bytes.writeUIntBE(hash, at * 3, 3));
  return bytes.toString("base64url");
}

export function unpackHashes(text: string): number[] {
  const bytes = Buffer.from(text, "base64url");
  return Array.from({ length: Math.floor(bytes.length / 3) }, (_, at) => bytes.readUIntBE(at * 3, 3));
}
