import { sidesIn } from "../../api/citations";
import { actionsOn } from "../../api/curation";
import { STATUS_LINE, textLineOf, withoutStamp, type MarkedEntry } from "../../api/entry";
import { dayOf, LAYER_LABELS, markIcon, markNames } from "../../api/labels";
import { distinct } from "../../platform/grouping";
import { BULLETED } from "../../platform/markdown";
import { capitalised, clip } from "../../platform/strings";
import type { MemoryRoot } from "../roots/memory-root";
import { headingOrFileName, nameOf } from "../text/entry-text";
import { contrast, readable, bulletTextsOf } from "../text/statement-text";
import { askOnce } from "./ask";
import { inRanges, PAGE } from "./ranges";
import { details, type Trait, type TreeNode } from "./tree-node";

const LABEL_LENGTH = 200;

export function entryNodes(root: MemoryRoot, entries: MarkedEntry[]): TreeNode[] {
  if (entries.length > PAGE) {
    const lines = (first: MarkedEntry, last: MarkedEntry): string => `Lines ${first.startLine} – ${last.endLine}`;
    return inRanges(root, entries, (some) => entryNodes(root, some), lines);
  }
  // An entry goes by its heading, unless it shares that with a neighbour or is a statement in a list.
  return entries.map((entry, at) => {
    const isAlone = entry.title !== "" && entries[at - 1]?.title !== entry.title && entries[at + 1]?.title !== entry.title;
    const isStatement = (entry.layer === "insights" || entry.layer === "digest") && BULLETED.test(entry.text);
    return entryNode(root, entry, isAlone && !isStatement && entry.done === undefined ? readable(headingOrFileName(entry)) : undefined);
  });
}

/** With no `name`, the row reads as the entry's own words. */
export function entryNode(root: MemoryRoot, entry: MarkedEntry, name?: string): TreeNode {
  const { done } = entry;
  const [lead, ...nested] =
    entry.layer === "insights" || done !== undefined ? bulletTextsOf(entry.text) : [readable(entry.preview ?? entry.text)];
  const sides = sidesIn(entry).map(readable);
  const isContradiction = sides.length > 0;
  const words = clip((isContradiction ? contrast(sides[0], sides[1]) : lead) || readable(headingOrFileName(entry)), LABEL_LENGTH);
  const status = entry.layer === "insights" && STATUS_LINE.exec(entry.text)?.[1];
  const traits: (Trait | false | undefined)[] = [
    ...actionsOn(entry),
    entry.document === "inbox" && "inbox",
    done !== undefined && (done ? "done" : "todo"),
    isContradiction && !done && "contradiction",
  ];
  return {
    root,
    // Its name changes when a neighbour comes or goes, and a row with a new key loses the focus.
    key: `entry ${words}`,
    label: name || words,
    description: details(...markNames(entry), status, name && name !== words && words),
    tooltip: [clip([lead, ...nested].join("\n• "), 800), entry.staleReason, `${entry.path}:${entry.startLine}`]
      .filter(Boolean)
      .join("\n\n"),
    // A narrow sidebar cuts off the description, so the icon says it too.
    icon: markIcon(entry) ?? (done !== undefined ? undefined : entry.layer === "insights" ? "circle-small-filled" : "quote"),
    opens: { path: entry.path, line: name ? entry.startLine : textLineOf(entry) },
    children: isContradiction ? () => sideNodes(root, entry) : entry.hasSources ? () => sourceNodes(root, entry) : undefined,
    traits: traits.filter((trait) => typeof trait === "string"),
    entry,
  };
}

/** One layer down. A digest's statement that only repeats the entry gives way to its own records. */
async function sourceNodes(root: MemoryRoot, entry: MarkedEntry): Promise<TreeNode[]> {
  const repeats = ({ layer, text }: MarkedEntry): boolean => layer === "digest" && bulletTextsOf(text)[0] === bulletTextsOf(entry.text)[0];
  const cited = await askOnce(root, "sources", entry.id);
  const below = await Promise.all(cited.map(async (source) => (repeats(source) ? askOnce(root, "sources", source.id) : source)));
  const nodes = distinct(below.flat(), ({ id }) => id).map((source): TreeNode => {
    const node = entryNode(root, source);
    const kind = source.layer === "raw" ? nameOf({ ...source, title: withoutStamp(source.title) }) : capitalised(source.layer);
    const icon = markIcon(source) ?? LAYER_LABELS[source.layer].icon;
    return { ...node, description: details(...markNames(source), kind, source.agent, dayOf(source)), icon };
  });
  return nodes.length > 0 ? nodes : [{ root, key: "none", label: "Its sources are no longer in memory" }];
}

async function sideNodes(root: MemoryRoot, { id }: MarkedEntry): Promise<TreeNode[]> {
  return (await askOnce(root, "sides", id)).map(({ text, source: { path, startLine } }, at) => ({
    root,
    key: `side ${at}`,
    label: clip(readable(text), LABEL_LENGTH),
    description: at === 0 ? "older" : "newer",
    tooltip: `${readable(text)}\n\n${path}:${startLine}`,
    icon: "quote",
    opens: { path, line: startLine },
  }));
}
