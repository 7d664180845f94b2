import * as vscode from "vscode";
import { factsLine } from "../../api/labels";
import { describePartial, STILL_FOUND } from "../../api/profiles";
import type { MemoryRoot } from "../roots/memory-root";
import { inert } from "../text/plain-text";
import { pickRoot } from "../roots/pick-root";

interface ProfileItem extends vscode.QuickPickItem {
  run?: () => PromiseLike<unknown>;
}

/** Asks first, if the profile forgets entries or holds only part of them. */
export async function switchProfile(root: MemoryRoot, name: string): Promise<void> {
  const { leavesOut, active } = (await root.memory.call("profiles")).profiles.find((each) => each.name === name) ?? {};
  if (leavesOut && !active) {
    const question = `${describePartial(name)} Use it?`;
    if (!(await vscode.window.showWarningMessage(question, { modal: true, detail: `${leavesOut} ${STILL_FOUND}` }, "Use It"))) return;
  }
  await root.configure("profile", name);
}

export async function chooseProfile(roots: readonly MemoryRoot[]): Promise<void> {
  const root = await pickRoot(roots, "Choose the profile of which folder?");
  if (!root) return;
  const { profiles, warnings } = await root.memory.call("profiles");
  const usable = profiles
    .toSorted((a, b) => Number(b.active) - Number(a.active) || Number(Boolean(b.path)) - Number(Boolean(a.path)))
    .map(({ name, structure, description, leavesOut, active, path }) => ({
      label: inert(name),
      description: factsLine([structure, path && "your own", active && "in use"]),
      detail: inert([description, leavesOut].filter(Boolean).join(". ")),
      run: () => switchProfile(root, name),
    }));
  const faulty = warnings.map(({ path, message }) => ({
    label: `$(warning) ${inert(path)}`,
    description: "→ Open the file",
    detail: inert(message),
    run: () => vscode.commands.executeCommand("vscode.open", root.uriOf(path)),
  }));
  const compare = {
    label: "$(split-horizontal) Compare them on a query…",
    run: () => vscode.commands.executeCommand("memory.compareProfiles", root.path),
  };
  const picked = await vscode.window.showQuickPick<ProfileItem>(
    [...usable, ...faulty, { label: "", kind: vscode.QuickPickItemKind.Separator }, compare],
    {
      title: "Memory Profile",
      placeHolder: "How memory is searched. Your notes stay as they are, and only default holds commits",
      matchOnDescription: true,
      matchOnDetail: true,
    },
  );
  await picked?.run?.();
}
