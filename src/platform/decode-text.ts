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

/** With the byte-order mark of the `original`, and in UTF-16 where that is the usual kind of it. */
export function encodeLike(original: Uint8Array, text: string): Buffer {
  const marked = getBOMEncoding(original);
  return Buffer.from(marked ? `\ufeff${text}` : text, marked === "utf-16le" ? "utf16le" : "utf8");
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
