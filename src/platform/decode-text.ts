import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** UTF-8, or whatever a byte-order mark says. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}

export function splitLines(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

/** Each with its own line break, so that they join to the same text. */
export function splitAfterLineBreaks(text: string): string[] {
  return text.split(/(?<=\n|\r(?!\n))/);
}

/** As `decodeText`, but a byte that is not UTF-8 becomes a lone surrogate, as in Python, and `encodeLike` gives that byte back. */
export function decodeToEdit(bytes: Buffer): string {
  const marked = getBOMEncoding(bytes);
  if (marked?.startsWith("utf-16") || isUtf8(bytes)) return decodeText(bytes);
  return bytes.toString("latin1", marked ? 3 : 0).replace(/[\x80-\xff]+/g, (run) => {
    const part = Buffer.from(run, "latin1");
    return isUtf8(part) ? part.toString() : Array.from(part, (byte) => String.fromCharCode(0xdc00 + byte)).join("");
  });
}

/** With the byte-order mark of the `original`, and in the encoding that it names. */
export function encodeLike(original: Uint8Array, text: string): Buffer {
  const marked = getBOMEncoding(original);
  const whole = marked ? `\ufeff${text}` : text;
  if (marked === "utf-16le") return Buffer.from(whole, "utf16le");
  if (marked === "utf-16be") return Buffer.from(whole, "utf16le").swap16();
  return Buffer.concat(whole.split(/([\udc80-\udcff]+)/u).map((part, at) => Buffer.from(part, at % 2 ? "latin1" : "utf8")));
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** As git tells them apart. */
export function isBinary(text: string | undefined): boolean {
  return text?.includes("\0") ?? false;
}

/** As `decodeText`, for bytes that arrive over time. */
export async function* decodeStream(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of chunks) yield (decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? "utf-8")).decode(chunk, { stream: true });
  yield decoder?.decode() ?? "";
}
