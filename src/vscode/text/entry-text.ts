import { posix } from "node:path";
import { statementOf } from "../../api/citations";
import { PIN_MARK, TITLE_SEPARATOR, toTheMinute, type Entry, type MarkedEntry } from "../../api/entry";
import { proseOf, withoutBullet } from "../../platform/markdown";
import { clip, oneLine } from "../../platform/strings";

const SHORT_HEADING = 16;

/** One line for a row of a list, without the marks that only make sense when rendered. */
export function flatten(markdown: string): string {
  return oneLine(
    markdown
      .replace(PIN_MARK, "")
      .replace(/^[ \t]*(```|~~~).*$/gm, "")
      .replace(/\|( ?:?-{3,}:? ?\|)+/g, "")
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
  return clip(flatten(proseOf(entry.text)) || headingOf(entry), 80);
}

/** The heading, after its parent when it is too short to say much alone, as "Decision" is. */
export function nameOf(entry: Pick<MarkedEntry, "title" | "path" | "name">): string {
  // A name may have been cut inside a code span.
  if (entry.name) return flatten(entry.name).replaceAll("`", "");
  const heading = toTheMinute(flatten(headingOf(entry)));
  const parent = entry.title.split(TITLE_SEPARATOR).at(-2);
  if (!parent || heading.length > SHORT_HEADING || posix.basename(entry.path).startsWith(`${parent}.`)) return clip(heading, 60);
  return `${clip(flatten(parent), 40)} › ${heading}`;
}

/** Its statement without a bullet or any code that it quotes, when that is one paragraph. */
export function oneLineOf({ text, layer }: Pick<Entry, "text" | "layer">): string | undefined {
  const bare = withoutBullet(statementOf({ layer, text: proseOf(text) })).trim();
  return layer === "raw" || /\n\s*([-*+|#>\n]|\d+\. )/.test(bare) ? undefined : oneLine(bare);
}
