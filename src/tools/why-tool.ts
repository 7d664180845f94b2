import { factsLine } from "../api/labels";
import { parsePlace, type WhyItem } from "../api/why";
import { OTHER_WORK, remarksOf, wordingOfWhy } from "../api/why-text";
import { oneLine } from "../platform/strings";
import { askFirst, placesOf } from "./folders";
import { fitting, FRAME_BYTES, framed } from "./quoting";
import { defineTool } from "./tool";

const MOST_BYTES = 8000;
const REMARK_BYTES = 300;
/** The oldest commit often explains most, so all details are cut before any item goes. */
const DETAIL_LENGTHS = [700, 300, 120];

export const whyTool = defineTool({
  name: "memory_why",
  title: "Find why code is as it is",
  description: "Find why code is as it is: the commits, requests and notes behind it. Call it before you change code that looks odd.",
  parameters: {
    file: { type: "text", required: true, description: "PATH, PATH:LINE or PATH:LINE-LINE.", most: 1000, aliases: ["path", "place"] },
  },
  whenNotFound: "Give its path from the workspace's root.",
  run({ file: place }, { folders, caller, room }) {
    const { file, lines } = parsePlace(place);
    return askFirst(placesOf(file, folders), async ({ folder, name }) => {
      const why = await folder.memory.why({ file: name, lines, callerSession: caller.session });
      const space = Math.min(room, MOST_BYTES) - FRAME_BYTES - REMARK_BYTES;
      const versions = DETAIL_LENGTHS.map((longest) => why.items.map((item) => quoteOf(item, folder.prefix, longest)));
      const quotes = versions.find((each) => fitting(each, space).length === each.length) ?? versions[versions.length - 1];
      const shown = fitting(quotes, space);
      return framed(shown, remarksOf({ ...why, more: why.more || shown.length < quotes.length }));
    });
  },
});

function quoteOf(item: WhyItem, prefix: string, longest: number): string {
  const { title, facts, details } = wordingOfWhy(item);
  const opening = "linkedBy" in item ? (item.linkedBy === "file" ? `${OTHER_WORK}. ` : "↳ ") : item.kind === "commit" ? "Commit: " : "";
  const source = "path" in item ? `${prefix}${item.path}:${item.startLine}` : "";
  return [opening + title, factsLine([facts, source]), ...details.map((detail) => oneLine(detail, longest))].join("\n");
}
