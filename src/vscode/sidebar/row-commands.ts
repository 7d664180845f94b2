import * as vscode from "vscode";
import type { MarkedEntry } from "../../engine/core/entry";
import { confirmEntry, correctEntry, pinEntry, settleContradiction, shareEntry } from "../commands/entry-actions";
import { forgetEntry } from "../commands/forget";
import { reportFailure } from "../commands/report-failure";
import { fixUri } from "../fixes/show-fix";
import type { MemoryRoot } from "../roots/memory-root";
import type { Row } from "./live-tree";
import type { TreeNode } from "./tree-node";

type Node = TreeNode<MemoryRoot>;

/** The commands of a row's buttons and menu. The editor passes each the row. `stepOff` is told of a row that is about to go. */
export function registerRowCommands(stepOff: (row: Row<MemoryRoot>) => void): vscode.Disposable {
  const onEntry =
    (act: (root: MemoryRoot, entry: MarkedEntry) => Promise<void>) =>
    ({ root, entry }: Node): unknown =>
      entry && act(root, entry);
  const commands: Record<string, (node: Node, row: Row<MemoryRoot>) => unknown> = {
    pin: onEntry((root, entry) => pinEntry(root, entry, true)),
    unpin: onEntry((root, entry) => pinEntry(root, entry, false)),
    correct: onEntry(correctEntry),
    share: onEntry(shareEntry),
    confirm: onEntry(confirmEntry),
    settle: ({ root, entry }, row) => entry && settleContradiction(root, entry, () => stepOff(row)),
    forget: onEntry(forgetEntry),
    tick: (node) => tick(node, true),
    untick: (node) => tick(node, false),
    showFix: ({ root, fix }) => fix && vscode.window.showTextDocument(fixUri(root, fix.id)),
    markFixWrong: ({ root, fix }) => fix && vscode.commands.executeCommand("memory.markFixWrong", fixUri(root, fix.id)),
    showTimeline: ({ root, session }) => vscode.commands.executeCommand("memory.showTimeline", { folder: root.folder.uri.fsPath, session }),
  };
  const perform = async (name: string, row: Row<MemoryRoot>): Promise<void> => {
    if (removes(name, row)) stepOff(row);
    await commands[name](row.node, row);
  };
  return vscode.Disposable.from(
    ...Object.keys(commands).map((name) =>
      vscode.commands.registerCommand(`memory.row.${name}`, (row?: Row<MemoryRoot>) => row?.node && reportFailure(perform(name, row))),
    ),
  );
}

function removes(command: string, { node, parent }: Row<MemoryRoot>): boolean {
  if (command === "share") return node.traits?.includes("inbox") ?? false;
  if (command === "confirm") return parent?.node.key === "stale";
  return command === "forget" || command === "markFixWrong";
}

export async function tick({ root, entry }: Node, done: boolean): Promise<void> {
  if (entry) await root.memory.call("tick", { id: entry.id, done }).finally(() => root.refresh());
}
