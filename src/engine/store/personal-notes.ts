import { mkdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import type { MarkedEntry } from "../../api/entry";
import { decodeText, splitLines } from "../../platform/decode-text";
import { listFolder } from "../../platform/list-folder";
import { outsideCode } from "../../platform/markdown";
import { OWNER_FOLDER } from "../../platform/owner-only";
import { compareText } from "../../platform/strings";
import { personalDir } from "../../platform/user-paths";
import { writeWhole } from "../../platform/whole-file";
import type { Redactor } from "../redaction/redactor";
import { findFences, firstField, isSet, plainFields, tagsOf, type Fields } from "../text/fields";
import { findPlainDate } from "../text/numeric-dates";
import { checksumOf, isEntryId, newLastingId } from "./entry-id";
import { dateOfNote } from "./note-dates";

/** One file of the person's own folder. These are read afresh each time, so that no workspace holds a copy. */
export interface PersonalNote {
  name: string;
  fields: Fields;
  /** As written. Only `entry` is masked. */
  body: string;
  entry: MarkedEntry;
  isForgotten: boolean;
}

export const PERSONAL_NOTE_BYTES = 16 * 1024;
/** With room for its front matter. */
export const PERSONAL_FILE_BYTES = 2 * PERSONAL_NOTE_BYTES;

export function isPersonalName(name: string): boolean {
  return /^[^./\\:\0][^/\\:\0]*\.md$/i.test(name);
}

/** Newest first. `onUnread` hears of each file that is passed over. */
export function readPersonalNotes(redact: Redactor, onUnread?: (file: string, error: unknown) => void): PersonalNote[] {
  const notes = listFolder(personalDir()).flatMap(({ name }) => {
    if (!isPersonalName(name)) return [];
    const file = join(personalDir(), name);
    try {
      const stats = statSync(file);
      if (!stats.isFile()) return [];
      if (stats.size > PERSONAL_FILE_BYTES) throw new Error("it is too long for a personal note");
      return parsePersonalNote(name, decodeText(readFileSync(file)), stats.mtime, redact);
    } catch (error) {
      onUnread?.(file, error);
      return [];
    }
  });
  return notes
    .filter(({ body }) => body !== "")
    .sort((one, other) => compareText(other.entry.timestamp, one.entry.timestamp) || compareText(one.name, other.name));
}

/** Those that may be given unasked. */
export function standingPersonalNotes(redact: Redactor): PersonalNote[] {
  return readPersonalNotes(redact).filter(({ entry, isForgotten }) => !isForgotten && !entry.unconfirmed);
}

/** The one that says the same, by the checksum that `twinsOf` goes by for a project's notes. */
export function twinAmong(personal: PersonalNote[], body: string): PersonalNote | undefined {
  const checksum = checksumOf(body);
  return personal.find((note) => checksumOf(note.body) === checksum);
}

/** The one that is a copy of a project's entry with these bare words. It is said in that entry's place, whatever called the entry up. */
export function copyAmong(personal: PersonalNote[], words: string): PersonalNote | undefined {
  return personal.find(({ entry }) => `\n\n${entry.text}\n\n`.includes(`\n\n${words}\n\n`));
}

/** Hooks read these, so unlike `parseNote` it loads no library for Markdown, YAML or dates. A personal note is one entry. */
export function parsePersonalNote(name: string, content: string, modified: Date, redact: Redactor): PersonalNote {
  const lines = splitLines(content);
  const { close, block } = findFences(lines);
  const first = lines.findIndex((line, at) => at > close && line.trim() !== "");
  const body = first < 0 ? "" : lines.slice(first).join("\n").trimEnd();
  const fields = plainFields(block);
  const [text, id] = [redact(body, { keepContacts: true }), firstField(fields, "id") ?? ""];
  const created = dateOfNote(name, fields, lines.slice(close + 1), { find: findPlainDate });
  const entry: MarkedEntry = {
    id: isEntryId(id) ? id : newLastingId(name),
    path: join(personalDir(), name).replaceAll(sep, "/"),
    startLine: first + 1,
    endLine: first + body.split("\n").length,
    title: "",
    text,
    layer: "note",
    sourceType: "long_term",
    timestamp: (created ?? modified).toISOString(),
    tags: tagsOf(fields, outsideCode(text)).map((tag) => redact(tag)),
    links: [],
    hash: checksumOf(text),
    position: 0,
    personal: true,
    ...(!created && { undated: true }),
    ...(isSet(fields, "unconfirmed") && { unconfirmed: true }),
  };
  return { name, fields, body, entry, isForgotten: isSet(fields, "retracted") };
}

export function createPersonalNote(name: string, content: string | Buffer): void {
  mkdirSync(personalDir(), OWNER_FOLDER);
  writeWhole(join(personalDir(), name), content);
}
