import { readFileSync } from "node:fs";
import { formatBytes, LIMITS } from "../../api/limits";
import { decodeText, splitLines, withLineFeeds } from "../../platform/decode-text";
import { MemoryError } from "../../platform/errors";
import { FENCED_BLOCK, LIST_MARK } from "../../platform/markdown";
import { isYaml } from "../../workspace/memory-folder";
import type { Redactor } from "../redaction/redactor";
import type { Ledger } from "./ledger";
import { assertEntryCount, parseNote, type NoteText, type ParsedNote } from "./parse-note";
import { pathFactsOf } from "./path-facts";
import type { NoteFile } from "./scan";

/** Turns files into masked lines and entries. Nothing that it returns holds a secret. */
export class NoteReader {
  constructor(
    private readonly redact: Redactor,
    private readonly ledger: Ledger,
  ) {}

  bytes({ file, size }: Pick<NoteFile, "file" | "size">): Buffer {
    if (size > LIMITS.noteBytes) throw new MemoryError("limit", `it is over the limit of ${formatBytes(LIMITS.noteBytes)} for a note`);
    return readFileSync(file);
  }

  lines(bytes: Buffer): string[] {
    const decoded = decodeText(bytes);
    // A few zero bytes, as a crash leaves them, must not cost a whole note.
    const text = decoded.replaceAll("\0", "");
    if (text.length < decoded.length * 0.9)
      throw new MemoryError(
        "storage",
        "it is binary, or has UTF-16 with no byte-order mark, as Windows PowerShell's >> adds (save it as UTF-8)",
      );
    // Files that were joined keep their byte-order marks.
    return splitLines(this.redact(withLineFeeds(text).replaceAll("\n\ufeff", "\n"), { keepContacts: true }));
  }

  parse({ path, mtime, isDoc }: NoteFile, bytes: Buffer, isIdTaken?: NoteText["isIdTaken"]): ParsedNote {
    refuseTooManyEntries(path, bytes);
    const lines = this.lines(bytes);
    const unmasked = (): string[] => splitLines(decodeText(bytes));
    const note = parseNote({ path, lines, unmasked, mtime, isDoc, isIdTaken, keepApart: this.ledger.decidedIn(path) });
    const garbled = lines.findIndex((line) => line.includes("\ufffd"));
    if (garbled >= 0 && !isDoc)
      (note.facts.warnings ??= []).push(`Line ${garbled + 1} has characters that are not UTF-8. Save the file as UTF-8 to search them.`);
    return note;
  }
}

const HEADING = /^ {0,3}#{1,6}(?:[ \t]|$)|^(?<=[^\s=-]\r?\n)[=-]+$/;
const BULLET = String.raw`${LIST_MARK}(?:[ \t]|$)`;

/** Parsing millions of tiny bullets would take half a minute and a gigabyte, only to refuse them. An estimate by pattern takes a moment. */
function refuseTooManyEntries(path: string, bytes: Buffer): void {
  if (bytes.length <= LIMITS.entries * 2 || isYaml(path)) return;
  const text = decodeText(bytes).replace(FENCED_BLOCK, "");
  const starts = text.matchAll(new RegExp(pathFactsOf(path).byBullet ? `${HEADING.source}|${topBullet(text)}` : HEADING, "gm"));
  for (let count = 1; !starts.next().done; count++) assertEntryCount(count);
}

/** One that is two spaces further in than the first is nested. */
function topBullet(text: string): string {
  const indent = new RegExp(`^( {0,3})${BULLET}`, "m").exec(text)?.[1].length ?? 0;
  return `^ {0,${indent + 1}}${BULLET}`;
}
