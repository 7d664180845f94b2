import type { Fix } from "../../api/archive";
import { headOfError } from "../../api/fix-wording";
import { splitMove } from "../../platform/folder-moves";
import { contentHash } from "../../platform/hashes";
import { newLastingId } from "../store/entry-id";

// When two fixes count as one, from the strictest to the loosest.

/** The same cure of the same error. A list shows one for a bug that came back. */
export function bugKeyOf({ error, diffs, steps }: Fix): string {
  return contentHash(JSON.stringify([error, diffs, steps]));
}

/** The same cure. A look-up has matched the errors already. */
export function cureKeyOf({ diffs, steps }: Fix): string {
  return JSON.stringify([diffs, steps]);
}

/** The same error cured in the same file, or the same kind of command. One note is enough for those. */
export function noteKeyOf({ error, files, steps }: Fix): string {
  const words = splitMove(steps.at(-1) ?? "").command.split(" ");
  return JSON.stringify(files.length > 0 ? [headOfError(error), files[0]] : words.filter((word) => /^[\w:-]+$/.test(word)).slice(0, 3));
}

/** The same one command, whatever the error. A lesson says this fix if it has this id. */
export function remedyIdOf(fix: Fix): string | undefined {
  return isOneStep(fix) ? newLastingId(`remedy ${bareCommandOf(fix.steps[0])}`) : undefined;
}

/** Fixed, unlike `splitMove`: ids are made from what it leaves, so a change would bring forgotten remedies back. */
const CD_BEFORE = /^cd (?:\/d (?="?[a-z]:))?(["']?)[^"'&;|\n]{1,500}?\1 *&& */i;
const TAIL_AFTER = /(?: 2>&1)?(?: \| (?:tail|head)\b[^|&;]*)?$/;

/** The command as a remedy names it. */
export function bareCommandOf(line: string): string {
  return line.replace(CD_BEFORE, "").replace(TAIL_AFTER, "");
}

/** One command, with no edit, was the whole cure. */
export function isOneStep({ files, steps, leftOut }: Fix): boolean {
  return files.length === 0 && !leftOut && steps.length === 1;
}
