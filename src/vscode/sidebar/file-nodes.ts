import { posix } from "node:path";
import { LAYER_LABELS, markIcon, markNames } from "../../api/labels";
import type { FileSummary } from "../../api/memory";
import { localDay } from "../../platform/local-time";
import { capitalised, count } from "../../platform/strings";
import type { MemoryRoot } from "../roots/memory-root";
import { readable } from "../text/statement-text";
import { askOnce } from "./ask";
import { entryNode, entryNodes } from "./entry-nodes";
import { fromTo, inRanges, PAGE, paged } from "./ranges";
import { details, type TreeNode } from "./tree-node";

/** How many of a long list's newest files stay outside its ranges. */
const NEWEST = 20;
const NATURAL = new Intl.Collator("en", { numeric: true });

/** A file, with the folders that still lie between it and the row being unfolded. */
export interface Filed {
  file: FileSummary;
  folders: string[];
}

/** Its layer's folder is left out, since the section says it. */
export function filed(file: FileSummary): Filed {
  return { file, folders: file.folders.filter((name) => file.layer === "note" || name.toLowerCase() !== file.layer) };
}

/** `key_figures` as “Key figures”. */
export function inWords(name: string): string {
  return capitalised(name.replaceAll("_", " "));
}

export function stemOf(path: string): string {
  return posix.basename(path).replace(/\.\w+$/, "");
}

/** The files that are right here, and those of each subfolder, by its name. */
export function byFolder(all: Filed[]): { here: FileSummary[]; inside: Map<string, Filed[]> } {
  const [here, inside] = [[] as FileSummary[], new Map<string, Filed[]>()];
  for (const { file, folders } of all) {
    if (folders.length === 0) here.push(file);
    else (inside.get(folders[0]) ?? inside.set(folders[0], []).get(folders[0]))?.push({ file, folders: folders.slice(1) });
  }
  return { here, inside: new Map([...inside].sort(([one], [other]) => NATURAL.compare(one, other))) };
}

/** The icon named `folder` is the file icon theme's, and where that has none, the editor indents its siblings wrongly. */
export function folderNode(root: MemoryRoot, label: string, members: Filed[], icon = "symbol-folder"): TreeNode {
  const description = members.length.toLocaleString("en");
  const tooltip = `${label}: ${count(members.length, "file")}`;
  return { root, key: `folder ${label}`, label, description, tooltip, icon, children: () => branchNodes(root, members) };
}

/** Subfolders, then files. A level that all the files share is skipped. */
export async function branchNodes(root: MemoryRoot, members: Filed[]): Promise<TreeNode[]> {
  const { here, inside } = byFolder(members);
  const folders = [...inside].map(([name, inner]) => folderNode(root, name, inner));
  if (here.length === 0 && inside.size === 1) return branchNodes(root, [...inside.values()][0]);
  return [...paged(root, folders), ...(await fileNodes(root, here))];
}

/** The newest first: by the number or date in their names, or else by day. A checkout gives every file the same day, and those go by name. */
export async function fileNodes(root: MemoryRoot, files: FileSummary[]): Promise<TreeNode[]> {
  const areNumbered = files.every(({ path }) => /^\d/.test(posix.basename(path)));
  const sorted = files.map((file) => ({ file, day: localDay(new Date(file.timestamp)) })).sort(areNumbered ? highestFirst : newestFirst);
  const toNodes = (some: Dated[]): Promise<TreeNode[]> => Promise.all(some.map(({ file }) => fileNode(root, file)));
  if (sorted.length <= PAGE) return toNodes(sorted);
  const newest = areNumbered || sorted[0].day !== sorted[NEWEST].day ? NEWEST : 0;
  const nameOf = (first: Dated, last: Dated): string =>
    first.day === last.day ? fromTo(stemOf(first.file.path), stemOf(last.file.path)) : fromTo(last.day, first.day);
  return [...(await toNodes(sorted.slice(0, newest))), ...inRanges(root, sorted.slice(newest), toNodes, nameOf)];
}

interface Dated {
  file: FileSummary;
  day: string;
}

function newestFirst(one: Dated, other: Dated): number {
  return (one.day === other.day ? one.file.path < other.file.path : one.day > other.day) ? -1 : 1;
}

function highestFirst(one: Dated, other: Dated): number {
  return NATURAL.compare(other.file.path, one.file.path);
}

/** A note of one entry is that entry, with its marks and actions. A longer one unfolds. */
export async function fileNode(root: MemoryRoot, file: FileSummary): Promise<TreeNode> {
  const { path, layer, document } = file;
  const [name, title] = [posix.basename(path), readable(file.title)];
  const isSaved = document === "knowledge" || document === "inbox";
  const node: TreeNode = {
    root,
    key: `file ${path}`,
    label: title || name,
    description: title && layer === "note" && !isSaved && title !== stemOf(path) ? name : undefined,
    tooltip: `${title && `${title}\n`}${path}\n${count(file.entries, "entry", "entries")}`,
    icon: LAYER_LABELS[layer].icon,
    opens: { path },
    children: file.entries > 0 ? async () => entryNodes(root, await askOnce(root, "entries", path)) : undefined,
  };
  const isShort = file.entries === 1 && layer === "note" && document !== "main";
  const entries = isShort || isSaved ? await askOnce(root, "entries", path) : [];
  const lead = entries.find(({ stale }) => stale) ?? (isShort || document === "inbox" ? entries.at(0) : undefined);
  if (!lead) return node;
  const asEntry = entryNode(root, lead);
  return {
    ...asEntry,
    key: node.key,
    label: title || !isSaved ? node.label : asEntry.label,
    description: details(...markNames(lead), node.description),
    icon: markIcon(lead) ?? node.icon,
    children: isShort ? undefined : node.children,
  };
}
