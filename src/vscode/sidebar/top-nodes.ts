import { LAYERS, type Layer } from "../../engine/core/entry";
import { canStart, type CommandGap, type RootState } from "../roots/root-state";
import { MODE_NAMES } from "../search/search-rows";
import { count } from "../text/plain-text";
import { branchNodes } from "./file-nodes";
import { recordingNodes } from "./recording-nodes";
import type { BrowsableRoot, TreeNode } from "./tree-node";

const LAYER_LOOKS: Record<Layer, { label: string; icon: string }> = {
  note: { label: "Notes", icon: "notebook" },
  insights: { label: "Insights", icon: "lightbulb" },
  digest: { label: "Digests", icon: "list-flat" },
  raw: { label: "Raw Records", icon: "history" },
};

/** No nodes at all brings up the welcome view. */
export async function topNodes<Root extends BrowsableRoot>(roots: readonly Root[], gap?: CommandGap): Promise<TreeNode<Root>[]> {
  if (roots.length !== 1) {
    return roots.map((root) => ({
      root,
      key: "root",
      label: root.name,
      icon: "root-folder",
      expanded: true,
      children: () => rootNodes(root, gap),
    }));
  }
  const { status } = roots[0];
  return status?.entries === 0 && status.mode !== "markdown" && status.warnings.length === 0
    ? recordingNodes(roots[0], gap)
    : rootNodes(roots[0], gap);
}

async function rootNodes<Root extends BrowsableRoot>(root: Root, gap?: CommandGap): Promise<TreeNode<Root>[]> {
  const files = root.status ? await root.memory.call("files") : [];
  const layers = LAYERS.flatMap((layer): TreeNode<Root>[] => {
    const members = files.filter((file) => file.layer === layer);
    if (members.length === 0) return [];
    const children = (): TreeNode<Root>[] => branchNodes(root, members, layer);
    return [{ root, key: layer, ...LAYER_LOOKS[layer], description: count(members.length, "file"), expanded: layer !== "raw", children }];
  });
  return [...recordingNodes(root, gap), ...troubleNodes(root), ...layers];
}

function troubleNodes<Root extends RootState>(root: Root): TreeNode<Root>[] {
  const { status, failure } = root;
  if (!status) return failure ? [{ root, key: "failure", label: failure, icon: "error", command: "memory.showLog" }] : [];
  const nodes: TreeNode<Root>[] = [];
  if (canStart(root)) {
    nodes.push({
      root,
      key: "start",
      label: "Start memory",
      tooltip: "Keep notes in this folder, and search by meaning",
      icon: "add",
      command: "memory.start",
    });
  } else if (status.reason && !status.progress) {
    const label = status.mode === "hybrid" ? "Partly indexed" : `Searching ${MODE_NAMES[status.mode]}`;
    nodes.push({
      root,
      key: "mode",
      label,
      description: status.reason,
      tooltip: status.reason,
      icon: "info",
      command: "memory.showStatus",
    });
  }
  if (status.warnings.length > 0) {
    const children = (): TreeNode<Root>[] =>
      status.warnings.map(({ path, message }, at) => ({
        root,
        key: `warning ${at}`,
        label: path,
        description: message,
        tooltip: `${path}\n${message}`,
        icon: "warning",
      }));
    nodes.push({ root, key: "warnings", label: count(status.warnings.length, "warning"), icon: "warning", children });
  }
  return nodes;
}
