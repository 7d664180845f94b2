import * as vscode from "vscode";
import { homedir } from "node:os";
import { join } from "node:path";
import { localDay } from "../../platform/local-time";
import { count } from "../../platform/strings";
import type { MemoryRoot } from "../roots/memory-root";
import { inert } from "../text/plain-text";
import { pickRoot } from "../roots/pick-root";

const FILTERS = { Backup: ["zip"] };

export async function askWhereToBackUp(title: string, name: string): Promise<string | undefined> {
  const defaultUri = vscode.Uri.file(join(homedir(), `${name}-memory.zip`));
  return (await vscode.window.showSaveDialog({ title, defaultUri, filters: FILTERS }))?.fsPath;
}

export async function askForBackup(title: string): Promise<string | undefined> {
  return (await vscode.window.showOpenDialog({ title, filters: FILTERS }))?.[0].fsPath;
}

export async function backUp(roots: readonly MemoryRoot[]): Promise<void> {
  const root = await pickRoot(roots, "Back up which folder's memory?");
  const file = root && (await askWhereToBackUp("Back Up Memory", root.name));
  if (!root || !file) return;
  const { files } = await root.memory.call("backup", file);
  void vscode.window.showInformationMessage(
    `Backed up ${count(files, "file")}. The backup holds your recorded work, so keep it out of git.`,
  );
}

/** What vanished, if anything has, and otherwise a deleted note or a backup. */
export async function restore(roots: readonly MemoryRoot[]): Promise<void> {
  const wiped = roots.filter(({ status }) => status?.vanished);
  const root = await pickRoot(wiped.length > 0 ? wiped : roots, "Restore which folder's memory?");
  const request = root && (wiped.length > 0 ? {} : await pickWhatToRestore(root));
  if (!root || !request) return;
  const { restored, beside } = await root.change("restore", request);
  const both = beside.length > 0 ? ` Where a file here differed, both are kept: ${beside.slice(0, 3).join(", ")}.` : "";
  void vscode.window.showInformationMessage(inert(`Restored ${count(restored.length + beside.length, "file")}.${both}`));
}

export async function offerToRestore(root: MemoryRoot, current: () => Promise<MemoryRoot[]>): Promise<void> {
  const answer = await vscode.window.showWarningMessage(
    inert(`${count(root.status?.vanished ?? 0, "file")} of ${root.name}'s memory vanished, as after git clean. A copy was kept.`),
    "Restore",
    "Discard…",
  );
  if (answer === "Restore") await restore((await current()).filter(({ status }) => status?.vanished));
  if (answer !== "Discard…" || !(await vscode.window.showWarningMessage("Delete the only copy of those files?", { modal: true }, "Delete")))
    return;
  for (const each of await current()) await each.change("restore", { discard: true });
}

export async function offerToRepair(roots: MemoryRoot[]): Promise<void> {
  for (const root of roots) {
    const problem = `In ${root.name}, the memory shares ${root.memoryFolder}/ with the project's own files, so git may be ignoring new ones.`;
    if (await vscode.window.showWarningMessage(inert(problem), "Move the Memory and Reload")) await repair([root]);
  }
}

export async function repair(roots: readonly MemoryRoot[]): Promise<void> {
  const moved = await Promise.all(roots.map((root) => root.memory.call("repair")));
  if (moved.some(Boolean)) await vscode.commands.executeCommand("workbench.action.reloadWindow");
  else void vscode.window.showInformationMessage("The memory has its folder to itself. Nothing to change.");
}

async function pickWhatToRestore(root: MemoryRoot): Promise<{ file?: string; deleted?: string[] } | undefined> {
  const notes = (await root.memory.call("deletedNotes")).map(({ path, time }) => ({
    label: inert(path),
    description: `deleted ${localDay(new Date(time))}`,
    deleted: [path],
  }));
  const backup = { label: "A backup…", deleted: undefined };
  const chosen = notes.length > 0 ? await vscode.window.showQuickPick([backup, ...notes.reverse()], { title: "Restore" }) : backup;
  if (chosen !== backup) return chosen && { deleted: chosen.deleted };
  const file = await askForBackup("Restore a Backup of Memory");
  return file === undefined ? undefined : { file };
}
