import type { MemoryRoot } from "../roots/memory-root";
import type { TreeNode } from "./tree-node";

export const PAGE = 100;

/** A long list becomes ranges that unfold, side by side, so that its end is as near as its start. */
export function inRanges<Item>(
  root: MemoryRoot,
  items: Item[],
  toNodes: (items: Item[]) => TreeNode[] | Promise<TreeNode[]>,
  nameOf: (first: Item, last: Item) => string,
): TreeNode[] {
  return Array.from({ length: Math.ceil(items.length / PAGE) }, (_, page) => {
    const members = items.slice(page * PAGE, (page + 1) * PAGE);
    const label = nameOf(members[0], members[members.length - 1]);
    return { root, key: `range ${page}`, label, description: `${members.length}`, icon: "ellipsis", children: () => toNodes(members) };
  });
}

interface Dated<Item> {
  /** Of the row that holds the rest. */
  label: string;
  recent: number;
  /** Newest first. */
  list: (limit: number) => Promise<{ items: Item[]; total: number }>;
  toNode: (item: Item) => TreeNode;
  dayOf: (item: Item) => string;
}

/** The newest, and then one row for the rest, which are asked for only when it unfolds. */
export async function recentAndEarlier<Item>(root: MemoryRoot, { label, recent, list, toNode, dayOf }: Dated<Item>): Promise<TreeNode[]> {
  const { items, total } = await list(recent);
  const toNodes = (some: Item[]): TreeNode[] => some.map(toNode);
  if (total === items.length) return toNodes(items);
  const children = async (): Promise<TreeNode[]> => {
    const rest = (await list(total)).items.slice(recent);
    return rest.length > PAGE ? inRanges(root, rest, toNodes, (first, last) => fromTo(dayOf(last), dayOf(first))) : toNodes(rest);
  };
  return [
    ...toNodes(items),
    { root, key: "earlier", label, description: (total - items.length).toLocaleString("en"), icon: "ellipsis", children },
  ];
}

export function paged(root: MemoryRoot, nodes: TreeNode[]): TreeNode[] {
  const nameOf = (first: TreeNode, last: TreeNode): string => fromTo(first.label, last.label);
  return nodes.length > PAGE ? inRanges(root, nodes, (some) => some, nameOf) : nodes;
}

export function fromTo(first: string, last: string): string {
  return first === last ? first : `${first} – ${last}`;
}
