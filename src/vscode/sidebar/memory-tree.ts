import * as vscode from "vscode";
import type { ShellIntegration } from "../capture/terminal/shell-integration";
import { cursorAt } from "../notes/open-note";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { inert } from "../text/plain-text";
import { topNodes } from "./top-nodes";
import type { TreeNode } from "./tree-node";

type Node = TreeNode<MemoryRoot>;

export function createMemoryTree(roots: MemoryRoots, shell: ShellIntegration): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Node>("memory.notes", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (node) => (node ? node.children?.() : topNodes(roots.all, shell.gap)),
      getTreeItem: toTreeItem,
    },
  });
  return vscode.Disposable.from(
    view,
    changed,
    roots.onDidChange(() => changed.fire()),
    shell.onDidChange(() => changed.fire()),
  );
}

function toTreeItem(node: Node): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  return {
    id: `${node.root.folder.uri.toString()} ${node.key}`,
    label: inert(node.label),
    description: node.description && inert(node.description),
    tooltip: node.tooltip && inert(node.tooltip),
    iconPath: new vscode.ThemeIcon(node.icon),
    collapsibleState: !node.children ? None : node.expanded ? Expanded : Collapsed,
    contextValue: node.entry && node.root.status?.started ? "entry" : undefined,
    command: commandOf(node),
  };
}

function commandOf({ root, opens, command, setting, label }: Node): vscode.Command | undefined {
  if (setting) return { command: "workbench.action.openSettings", title: label, arguments: [setting] };
  if (!opens) return command && { command, title: label, arguments: [root.folder.uri.fsPath] };
  const options: vscode.TextDocumentShowOptions = { selection: opens.line ? cursorAt(opens.line) : undefined };
  return { command: "vscode.open", title: "Open", arguments: [root.uriOf(opens.path), options] };
}
