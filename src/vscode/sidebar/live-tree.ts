import { isDeepStrictEqual } from "node:util";
import { causeOf } from "../../platform/errors";
import { coalesced } from "../../platform/serial-queue";
import { SHOW_LOG } from "../status/remedies";
import type { TreeNode } from "./tree-node";

/** A place in the tree. It lasts while its key does, and its node is replaced. */
export interface TreeRow {
  id: string;
  node: TreeNode;
  parent?: TreeRow;
}

interface Branch {
  rows: TreeRow[];
  folded?: boolean;
}

/** Stands for the top of the tree, as it does in the editor's API. */
type Parent = TreeRow | undefined;

/** Keeps the rows that the editor has been given, so that a change redraws only those that differ and reloads only those on show. */
export class LiveTree {
  private top?: Branch;
  private readonly branches = new WeakMap<TreeRow, Branch>();
  private passes = 0;

  constructor(
    private readonly topNodes: () => TreeNode[],
    private readonly redraw: (rows: TreeRow[] | undefined) => void,
  ) {}

  get isEmpty(): boolean {
    return !this.top?.rows.length;
  }

  async children(parent?: TreeRow): Promise<TreeRow[]> {
    if (!this.branchOf(parent)) {
      const passes = this.passes;
      const rows = await this.load(parent);
      if (!parent) this.top ??= { rows };
      else if (!this.branches.has(parent)) this.branches.set(parent, { rows });
      // A pass that began meanwhile did not know of this list.
      if (passes !== this.passes) void this.update();
    }
    return this.branchOf(parent)?.rows ?? [];
  }

  /** The nearest row that will outlast this one. A list may go with its last row. */
  neighbourOf(row: TreeRow): TreeRow | undefined {
    const rows = this.branchOf(row.parent)?.rows ?? [];
    const at = rows.indexOf(row);
    if (at < 0) return undefined;
    return rows.length > 1 ? (rows[at + 1] ?? rows[at - 1]) : row.parent && this.neighbourOf(row.parent);
  }

  /** What changed while a row was folded is made up when it unfolds. */
  async setFolded(row: TreeRow, folded: boolean): Promise<void> {
    const branch = this.branches.get(row);
    if (branch) branch.folded = folded;
    if (branch && !folded) await this.update();
  }

  readonly update = coalesced(() => {
    this.passes++;
    return this.renew(undefined);
  });

  private branchOf(parent: Parent): Branch | undefined {
    return parent ? this.branches.get(parent) : this.top;
  }

  private async renew(parent: Parent): Promise<void> {
    const branch = this.branchOf(parent);
    if (!branch || branch.folded) return;
    const fresh = await this.load(parent);
    const old = new Map(branch.rows.map((row) => [row.id, row]));
    const isSameList = fresh.length === branch.rows.length && fresh.every(({ id }, at) => id === branch.rows[at].id);
    const altered: TreeRow[] = [];
    branch.rows = fresh.map((row) => {
      const kept = old.get(row.id) ?? row;
      if (!isDeepStrictEqual(lookOf(kept.node), lookOf(row.node))) altered.push(kept);
      kept.node = row.node;
      return kept;
    });
    if (!isSameList) this.redraw(parent && [parent]);
    else if (altered.length > 0) this.redraw(altered);
    await Promise.all(branch.rows.map((row) => this.renew(row)));
  }

  private async load(parent: Parent): Promise<TreeRow[]> {
    const seen = new Map<string, number>();
    return (parent ? await childrenOf(parent.node) : this.topNodes()).map((node) => {
      const repeats = seen.get(node.key) ?? 0;
      seen.set(node.key, repeats + 1);
      return { id: `${parent?.id ?? ""}\n${repeats} ${node.key}`, node, parent };
    });
  }
}

/** One list that fails leaves the others standing. */
async function childrenOf({ root, children }: TreeNode): Promise<TreeNode[]> {
  try {
    return (await children?.()) ?? [];
  } catch (error) {
    return [{ root, key: "failed", label: "Could not be listed", description: causeOf(error), icon: "error", action: SHOW_LOG }];
  }
}

function lookOf({ label, description, tooltip, icon, children, opens, action, traits }: TreeNode): unknown[] {
  return [label, description, tooltip, icon, children !== undefined, opens, action, traits];
}
