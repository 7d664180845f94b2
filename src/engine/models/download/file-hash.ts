import type { Hash } from "node:crypto";
import { createReadStream } from "node:fs";

export async function hashFile(path: string, hash: Hash, signal: AbortSignal): Promise<string> {
  for await (const chunk of createReadStream(path, { signal, highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  return hash.digest("hex");
}
