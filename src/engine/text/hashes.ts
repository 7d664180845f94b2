import { hash } from "node:crypto";

/** Without i, l, o and u, so that an id can be read aloud. */
const ID_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

export function contentHash(content: string | Uint8Array): string {
  return hash("sha256", content, "hex").slice(0, 16);
}

/** 52 bits of a hash, to be kept in a numeric column. */
export function numericHash(text: string): number {
  return parseInt(contentHash(text).slice(0, 13), 16);
}

export function shortHash(text: string, length: number): string {
  return Array.from(hash("sha256", text, "buffer").subarray(0, length), (byte) => ID_ALPHABET[byte % ID_ALPHABET.length]).join("");
}
