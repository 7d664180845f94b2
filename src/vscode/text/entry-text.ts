import { posix } from "node:path";
import { TITLE_SEPARATOR, type Entry } from "../../engine/core/entry";
import { clip, oneLine } from "./plain-text";

/** One line for a row of a list, without the marks that only make sense when rendered. */
export function flatten(markdown: string): string {
  return oneLine(
    markdown
      .replace(/^[ \t]*(```|~~~).*$/gm, "")
      .replace(/^[ \t]*([-*+]|>)[ \t]+/gm, "")
      .replace(/!?\[([^[\]\n]+)\]\([^()\s]+\)/g, "$1")
      .replace(/\*\*(\S[^*\n]*)\*\*/g, "$1")
      .replace(/`([^`\n]+)`/g, "$1"),
  );
}

/** The innermost heading, or the file's name above the first one. */
export function headingOf({ title, path }: Pick<Entry, "title" | "path">): string {
  return title.split(TITLE_SEPARATOR).at(-1) || posix.basename(path);
}

/** The entry's first words, to name it in a message. */
export function openingOf(entry: Pick<Entry, "title" | "path" | "text">): string {
  return clip(flatten(entry.text) || headingOf(entry), 80);
}
