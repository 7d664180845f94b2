import { posix } from "node:path";
import { proseStatementOf } from "../../api/citations";
import { lastHeadingOf, TITLE_SEPARATOR, toTheMinute, withoutPinMark, type Entry, type MarkedEntry } from "../../api/entry";
import { LINE_MARK, LIST_MARK, proseOf, withoutBold, withoutFences, withoutLinks, withoutTicks } from "../../platform/markdown";
import { clip, oneLine } from "../../platform/strings";

const SHORT_HEADING = 16;
const NEXT_BLOCK = new RegExp(String.raw`\n\s*(?:${LIST_MARK} |[|#>\n])`);

/** One line for a row of a list, without the marks that only make sense when rendered. */
export function flatten(markdown: string): string {
  const words = withoutFences(withoutPinMark(markdown))
    .replace(/\|( ?:?-{3,}:? ?\|)+/g, "")
    // In one line, numbers still tell the steps apart.
    .replace(LINE_MARK, (mark) => (/\d/.test(mark) ? mark : ""));
  return oneLine(withoutTicks(withoutBold(withoutLinks(words))));
}

/** The innermost heading, or the file's name above the first one. */
export function headingOrFileName({ title, path }: Pick<Entry, "title" | "path">): string {
  return lastHeadingOf(title) || posix.basename(path);
}

type Worded = Pick<MarkedEntry, "title" | "path" | "text" | "provenFix">;

/** Its words without the code that it quotes. */
export function gistOf(entry: Worded): string {
  return entry.provenFix ? flatten(headingOrFileName(entry)) : flatten(proseOf(entry.text)) || headingOrFileName(entry);
}

/** To name it in a message. */
export function openingOf(entry: Worded): string {
  return clip(gistOf(entry), 80);
}

/** The heading, after its parent when it is too short to say much alone, as "Decision" is. */
export function nameOf(entry: Pick<MarkedEntry, "title" | "path" | "name">): string {
  if (entry.name) return flatten(entry.name);
  const heading = toTheMinute(flatten(headingOrFileName(entry)));
  const parent = entry.title.split(TITLE_SEPARATOR).at(-2);
  if (!parent || heading.length > SHORT_HEADING || posix.basename(entry.path).startsWith(`${parent}.`)) return clip(heading, 60);
  return `${clip(flatten(parent), 40)} › ${heading}`;
}

/** Its statement in prose, when that is one paragraph. */
export function oneLineOf({ text, layer }: Pick<Entry, "text" | "layer">): string | undefined {
  const bare = proseStatementOf({ layer, text });
  return layer === "raw" || NEXT_BLOCK.test(bare) ? undefined : oneLine(bare);
}
