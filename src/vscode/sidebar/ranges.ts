import type { TreeNode } from "./tree-node";

export const PAGE = 100;

/** A long list becomes ranges that unfold, side by side, so that its end is as near as its start. */
export function inRanges<Root, Item>(
  root: Root,
  items: Item[],
  toNodes: (items: Item[]) => TreeNode<Root>[] | Promise<TreeNode<Root>[]>,
  nameOf: (first: Item, last: Item) => string,
): TreeNode<Root>[] {
  return Array.from({ length: Math.ceil(items.length / PAGE) }, (_, page) => {
    const members = items.slice(page * PAGE, (page + 1) * PAGE);
    const label = nameOf(members[0], members[members.length - 1]);
    return { root, key: `range ${page}`, label, description: `${members.length}`, icon: "ellipsis", children: () => toNodes(members) };
  });
}

/** For a list that is newest first. A short one needs no ranges. */
function inDayRanges<Root, Item>(
  root: Root,
  items: Item[],
  toNodes: (items: Item[]) => TreeNode<Root>[],
  dayOf: (item: Item) => string,
): TreeNode<Root>[] {
  return items.length > PAGE ? inRanges(root, items, toNodes, (first, last) => fromTo(dayOf(last), dayOf(first))) : toNodes(items);
}

interface Dated<Root, Item> {
  /** Of the row that holds the rest. */
  label: string;
  recent: number;
  /** Newest first. */
  list: (limit: number) => Promise<{ items: Item[]; total: number }>;
  toNode: (item: Item) => TreeNode<Root>;
  dayOf: (item: Item) => string;
}

/** The newest, and then one row for the rest, which are asked for only when it unfolds. */
export async function recentAndEarlier<Root, Item>(
  root: Root,
  { label, recent, list, toNode, dayOf }: Dated<Root, Item>,
): Promise<TreeNode<Root>[]> {
  const { items, total } = await list(recent);
  const toNodes = (some: Item[]): TreeNode<Root>[] => some.map(toNode);
  if (total === items.length) return toNodes(items);
  const children = async (): Promise<TreeNode<Root>[]> => inDayRanges(root, (await list(total)).items.slice(recent), toNodes, dayOf);
  return [
    ...toNodes(items),
    { root, key: "earlier", label, description: (total - items.length).toLocaleString("en"), icon: "ellipsis", children },
  ];
}

export function paged<Root>(root: Root, nodes: TreeNode<Root>[]): TreeNode<Root>[] {
  const nameOf = (first: TreeNode<Root>, last: TreeNode<Root>): string => fromTo(first.label, last.label);
  return nodes.length > PAGE ? inRanges(root, nodes, (some) => some, nameOf) : nodes;
}

export function fromTo(first: string, last: string): string {
  return first === last ? first : `${first} – ${last}`;
}
