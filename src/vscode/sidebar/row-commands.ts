import * as vscode from "vscode";
import type { Placed } from "../../api/curation";
import { actOnce } from "../feedback/act-once";
import { ENTRY_ACTIONS } from "../code/entry-actions";
import { LESSON_ACTIONS } from "../commands/lesson-actions";
import { reportFailure } from "../feedback/report-failure";
import { settleContradiction } from "../commands/settle-contradiction";
import { fixUri } from "../fixes/show-fix";
import { assertSaved } from "../notes/open-note";
import type { TreeRow } from "./live-tree";
import type { TreeNode } from "./tree-node";

/** The commands of a row's buttons and menu. The editor passes each the row. `stepOff` is told of a row that is about to go. */
export function registerRowCommands(stepOff: (row: TreeRow) => void): vscode.Disposable {
  const onEntry = Object.entries(ENTRY_ACTIONS).map(
    ([name, act]) => [name, ({ root, entry }: TreeNode) => entry && act(root, entry)] as const,
  );
  const onLesson = Object.entries(LESSON_ACTIONS).map(
    ([name, act]) => [`${name}Lesson`, ({ root, lesson }: TreeNode) => lesson && act(root, lesson)] as const,
  );
  const commands: Record<string, (node: TreeNode, row: TreeRow) => unknown> = {
    ...Object.fromEntries([...onEntry, ...onLesson]),
    reviewLessons: ({ root }) => vscode.commands.executeCommand("memory.reviewLessons", root.path),
    settle: ({ root, entry }, row) => entry && settleContradiction(root, entry, () => stepOff(row)),
    tick: (node) => tickRow(node, true),
    untick: (node) => tickRow(node, false),
    showFix: ({ root, fix }) => fix && vscode.window.showTextDocument(fixUri(root, fix.id)),
    markFixWrong: ({ root, fix }) => fix && vscode.commands.executeCommand("memory.markFixWrong", fixUri(root, fix.id)),
    showTimeline: ({ root, session }) => vscode.commands.executeCommand("memory.showTimeline", { folder: root.path, session }),
  };
  const perform = async (name: string, row: TreeRow): Promise<void> => {
    const { root, entry, lesson, fix } = row.node;
    await actOnce(root, (entry ?? lesson ?? fix ?? row).id, name, () => {
      if (removes(name, row)) stepOff(row);
      return commands[name](row.node, row);
    });
  };
  return vscode.Disposable.from(
    ...Object.keys(commands).map((name) =>
      vscode.commands.registerCommand(`memory.row.${name}`, (row?: TreeRow) => row?.node && reportFailure(perform(name, row))),
    ),
  );
}

function removes(command: string, { node, parent }: TreeRow): boolean {
  if (command === "share") return node.traits?.includes("inbox") ?? false;
  if (command === "confirm") return parent?.node.key === "stale";
  return command === "forget" || command === "discardLesson" || command === "markFixWrong";
}

/** Ticking changes an entry's id, and its row may be clicked again before it has the new one. */
const ticked = new WeakMap<Placed, Promise<Placed>>();

export async function tickRow({ root, entry }: TreeNode, done: boolean): Promise<void> {
  if (!entry) return;
  assertSaved(root, entry);
  const before = ticked.get(entry) ?? Promise.resolve(entry);
  const after = before.then(({ id }) => root.memory.call("tick", { id, done }));
  ticked.set(
    entry,
    after.catch(() => before),
  );
  await after.finally(() => root.refresh());
}
