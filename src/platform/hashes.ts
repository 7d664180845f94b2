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
  const bytes = hash("sha256", text, "binary");
  let id = "";
  for (let at = 0; at < length; at++) id += ID_ALPHABET[bytes.charCodeAt(at) % ID_ALPHABET.length];
  return id;
}
