import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { unescape } from "node:querystring";
import { linkedPath, splitLink } from "../../api/place";
import { isInside } from "../../platform/paths";
import { lettersOf } from "../../platform/strings";

/** Where a relative link in the file `from` leads. */
export function linkTarget(from: string, link: string): { path: string; line: number; heading?: string } {
  const { target, fragment, startLine } = splitLink(link);
  const path = linkedPath(from, target);
  return { path, line: Math.max(1, startLine ?? 1), ...(fragment && startLine === undefined && { heading: unescape(fragment) }) };
}

/** The line of the heading that a link's fragment names, or the first. */
export function lineOfHeading(markdown: string, fragment: string): number {
  return Math.max(1, markdown.split("\n").findIndex((line) => /^#{1,6}\s/.test(line) && lettersOf(line) === lettersOf(fragment)) + 1);
}

/** Whether the file exists and is inside the folder, once symbolic links are followed. */
export async function existsInside(folder: string, path: string): Promise<boolean> {
  try {
    return isInside(await realpath(folder), await realpath(join(folder, path)));
  } catch {
    return false;
  }
}
