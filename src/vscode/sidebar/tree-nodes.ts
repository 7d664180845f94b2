import { posix } from "node:path";
import type { FileSummary } from "../../engine/core/api";
import { LAYERS, type Entry, type Layer } from "../../engine/core/entry";
import type { RemoteMemory } from "../host/engine-host";
import { canStart, type RootState } from "../roots/root-state";
import { MODE_NAMES } from "../search/search-rows";
import { flatten, headingOf, openingOf } from "../text/entry-text";
import { clip, count } from "../text/plain-text";

const PAGE = 200;

const LAYER_LOOKS: Record<Layer, { label: string; icon: string }> = {
  note: { label: "Notes", icon: "notebook" },
  insights: { label: "Insights", icon: "lightbulb" },
  digest: { label: "Digests", icon: "list-flat" },
  raw: { label: "Raw Records", icon: "history" },
};

export interface BrowsableRoot extends RootState {
  memory: RemoteMemory;
}

export interface TreeNode<Root> {
  root: Root;
  /** Unique within its root, and stable, so that what is unfolded stays so through a refresh. */
  key: string;
  label: string;
  description?: string;
  tooltip?: string;
  icon: string;
  expanded?: boolean;
  children?: () => TreeNode<Root>[] | Promise<TreeNode<Root>[]>;
  opens?: { path: string; line?: number };
  command?: "memory.start" | "memory.showStatus" | "memory.showLog";
  entry?: Entry;
}

/** No nodes at all brings up the welcome view. */
export async function topNodes<Root extends BrowsableRoot>(roots: readonly Root[]): Promise<TreeNode<Root>[]> {
  if (roots.length !== 1) {
    return roots.map((root) => ({ root, key: "root", label: root.name, icon: "root-folder", expanded: true, children: () => rootNodes(root) }));
  }
  const { status } = roots[0];
  return status?.files === 0 && status.warnings.length === 0 ? [] : rootNodes(roots[0]);
}

async function rootNodes<Root extends BrowsableRoot>(root: Root): Promise<TreeNode<Root>[]> {
  const files = root.status ? await root.memory.call("files") : [];
  const layers = LAYERS.flatMap((layer): TreeNode<Root>[] => {
    const members = files.filter((file) => file.layer === layer).sort(byImportance);
    if (members.length === 0) return [];
    const children = (): TreeNode<Root>[] => fileNodes(root, members);
    return [{ root, key: layer, ...LAYER_LOOKS[layer], description: count(members.length, "file"), expanded: layer !== "raw", children }];
  });
  return [...troubleNodes(root), ...layers];
}

function troubleNodes<Root extends RootState>(root: Root): TreeNode<Root>[] {
  const { status, failure } = root;
  if (!status) return failure ? [{ root, key: "failure", label: failure, icon: "error", command: "memory.showLog" }] : [];
  const nodes: TreeNode<Root>[] = [];
  if (canStart(root)) {
    nodes.push({ root, key: "start", label: "Start memory", description: "to keep notes and search by meaning", icon: "add", command: "memory.start" });
  } else if (status.reason) {
    const label = `Searching ${MODE_NAMES[status.mode]}`;
    nodes.push({ root, key: "mode", label, description: status.reason, tooltip: status.reason, icon: "info", command: "memory.showStatus" });
  }
  if (status.warnings.length > 0) {
    const children = (): TreeNode<Root>[] =>
      status.warnings.map(({ path, message }, at) => ({ root, key: `warning ${at}`, label: path, description: message, tooltip: `${path}\n${message}`, icon: "warning" }));
    nodes.push({ root, key: "warnings", label: count(status.warnings.length, "warning"), icon: "warning", children });
  }
  return nodes;
}

/** Long-term notes, then the newest day first. A checkout gives every file the same day, and those go by name. */
function byImportance(a: FileSummary, b: FileSummary): number {
  const longTerm = ({ path }: FileSummary): number => Number(/(^|\/)memory\.md$/i.test(path));
  const [dayA, dayB] = [a.timestamp.slice(0, 10), b.timestamp.slice(0, 10)];
  return longTerm(b) - longTerm(a) || dayB.localeCompare(dayA) || (a.path < b.path ? -1 : 1);
}

function fileNodes<Root extends BrowsableRoot>(root: Root, files: FileSummary[]): TreeNode<Root>[] {
  const nodes = files.slice(0, PAGE).map(
    ({ path, title, entries }): TreeNode<Root> => ({
      root,
      key: `file ${path}`,
      label: flatten(title) || posix.basename(path),
      description: title && !posix.basename(path).startsWith(`${title}.`) ? posix.basename(path) : undefined,
      tooltip: `${path}\n${count(entries, "entry", "entries")}`,
      icon: "note",
      opens: { path },
      children: entries > 0 ? async () => entryNodes(root, await root.memory.call("entries", path)) : undefined,
    }),
  );
  const rest = files.slice(PAGE);
  if (rest.length === 0) return nodes;
  return [...nodes, { root, key: `more ${rest[0].path}`, label: count(rest.length, "more file"), icon: "ellipsis", children: () => fileNodes(root, rest) }];
}

/** An entry goes by its heading, unless it shares that with a neighbour. */
function entryNodes<Root>(root: Root, entries: Entry[]): TreeNode<Root>[] {
  return entries.map((entry, at) => {
    const alone = entry.title !== "" && entries[at - 1]?.title !== entry.title && entries[at + 1]?.title !== entry.title;
    return {
      root,
      key: `entry ${entry.path} ${entry.position}`,
      label: alone ? flatten(headingOf(entry)) : openingOf(entry),
      description: alone ? openingOf(entry) : undefined,
      tooltip: clip(`${entry.title}\n\n${entry.text}`.trim(), 800),
      icon: "quote",
      opens: { path: entry.path, line: entry.startLine },
      entry,
    };
  });
}
