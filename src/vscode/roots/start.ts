import * as vscode from "vscode";
import { describeFound } from "../../api/found-text";
import type { MemoryRoot } from "./memory-root";
import { canStart, isRecording, isUnasked } from "./root-state";
import { inert } from "../text/plain-text";
import { pickRoot } from "./pick-root";
import { offer } from "../feedback/report-failure";

export async function startMemory(root: MemoryRoot): Promise<void> {
  const { found } = await root.change("init");
  // Importing turns recording on, so it is not offered to someone who has just said no.
  const mayImport = isRecording(root) || isUnasked(root);
  const sentences = [describeFound(found), mayImport && "If an agent has worked here before, its past sessions can be imported."].filter(
    Boolean,
  );
  if (sentences.length === 0) return;
  const text = `Memory has started in ${root.name}. ${sentences.join(" ")}`;
  if (mayImport) offer(text, "Import Past Sessions", () => vscode.commands.executeCommand("memory.importSessions", root.path));
  else void vscode.window.showInformationMessage(inert(text));
}

/** `recording` is the user's answer, if they were asked. It goes first, or the new memory would raise the question again. */
export async function pickAndStart(roots: readonly MemoryRoot[], recording?: "agree" | "decline"): Promise<void> {
  // The walkthrough's button, and an offer that is still on show, are there whether or not they apply.
  if (roots.length > 0 && roots.every(({ status }) => status?.started)) {
    if (recording) await Promise.all(roots.map((root) => root.change("setRecording", recording)));
    else void vscode.window.showInformationMessage("Memory is already started here.");
    return;
  }
  const root = await pickRoot(roots.filter(canStart), "Start a memory in which folder?");
  if (!root) return;
  if (recording) await root.memory.call("setRecording", recording);
  await startMemory(root);
}
