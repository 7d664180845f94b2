import { withLineFeeds } from "../../platform/decode-text";
import { cutLine, hunkText, isHeader, isOmission, omission, omittedFrom, rewrittenAs, signedLines } from "../../platform/diff-format";
import { netHunks } from "./net-diff";

const MOST_LINES = 40;
const MOST_CHARACTERS = 1400;
/** Past this, a file was rewritten, and finding the shortest diff would only cost time. */
const MOST_EDITS = 2000;

export async function diffOf(before: string, after: string): Promise<string> {
  const { structuredPatch } = await import("diff");
  const [old, fresh] = [before, after].map((text) => withLineFeeds(text).replace(/([^\n])$/, "$1\n"));
  const patch = structuredPatch("", "", old, fresh, "", "", { context: 1, maxEditLength: MOST_EDITS });
  return patch?.hunks.map((hunk) => hunkText(hunk.lines, hunk)).join("\n") ?? rewrittenAs(fresh);
}

/** The hunks without file headers, cut to what a person would read. */
export function compactDiff(diff: string): string {
  const all = diff.trimEnd().split("\n");
  const lines = all.slice(Math.max(0, all.findIndex(isHeader))).filter((line) => !line.startsWith("\\ "));
  // Unchanged lines are the first to go.
  const important = lines.length > MOST_LINES ? lines.filter((line) => !/^( |$)/.test(line)) : lines;
  const kept: string[] = [];
  let length = 0;
  for (const line of important) {
    const cut = cutLine(line);
    if (kept.length >= MOST_LINES || (length += cut.length) > MOST_CHARACTERS) break;
    kept.push(cut);
  }
  return [...kept, ...omission(important.length - kept.length)].join("\n");
}

/** Two edits of one file as one, or nothing if they do not fit together. A line that the first added and the second took away was never there. */
export function mergeDiffs(first: string, second: string): string | undefined {
  const hunks = netHunks([first, second]);
  return hunks && fittedDiff(hunks, [first, second]);
}

/** As many whole hunks as there is room for, the latest first, and a count of all that they and their `sources` leave out. */
export function fittedDiff(hunks: string[], sources: string[]): string {
  let from = 0;
  while (from < hunks.length - 1 && omittedFrom(compactDiff(hunks.slice(from).join("\n"))) > 0) from++;
  const kept = compactDiff(hunks.slice(from).join("\n"));
  const dropped = hunks.slice(0, from).flatMap(signedLines).length;
  const more = [kept, ...sources].reduce((sum, diff) => sum + omittedFrom(diff), dropped);
  return [...kept.split("\n").filter((line) => line !== "" && !isOmission(line)), ...omission(more)].join("\n");
}
