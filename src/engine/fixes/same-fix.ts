import type { Fix } from "../../api/archive";
import { headOfError } from "../../api/fix-wording";
import { splitMove } from "../../platform/folder-moves";
import { contentHash } from "../../platform/hashes";
import { codeSpansIn } from "../../platform/markdown";
import { commandKey } from "../shell/command-key";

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

/** Whether a lesson or a note names the whole cure, which it can only do for one that needed no edit. */
export function namesCure(text: string, { files, steps }: Fix): boolean {
  const keyOf = (command: string): string => commandKey(splitMove(command).command, ".");
  const named = new Set(codeSpansIn(text).map(keyOf));
  return files.length === 0 && steps.length > 0 && steps.every((step) => named.has(keyOf(step)));
}
