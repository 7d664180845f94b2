import type { TimelineItem } from "../api/archive";
import { cautionsOn, minuteOfItem, tagged } from "../api/labels";
import { pageOf, reachOf } from "../api/timeline-pages";
import { localDay } from "../platform/local-time";
import { oneLine } from "../platform/strings";
import { timelineAcross, type PlacedItem } from "./folders";
import { PERIOD } from "./parameters";
import { FRAME_BYTES, framed, quoteBytes } from "./quoting";
import { defineTool } from "./tool";

const MOST_ITEMS = 30;

export const timelineTool = defineTool({
  name: "memory_timeline",
  title: "List what happened",
  description:
    "List what happened in this workspace, in order: commands, failures, edits, fixes and dated notes, by the user and all agents. Call it for what was done lately, in a period or to one file. For a topic, use memory_search.",
  parameters: { ...PERIOD, file: { type: "text", description: "Only what changed or named this file.", most: 1000, aliases: ["path"] } },
  async run({ since, until, file }, { folders, caller, room }) {
    const { placed, failures } = await timelineAcross(folders, {
      since,
      ...reachOf(until, MOST_ITEMS),
      file,
      callerSession: caller.session,
    });
    const all = placed.map(marked);
    let page = pageOf(all, until, MOST_ITEMS);
    if (page.items.length === 0) {
      const next = (since ?? until ?? file) ? "Try a longer period, no file, or memory_search." : "memory_search also finds undated notes.";
      return framed([], [`Nothing is recorded for that. ${next}`, ...failures]);
    }
    while (page.items.length > 1 && quotesOf(page.items).reduce((sum, quote) => sum + quoteBytes(quote), FRAME_BYTES) > room)
      page = pageOf(all, until, page.items.length - 1);
    return framed(quotesOf(page.items), [page.earlier && `For earlier items, call again with until "${page.earlier}".`, ...failures]);
  },
});

function marked({ folder: { prefix }, item }: PlacedItem): TimelineItem {
  return { ...item, path: prefix + item.path, text: tagged(cautionsOn(item, prefix), item.text) };
}

/** A run of items from one file and day is cited once, and each item by its line. */
function quotesOf(items: TimelineItem[]): string[] {
  const runs: string[][] = [];
  for (const { time, kind, text, agent, path, startLine } of items) {
    const head = oneLine([localDay(new Date(time)), agent, path].filter(Boolean).join(" "));
    if (runs.at(-1)?.[0] !== head) runs.push([head]);
    runs.at(-1)?.push([`:${startLine}`, minuteOfItem({ kind, time }), oneLine(text, 300)].filter(Boolean).join(" "));
  }
  return runs.map((lines) => lines.join("\n"));
}
