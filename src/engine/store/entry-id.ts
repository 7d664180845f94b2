import { randomUUID } from "node:crypto";
import { contentHash, ID_ALPHABET, shortHash } from "../../platform/hashes";
import { slugOf } from "../../platform/strings";

const TEXT_PART = 4;
const ID_LENGTH = 10;
const CHECK_AT = 8;
const ID = new RegExp(`^[${ID_ALPHABET}]{${ID_LENGTH}}$`);

/** An editor that trims or rewraps lines changes no checksum, and so no id. */
export function checksumOf(text: string): string {
  return contentHash(text.normalize("NFC").replace(/\s+/g, " ").trim());
}

/** The first characters come from the text alone, so that a moved entry can be found again. */
export function entryId(textHash: string, path: string, repeat: number): string {
  return shortHash(textHash, TEXT_PART) + shortHash(`${textHash} ${repeat} ${path}`, ID_LENGTH - TEXT_PART);
}

export function textPartOf(id: string): string {
  return id.slice(0, TEXT_PART);
}

/** For the front matter of a note that we write. It outlives edits and renames. */
export function newLastingId(seed: string = randomUUID()): string {
  return withCheck(shortHash(seed, CHECK_AT));
}

/** The last characters check the first, so that another tool's `id` is not taken for ours. */
export function isLastingId(text: string): boolean {
  return isEntryId(text) && text === withCheck(text.slice(0, CHECK_AT));
}

function withCheck(start: string): string {
  return start + shortHash(start, ID_LENGTH - CHECK_AT);
}

export function isEntryId(text: string): boolean {
  return ID.test(text);
}

/** This much of an id is enough to name its entry. */
export const SHORT_ID = 6;

/** An id as a person may have pasted it. */
export function givenId(text: string): string {
  return text.trim().toLowerCase();
}

/** The one of these ids that is given, whole or by its start. A start that fits two names neither. */
export function idAmong(text: string, ids: Iterable<string>): string | undefined {
  const given = givenId(text);
  const fitting = given.length < SHORT_ID ? [] : [...new Set([...ids].filter((id) => id.startsWith(given)))];
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** Whether it has the form of an id or of an id's start, misspelt or not. */
export function mayBeId(text: string): boolean {
  return text.length >= SHORT_ID && text.length <= ID_LENGTH && /^[\da-z]+$/i.test(text);
}

/** A note that we write is named by its first words, and ends in the start of its id. */
export function noteFileName(words: string, id: string): string {
  return (slugOf(words) || "note") + noteEnding(id);
}

export function noteEnding(id: string): string {
  return `-${id.slice(0, SHORT_ID)}.md`;
}
