import { createHash, hash, type Hash } from "node:crypto";

/** Without i, l, o and u, so that an id can be read aloud. */
export const ID_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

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

/** Git's name for a file of this size, once its bytes are added. `like` is another hash of the same repository. */
export function blobHash(size: number, like: string): Hash {
  return createHash(like.length === 40 ? "sha1" : "sha256").update(`blob ${size}\0`);
}
