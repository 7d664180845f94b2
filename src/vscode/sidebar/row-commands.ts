import * as vscode from "vscode";
import type { MarkedEntry } from "../../engine/core/entry";
import { confirmEntry, correctEntry, pinEntry, settleContradiction, shareEntry } from "../commands/entry-actions";
import { forgetEntry } from "../commands/forget";
import { reportFailure } from "../commands/report-failure";
import { fixDocument } from "../fixes/fix-text";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import type { Row } from "./live-tree";
import type { TreeNode } from "./tree-node";

type Node = TreeNode<MemoryRoot>;

const FIX_SCHEME = "memory-listed-fix";

/** The commands of a row's buttons and menu. The editor passes each the row. */
export function registerRowCommands(roots: MemoryRoots): vscode.Disposable {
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
    showFix,
    markFixWrong,
    showTimeline: ({ root, session }) => vscode.commands.executeCommand("memory.showTimeline", { folder: root.folder.uri.fsPath, session }),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(
        `memory.row.${name}`,
        (row?: Row<MemoryRoot>) => row?.node && reportFailure(Promise.resolve(row.node).then(run)),
      ),
    ),
    vscode.workspace.registerTextDocumentContentProvider(FIX_SCHEME, { provideTextDocumentContent: (uri) => fixText(roots, uri) }),
  );
}

export async function tick({ root, entry }: Node, done: boolean): Promise<void> {
  if (entry) await root.memory.call("tick", { id: entry.id, done }).finally(() => root.refresh());
}

async function showFix({ root, fix }: Node): Promise<void> {
  const query = JSON.stringify([root.folder.uri.fsPath, fix?.id]);
  await vscode.window.showTextDocument(vscode.Uri.from({ scheme: FIX_SCHEME, path: "/Proven fix.diff", query }));
}

/** Looked up afresh, so that its tab survives a reload. */
async function fixText(roots: MemoryRoots, uri: vscode.Uri): Promise<string> {
  const [folder, id] = JSON.parse(uri.query) as string[];
  const root = (await roots.settled()).find((each) => each.folder.uri.fsPath === folder);
  const fix = (await root?.memory.call("fixes", { limit: Number.MAX_SAFE_INTEGER }))?.fixes.find((each) => each.id === id);
  return fix ? fixDocument(fix) : "# Memory no longer holds this fix.\n";
}

async function markFixWrong({ root, fix }: Node): Promise<void> {
  if (!fix) return;
  const mark = (wrong: boolean): Promise<unknown> => root.memory.call("markFix", { id: fix.id, wrong }).finally(() => root.refresh());
  await mark(true);
  if (await vscode.window.showInformationMessage("The fix is marked wrong, and will not be offered again.", "Undo")) await mark(false);
}
