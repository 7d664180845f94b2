import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { splitLines } from "../../platform/decode-text";
import { withLock } from "../../platform/lock";
import { writeWhole } from "../../platform/whole-file";
import { readFrontMatter } from "../store/front-matter";
import { withoutField } from "../text/fields";

type Change = (lines: string[]) => string[] | undefined;

/**
 * Changes some lines, each given with its own line break, and keeps every other byte.
 * Says false when `change` gives nothing, or the file would not survive being rewritten.
 */
export function editLines(file: string, change: Change): Promise<boolean> {
  // Otherwise one process's pin could undo another's forgetting.
  return withLock(join(dirname(file), "edit.lock"), () => rewrite(file, change));
}

function rewrite(file: string, change: Change): boolean {
  const bytes = readFileSync(file);
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8";
  if (encoding === "utf8" && !isUtf8(bytes)) return false;
  const [, mark, text] = /^(\ufeff?)([^]*)/.exec(bytes.toString(encoding)) as string[];
  const changed = change(text.split(/(?<=\n|\r(?!\n))/))?.join("");
  if (changed !== undefined && changed !== text) writeWhole(file, Buffer.from(mark + changed, encoding));
  return changed !== undefined;
}

/** Sets one top-level key of the front matter to a one-line YAML value, or removes it. */
export function setField(file: string, key: string, value: string | undefined): Promise<boolean> {
  return editLines(file, (lines) => {
    const { open, close } = readFrontMatter(splitLines(lines.join("")));
    if (close < 0 || lines[open].startsWith("+++")) return undefined;
    const others = withoutField(lines.slice(open + 1, close), key);
    const field = value === undefined ? [] : [`${key}: ${value}${/[\r\n]+$/.exec(lines[open])?.[0]}`];
    // Git cannot merge lines that two branches add in one place, so each decision has a place of its own.
    const at = { pinned: 0, retracted: others.findIndex((line) => /^id\s*:/i.test(line)) + 1 }[key] ?? others.length;
    return [...lines.slice(0, open + 1), ...others.toSpliced(at, 0, ...field), ...lines.slice(close)];
  });
}
