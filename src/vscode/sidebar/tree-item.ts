import * as vscode from "vscode";
import { cursorAt } from "../notes/open-note";
import type { MemoryRoot } from "../roots/memory-root";
import { commandFor } from "../status/action-command";
import { inert } from "../text/plain-text";
import type { Row } from "./live-tree";
import type { TreeNode } from "./tree-node";

const ICON_COLOURS: Partial<Record<string, string>> = {
  warning: "problemsWarningIcon.foreground",
  error: "problemsErrorIcon.foreground",
  info: "problemsInfoIcon.foreground",
};

export function toTreeItem({ id, node }: Row<MemoryRoot>): vscode.TreeItem {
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
    contextValue: node.root.status?.started ? traits.join(" ") : undefined,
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

function commandOf({ root, opens, action }: TreeNode<MemoryRoot>): vscode.Command | undefined {
  if (!opens) return action && commandFor(root, action);
  const options: vscode.TextDocumentShowOptions = { selection: opens.line ? cursorAt(opens.line) : undefined };
  return { command: "vscode.open", title: "Open", arguments: [root.uriOf(opens.path), options] };
}
