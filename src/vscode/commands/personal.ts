import * as vscode from "vscode";
import { mkdirSync, watch } from "node:fs";
import type { Lesson } from "../../api/lessons";
import { causeOf } from "../../platform/errors";
import { OWNER_FOLDER } from "../../platform/owner-only";
import { count, oneLine } from "../../platform/strings";
import { personalDir } from "../../platform/user-paths";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { inert } from "../text/plain-text";
import { askForBackup, askWhereToBackUp } from "./backups";
import { tellRemembered } from "./remember";

/** Another window or a terminal may change them. */
export function followPersonalNotes(roots: MemoryRoots, log: vscode.LogOutputChannel): vscode.Disposable {
  const warn = (error: unknown): void => log.warn(`Changes to personal notes show only at the next refresh: ${causeOf(error)}.`);
  try {
    mkdirSync(personalDir(), OWNER_FOLDER);
    const watcher = watch(personalDir(), () => void refresh(roots.all)).on("error", warn);
    return new vscode.Disposable(() => watcher.close());
  } catch (error) {
    warn(error);
    return vscode.Disposable.from();
  }
}

/** Any folder's memory reaches them, and nothing is written in it. */
export async function rememberPersonal(roots: readonly MemoryRoot[]): Promise<void> {
  const text = await vscode.window.showInputBox({
    title: "Remember for All My Projects",
    placeHolder: "Never put Co-Authored-By in my commits",
    prompt: "Saves a personal note outside any project. Your agents are given it in every one.",
    ignoreFocusOut: true,
    validateInput: (typed) => (typed.trim() ? undefined : "Type something to remember."),
  });
  if (text === undefined) return;
  const note = await roots[0].memory.call("remember", { text, personal: true });
  await refresh(roots);
  tellRemembered("for all your projects", note, roots[0]);
}

export async function erasePersonal(root: MemoryRoot, { id, text }: Lesson): Promise<void> {
  const detail = oneLine(text, 300);
  if (!(await vscode.window.showWarningMessage("Erase this personal note for good?", { modal: true, detail }, "Erase"))) return;
  await root.change("erase", { id, confirmed: true });
}

export async function backUpPersonal([root]: readonly MemoryRoot[]): Promise<void> {
  const file = await askWhereToBackUp("Back Up Personal Notes", "personal");
  if (!file) return;
  const { files } = await root.memory.call("backup", file, { personal: true });
  void vscode.window.showInformationMessage(`Backed up ${count(files, "personal note")}.`);
}

export async function restorePersonal(roots: readonly MemoryRoot[]): Promise<void> {
  const file = await askForBackup("Restore Personal Notes");
  if (!file) return;
  const { restored, beside } = await roots[0].memory.call("restore", { file, personal: true });
  await refresh(roots);
  const both = beside.length > 0 ? " Where a note differed, the backup's waits under Personal for you to keep or discard." : "";
  void vscode.window.showInformationMessage(inert(`Restored ${count(restored.length + beside.length, "personal note")}.${both}`));
}

async function refresh(roots: readonly MemoryRoot[]): Promise<void> {
  await Promise.all(roots.map((root) => root.refresh()));
}
