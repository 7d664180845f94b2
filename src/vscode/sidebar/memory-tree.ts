import * as vscode from "vscode";
import { mayActOn } from "../../api/curation";
import { reportFailure } from "../feedback/report-failure";
import { cursorAt } from "../notes/open-note";
import type { MemoryRoots } from "../roots/memory-roots";
import { commandFor } from "../status/action-command";
import type { GapWatcher } from "../status/gap-watcher";
import { inert } from "../text/plain-text";
import { LiveTree, type TreeRow } from "./live-tree";
import { registerRowCommands, tickRow } from "./row-commands";
import { isOpening, topNodes } from "./top-nodes";
import type { TreeNode } from "./tree-node";

export function createMemoryTree(roots: MemoryRoots, gaps: GapWatcher): vscode.Disposable {
  const changed = new vscode.EventEmitter<TreeRow[] | undefined>();
  const tree = new LiveTree(
    () => topNodes(roots.all),
    (rows) => changed.fire(rows),
  );
  const view = vscode.window.createTreeView<TreeRow>("memory.notes", {
    showCollapseAll: true,
    manageCheckboxStateManually: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (row) => tree.children(row),
      getParent: ({ parent }) => parent,
      getTreeItem: toTreeItem,
    },
  });
  // A root that is being reopened has nothing to show for a moment, and emptying the tree would fold it.
  const update = (): void => {
    if (view.visible && (tree.isEmpty || !roots.all.some(isOpening))) void tree.update();
  };
  // When the focused row goes, the editor sends the arrow keys back to the top. Afterwards would be too late to move: the user may be typing elsewhere.
  const stepOff = (row: TreeRow): void => {
    const neighbour = tree.neighbourOf(row);
    // It fails only if that row has just gone too.
    if (neighbour) view.reveal(neighbour, { focus: true, select: false }).then(undefined, () => undefined);
  };
  return vscode.Disposable.from(
    view,
    changed,
    registerRowCommands(stepOff),
    roots.onDidChange(update),
    gaps.onDidChange(update),
    view.onDidChangeVisibility(update),
    view.onDidCollapseElement(({ element }) => tree.setFolded(element, true)),
    view.onDidExpandElement(({ element }) => tree.setFolded(element, false)),
    view.onDidChangeCheckboxState(async ({ items }) => {
      for (const [row, state] of items) {
        await reportFailure(tickRow(row.node, state === vscode.TreeItemCheckboxState.Checked));
        await tree.update();
        // The editor has already drawn the tick, even if it could not be saved.
        changed.fire([row]);
      }
    }),
  );
}

const ICON_COLOURS: Partial<Record<string, string>> = {
  warning: "problemsWarningIcon.foreground",
  error: "problemsErrorIcon.foreground",
  info: "problemsInfoIcon.foreground",
};

function toTreeItem({ id, node }: TreeRow): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const { label, description, tooltip, icon, traits = [] } = node;
  const colour = ICON_COLOURS[icon ?? ""];
  const state = traits.includes("done") ? "done" : traits.includes("todo") && "not done";
  return {
    id,
    label: inert(label),
    description: description && inert(description),
    tooltip: inert(tooltip ?? [label, description].filter(Boolean).join("\n")),
    iconPath: icon ? new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined) : undefined,
    collapsibleState: !node.children ? None : node.expanded ? Expanded : Collapsed,
    contextValue: mayActOn(node.lesson, node.root.status?.started) ? traits.join(" ") : undefined,
    checkboxState: state && node.root.status?.started ? checkbox(label, state === "done") : undefined,
    accessibilityInformation: {
      label: [label, state, description, node.action?.title !== label && node.action?.title].filter(Boolean).join(", "),
    },
    command: commandOf(node),
  };
}

function checkbox(label: string, done: boolean): vscode.TreeItem["checkboxState"] {
  const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
  return { state: done ? Checked : Unchecked, tooltip: done ? "Mark Not Done" : "Mark Done", accessibilityInformation: { label } };
}

function commandOf({ root, opens, action }: TreeNode): vscode.Command | undefined {
  if (!opens) return action && commandFor(root, action);
  const options: vscode.TextDocumentShowOptions = { selection: opens.line ? cursorAt(opens.line) : undefined };
  return { command: "vscode.open", title: "Open", arguments: [root.uriOf(opens.path), options] };
}
