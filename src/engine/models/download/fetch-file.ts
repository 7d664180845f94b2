import { createHash, type Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { appendFile, mkdir, open, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { MemoryError } from "../../../platform/errors";
import { blobHash } from "../../../platform/hashes";
import type { HubClient, RemoteFile } from "./hub-client";

export interface FileRequest {
  hub: HubClient;
  commit: string;
  file: RemoteFile;
  destination: string;
  signal: AbortSignal;
  /** How many of the file's bytes are on disk. */
  onBytes: (bytes: number) => void;
}

/** Leaves a verified file at `destination`, continuing from whatever an earlier attempt left there. */
export async function fetchFile(request: FileRequest): Promise<void> {
  const { hub, file, destination, signal } = request;
  await mkdir(dirname(destination), { recursive: true });
  const resumed = await complete(request);
  const [hash, expected] = file.lfs ? [createHash("sha256"), file.lfs.oid] : [blobHash(file.size, file.oid), file.oid];
  if ((await hashFile(destination, hash, signal)) === expected) return;
  await rm(destination);
  if (resumed) return fetchFile(request);
  throw hub.failure(`${file.path} does not match its checksum`, "try again, or set HF_ENDPOINT to another mirror");
}

/** Returns whether it built on bytes that were already there, which may be the ones at fault. */
async function complete({ hub, commit, file, destination, onBytes }: FileRequest): Promise<boolean> {
  await appendFile(destination, "");
  let { size } = await stat(destination);
  const resumed = size > 0;
  onBytes(Math.min(size, file.size));
  while (size < file.size) {
    const before = size;
    const response = await hub.open(commit, file.path, size);
    if (response.status !== 206) size = 0;
    const output = await open(destination, size === 0 ? "w" : "a");
    try {
      for await (const chunk of chunksOf(response, hub)) {
        await output.appendFile(chunk);
        size += chunk.length;
        if (size > file.size) break;
        onBytes(size);
      }
    } catch (error) {
      // A dropped connection is picked up again for as long as each attempt gets further.
      if (!(error instanceof MemoryError) || size <= before) throw error;
    } finally {
      await output.close();
    }
    if (size <= before) break;
  }
  return resumed;
}

/** Tells the network's faults from the disk's. */
async function* chunksOf({ body }: Response, hub: HubClient): AsyncIterable<Uint8Array> {
  try {
    yield* (body ?? []) as AsyncIterable<Uint8Array>;
  } catch (error) {
    throw hub.unreachable(error);
  }
}

export async function hashFile(path: string, hash: Hash, signal: AbortSignal): Promise<string> {
  for await (const chunk of createReadStream(path, { signal, highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  return hash.digest("hex");
}
