import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { textLineOf, type Entry } from "../../api/entry";
import { decodeText, decodeToEdit, encodeLike, splitAfterLineBreaks, splitLines } from "../../platform/decode-text";
import { MemoryError } from "../../platform/errors";
import { withLock } from "../../platform/lock";
import { writeWhole } from "../../platform/whole-file";
import { readFrontMatter } from "../store/front-matter";
import type { Layout } from "../store/layout";
import { withFields, type FieldValue } from "../text/fields";

/** Sets one top-level key of the front matter, or removes it. Says false when the file cannot be changed safely. */
export function setField(file: string, key: string, value: FieldValue): Promise<boolean> {
  return changeField(file, key, () => value);
}

/** The same, for a value that is made from the items there now. They are read under the lock, so no other edit is lost. */
export function changeField(file: string, key: string, change: (items: string[]) => FieldValue): Promise<boolean> {
  return editText(file, (text) => {
    const lines = splitLines(text);
    const { fields, open, close } = readFrontMatter(lines);
    // We wrote no such note, so the ledger keeps what is decided about it. Only a personal note, which has no ledger, is changed all the same.
    if (close < 0 || lines[open].startsWith("+++")) return undefined;
    return withFields(text, { [key]: change(fields.get(key) ?? []) });
  });
}

/** With `change` from `withFields` or `withBody`. No ledger can stand in here, so a note in a legacy encoding is changed too. */
export async function editPersonalNote({ path }: Entry, change: (text: string) => string): Promise<void> {
  if (!(await editText(path, change, decodeToEdit))) throw notEditable(path);
}

/** Changes the first line of an entry's text. */
export async function editLine(layout: Layout, entry: Entry, change: (line: string) => string): Promise<void> {
  const [file, at] = [layout.fileOf(entry.path), textLineOf(entry) - 1];
  layout.assertContains(file);
  const edited = await editText(file, (text) => {
    const lines = splitAfterLineBreaks(text);
    return lines.with(at, (lines[at] ?? "").replace(/^[^\r\n]*/, change)).join("");
  });
  if (!edited) throw notEditable(entry.path);
}

/** For when `setField` or `changeField` says false. */
export function fieldNotEditable(path: string): MemoryError {
  return new MemoryError("storage", `${path} must be UTF-8 and begin with YAML front matter. Save it so, and try again.`);
}

function notEditable(path: string): MemoryError {
  return new MemoryError("storage", `${path} is not UTF-8. Save it as UTF-8, and try again.`);
}

/** Keeps the file's encoding. Says false when `change` gives nothing, or the file would not survive being rewritten. */
function editText(
  file: string,
  change: (text: string) => string | undefined,
  decode: (bytes: Buffer) => string = decodeText,
): Promise<boolean> {
  // Otherwise one process's pin could undo another's forgetting.
  return withLock(join(dirname(file), "edit.lock"), () => {
    const bytes = readFileSync(file);
    const text = decode(bytes);
    const changed = encodeLike(bytes, text).equals(bytes) ? change(text) : undefined;
    if (changed !== undefined && changed !== text) writeWhole(file, encodeLike(bytes, changed));
    return changed !== undefined;
  });
}
