import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { textLineOf, type Entry } from "../../api/entry";
import { decodeText, encodeLike, splitAfterLineBreaks, splitLines } from "../../platform/decode-text";
import { MemoryError } from "../../platform/errors";
import { withLock } from "../../platform/lock";
import { writeWhole } from "../../platform/whole-file";
import { readFrontMatter } from "../store/front-matter";
import type { Layout } from "../store/layout";
import { withField, type FieldValue } from "../text/fields";

/** Sets one top-level key of the front matter, or removes it. Says false when the file cannot be changed safely. */
export function setField(file: string, key: string, value: FieldValue): Promise<boolean> {
  return changeField(file, key, () => value);
}

/** The same, for a value that is made from the items there now. They are read under the lock, so no other edit is lost. */
export function changeField(file: string, key: string, change: (items: string[]) => FieldValue): Promise<boolean> {
  return editLines(file, (lines) => {
    const { fields, open, close } = readFrontMatter(splitLines(lines.join("")));
    if (close < 0 || lines[open].startsWith("+++")) return undefined;
    const block = withField(lines.slice(open + 1, close), key, change(fields.get(key) ?? []), /[\r\n]+$/.exec(lines[open])?.[0]);
    return [...lines.slice(0, open + 1), ...block, ...lines.slice(close)];
  });
}

/** Changes the first line of an entry's text. */
export async function editLine(layout: Layout, entry: Entry, change: (line: string) => string): Promise<void> {
  const [file, at] = [layout.fileOf(entry.path), textLineOf(entry) - 1];
  layout.assertContains(file);
  const edited = await editLines(file, (lines) => lines.with(at, (lines[at] ?? "").replace(/^[^\r\n]*/, change)));
  if (!edited) throw notEditable(entry.path);
}

export function notEditable(path: string): MemoryError {
  return new MemoryError("storage", `${path} is not UTF-8. Save it as UTF-8, and try again.`);
}

/**
 * Changes some lines, each given with its own line break, and keeps every other byte.
 * Says false when `change` gives nothing, or the file would not survive being rewritten.
 */
function editLines(file: string, change: (lines: string[]) => string[] | undefined): Promise<boolean> {
  // Otherwise one process's pin could undo another's forgetting.
  return withLock(join(dirname(file), "edit.lock"), () => {
    const bytes = readFileSync(file);
    const text = decodeText(bytes);
    const changed = encodeLike(bytes, text).equals(bytes) ? change(splitAfterLineBreaks(text))?.join("") : undefined;
    if (changed !== undefined && changed !== text) writeWhole(file, encodeLike(bytes, changed));
    return changed !== undefined;
  });
}
