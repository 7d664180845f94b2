import * as vscode from "vscode";
import type { MemoryRoot } from "../roots/memory-root";
import { canStart } from "../roots/root-state";
import { pickRoot } from "./pick-root";

export async function startMemory(root: MemoryRoot): Promise<void> {
  await root.memory.call("init");
  await root.refresh();
}

/** `recording` is the user's answer, if they were asked. It goes first, or the new memory would raise the question again. */
export async function pickAndStart(roots: readonly MemoryRoot[], recording?: "agree" | "decline"): Promise<void> {
  // The walkthrough's button, and an offer that is still on show, are there whether or not they apply.
  if (roots.length > 0 && roots.every(({ status }) => status?.started)) {
    if (recording) await Promise.all(roots.map((root) => root.setRecording(recording)));
    else void vscode.window.showInformationMessage("Memory is already started here.");
    return;
  }
  const root = await pickRoot(roots.filter(canStart), "Start a memory in which folder?");
  if (!root) return;
  if (recording) await root.memory.call("setRecording", recording);
  await startMemory(root);
}
