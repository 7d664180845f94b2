import * as vscode from "vscode";
import { EXTENSION_ID } from "../../api/names";
import { holdsOwnNote } from "../../workspace/memory-folder";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { isPaused, isRecording } from "../roots/root-state";

const WALKTHROUGH = `${EXTENSION_ID}#start`;
const TICKED = "tickedSteps";

/** The steps that the memory itself shows to be done, however that came about. */
const IS_DONE: Record<string, (root: MemoryRoot) => boolean> = {
  start: ({ status }) => status?.started ?? false,
  remember: (root) => (root.status?.started ?? false) && holdsOwnNote(root.uriOf(root.memoryFolder).fsPath),
  record: (root) => isRecording(root) || isPaused(root),
};

export async function openWalkthrough(): Promise<void> {
  await wake();
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", WALKTHROUGH);
}

/** The editor ticks a step only for what happens after it has read the walkthrough, which it does on first use. */
export function tickDoneSteps(roots: MemoryRoots, state: vscode.Memento): vscode.Disposable {
  void wake();
  const ticked = (): string[] => state.get<string[]>(TICKED, []);
  return roots.onDidChange(async () => {
    for (const [step, isDone] of Object.entries(IS_DONE)) {
      for (const root of roots.all) {
        // Once, so that a step that the user unticks stays so.
        if (ticked().includes(step) || !isDone(root)) continue;
        await mark("Complete", step);
        await state.update(TICKED, [...new Set([...ticked(), step])]);
      }
    }
  });
}

/** Unticking a step that does not exist has the editor read the walkthroughs. Until then it would open its own. */
function wake(): Promise<unknown> {
  return mark("Incomplete", "none");
}

/** The editor keeps the mark of a step that it has not read yet, though the command fails. */
function mark(as: "Complete" | "Incomplete", step: string): Promise<unknown> {
  return Promise.allSettled([vscode.commands.executeCommand(`welcome.markStep${as}`, `${WALKTHROUGH}#${step}`)]);
}
