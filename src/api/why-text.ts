import { localDay } from "../platform/local-time";
import { oneLine } from "../platform/strings";
import { commitId } from "./commits";
import { doubtsOn, factsLine } from "./labels";
import type { LineRange, Why, WhyEdit, WhyItem } from "./why";

const MOST_RANGES = 4;

const NOTHING_EXPLAINS = "No commit, recorded work or note explains this.";
export const OTHER_WORK = "Other recorded work on this file";

/** How every front end words an item. None of it is markup. */
export interface WhyWording {
  title: string;
  /** When, who and where, and why it may not hold. */
  facts: string;
  details: string[];
  /** It belongs under the change before it. */
  isNested: boolean;
  /** `facts` says why. */
  isDoubted: boolean;
}

export function wordingOfWhy(item: WhyItem): WhyWording {
  const day = "time" in item && item.time ? localDay(new Date(item.time)) : "";
  const doubts = doubtsAbout(item);
  const worded = (title: string, facts: (string | undefined)[], details: (string | undefined)[] = []): WhyWording => ({
    title,
    facts: factsLine([...doubts, ...facts]),
    details: details.flatMap((detail) => detail || []),
    isNested: "linkedBy" in item && item.linkedBy !== "file",
    isDoubted: doubts.length > 0,
  });
  switch (item.kind) {
    case "commit": {
      const facts = [commitId(item.commit), day, item.author, linesText(item.lines), item.file && `in ${item.file}`];
      return worded(item.text, facts, [item.body]);
    }
    case "uncommitted":
      return worded(item.text, [linesText(item.lines)]);
    case "request":
      return worded(
        `Asked: “${item.text}”${item.followUp ? `, then “${item.followUp}”` : ""}`,
        [day, item.agent],
        [item.reply && `Reply: ${item.reply}`, fixedText(item.edits)],
      );
    case "edit":
      return worded(item.text, [day, item.agent], [fixedText(item.edits)]);
    default:
      return worded(`${item.kind === "lesson" ? "Lesson" : "Note"}: ${item.text}`, [day]);
  }
}

function doubtsAbout(item: WhyItem): string[] {
  if (item.kind !== "commit") return "cautions" in item ? item.cautions : [];
  const { supersededBy, disputedBy, revertedBy } = item;
  return doubtsOn({ supersededBy, disputedBy, revertedBy: revertedBy && commitId(revertedBy) });
}

/** Whether the work that is tied to none of the lines starts with this item. */
export function startsOtherWork(items: WhyItem[], at: number): boolean {
  return at === items.findIndex((item) => "linkedBy" in item && item.linkedBy === "file");
}

export function fixedText(edits: WhyEdit[]): string | undefined {
  const fixed = edits.find((edit) => edit.fixed)?.fixed;
  return fixed && `Fixed “${oneLine(fixed.command, 60)}”: ${fixed.error}`;
}

/** What to say after the items. */
export function remarksOf({ items, more, remarks, lines }: Why): string[] {
  const narrower = lines && lines.startLine === lines.endLine ? "" : " Ask about fewer lines to see further back.";
  return [...(items.length === 0 ? [NOTHING_EXPLAINS] : []), ...remarks, ...(more ? [`There is more than is shown.${narrower}`] : [])];
}

export function placeText({ file, lines }: Pick<Why, "file" | "lines">): string {
  return lines ? `${file}:${rangeText(lines)}` : file;
}

export function linesText(ranges: LineRange[]): string | undefined {
  if (ranges.length === 0) return undefined;
  const isOne = ranges.length === 1 && ranges[0].startLine === ranges[0].endLine;
  return `${isOne ? "line" : "lines"} ${ranges.slice(0, MOST_RANGES).map(rangeText).join(", ")}${ranges.length > MOST_RANGES ? ", …" : ""}`;
}

function rangeText({ startLine, endLine }: LineRange): string {
  return startLine === endLine ? String(startLine) : `${startLine}-${endLine}`;
}
