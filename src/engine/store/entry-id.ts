import { randomUUID } from "node:crypto";
import { shortHash } from "../text/hashes";

const TEXT_PART = 4;
const ID_LENGTH = 10;

/** The first characters come from the text alone, so that a moved entry can be found again. */
export function entryId(textHash: string, path: string, repeat: number): string {
  return shortHash(textHash, TEXT_PART) + shortHash(`${textHash} ${repeat} ${path}`, ID_LENGTH - TEXT_PART);
}

export function textPartOf(id: string): string {
  return id.slice(0, TEXT_PART);
}

/** For the front matter of a note that we write. It outlives edits and renames. */
export function newLastingId(): string {
  return shortHash(randomUUID(), ID_LENGTH);
}

export function isEntryId(text: string): boolean {
  return /^[0-9a-hjkmnp-tv-z]{10}$/.test(text);
}
