import { realpath } from "node:fs/promises";
import { join, posix } from "node:path";
import { unescape } from "node:querystring";
import { splitLink } from "../../api/place";
import { isInside } from "../../platform/paths";

/** Where a relative link in the file `from` leads. A leading `/` is the workspace, as in the editor's Markdown preview. */
export function linkTarget(from: string, link: string): { path: string; line: number; heading?: string } {
  const { target, fragment, startLine } = splitLink(link);
  const name = unescape(target.split("?")[0]).replaceAll("\\", "/");
  const path = name === "" ? from : posix.join(name.startsWith("/") ? "." : posix.dirname(from), name);
  return { path, line: Math.max(1, startLine ?? 1), ...(fragment && startLine === undefined && { heading: unescape(fragment) }) };
}

/** The line of the heading that a link's fragment names, or the first. */
export function lineOfHeading(markdown: string, fragment: string): number {
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return Math.max(1, markdown.split("\n").findIndex((line) => /^#{1,6}\s/.test(line) && letters(line) === letters(fragment)) + 1);
}

/** Whether the file exists and is inside the folder, once symbolic links are followed. */
export async function existsInside(folder: string, path: string): Promise<boolean> {
  try {
    return isInside(await realpath(folder), await realpath(join(folder, path)));
  } catch {
    return false;
  }
}
