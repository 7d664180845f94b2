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

/** The commands of a row's buttons and menu. The editor passes each the row. */
export function registerRowCommands(): vscode.Disposable {
  const onEntry =
    (act: (root: MemoryRoot, entry: MarkedEntry) => Promise<void>) =>
    ({ root, entry }: Node): unknown =>
      entry && act(root, entry);
  const commands: Record<string, (node: Node) => unknown> = {
    pin: onEntry((root, entry) => pinEntry(root, entry, true)),
    unpin: onEntry((root, entry) => pinEntry(root, entry, false)),
    correct: onEntry(correctEntry),
    share: onEntry(shareEntry),
    confirm: onEntry(confirmEntry),
    settle: onEntry(settleContradiction),
    forget: onEntry(forgetEntry),
    tick: (node) => tick(node, true),
    untick: (node) => tick(node, false),
    showFix: ({ root, fix }) => fix && vscode.window.showTextDocument(fixUri(root, fix.id)),
    markFixWrong: ({ root, fix }) => fix && vscode.commands.executeCommand("memory.markFixWrong", fixUri(root, fix.id)),
    showTimeline: ({ root, session }) => vscode.commands.executeCommand("memory.showTimeline", { folder: root.folder.uri.fsPath, session }),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(
        `memory.row.${name}`,
        (row?: Row<MemoryRoot>) => row?.node && reportFailure(Promise.resolve(row.node).then(run)),
      ),
    ),
  );
}

export async function tick({ root, entry }: Node, done: boolean): Promise<void> {
  if (entry) await root.memory.call("tick", { id: entry.id, done }).finally(() => root.refresh());
}
