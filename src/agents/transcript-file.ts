import { open } from "node:fs/promises";
import { pipeline } from "node:stream";
import { constants, createGunzip } from "node:zlib";
import { formatBytes, LIMITS } from "../api/limits";
import { decodeStream } from "../platform/decode-text";
import { MemoryError } from "../platform/errors";
import { textLines } from "../platform/text-lines";

const GZIP = Buffer.from([0x1f, 0x8b]);
export const LARGEST_CHAT = 128 * 1024 * 1024;

/** A file that is read as a stream, whether or not it is compressed. */
export class TranscriptFile {
  bytesRead = 0;

  constructor(
    readonly path: string,
    private readonly signal?: AbortSignal,
  ) {}

  async *text(): AsyncGenerator<string> {
    const handle = await open(this.path);
    try {
      const { buffer } = await handle.read(Buffer.alloc(GZIP.length), { position: 0 });
      const bytes = handle.createReadStream({ start: 0 });
      // A file that was cut off gives what it has. The pipeline hands any other error to the reader.
      const plain = buffer.equals(GZIP) ? pipeline(bytes, createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }), () => {}) : bytes;
      for await (const chunk of decodeStream(plain)) {
        this.signal?.throwIfAborted();
        this.bytesRead = bytes.bytesRead;
        yield chunk;
      }
    } finally {
      await handle.close();
    }
  }

  /** Lines that are not blank. An overlong one comes as nothing. */
  async *lines(longest: number = LIMITS.eventBytes): AsyncGenerator<string | undefined> {
    for await (const lines of textLines(this.text(), longest)) for (const { text } of lines) yield text;
  }

  /** For a file that cannot be read line by line. */
  async whole(most = LARGEST_CHAT): Promise<string> {
    let text = "";
    for await (const chunk of this.text())
      if ((text += chunk).length > most) throw new MemoryError("limit", `it is over the limit of ${formatBytes(most)}`);
    return text;
  }

  async start(): Promise<string> {
    for await (const chunk of this.text()) return /\S.*/.exec(chunk)?.[0].trimEnd() ?? "";
    return "";
  }
}
