import * as vscode from "vscode";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { canStart } from "../roots/root-state";
import { inert } from "../text/plain-text";
import { pickRoot } from "./pick-root";
import { reportFailure } from "./report-failure";

const OFFERED = "offeredToStart";
const NEVER_OFFER = "neverOfferToStart";

export async function startMemory(root: MemoryRoot): Promise<void> {
  await root.memory.call("init");
  await root.refresh();
}

export async function pickAndStart(roots: readonly MemoryRoot[]): Promise<void> {
  const root = await pickRoot(roots.filter(canStart), "Start a memory in which folder?");
  if (root) await startMemory(root);
}

/** Asks once for each folder that has no memory. The answer is kept by the editor, not in the folder. */
export function offerToStart(roots: MemoryRoots, state: vscode.Memento): vscode.Disposable {
  return roots.onDidChange(() => {
    if (state.get(NEVER_OFFER) || !roots.all.every((root) => root.status ?? root.failure)) return;
    const keyOf = (root: MemoryRoot): string => `${OFFERED}:${root.folder.uri.fsPath}`;
    const unasked = roots.all.filter((root) => canStart(root) && !state.get(keyOf(root)));
    for (const root of unasked) void state.update(keyOf(root), true);
    if (unasked.length > 0) void reportFailure(ask(unasked, roots, state));
  });
}

async function ask(unasked: MemoryRoot[], roots: MemoryRoots, state: vscode.Memento): Promise<void> {
  const names = new Intl.ListFormat("en", { type: "disjunction" }).format(unasked.map((root) => root.name));
  const message = `Start a memory in ${names}? Notes are kept as Markdown in ${unasked[0].settings.folder}/, and a search model is downloaded once.`;
  const answer = await vscode.window.showInformationMessage(inert(message), "Start Memory", "Not Here", "Never Ask");
  if (answer === "Never Ask") await state.update(NEVER_OFFER, true);
  if (answer !== "Start Memory") return;
  // The roots may have been reopened while the question was up.
  await pickAndStart((await roots.ready()).filter((root) => unasked.some(({ folder }) => folder.uri.fsPath === root.folder.uri.fsPath)));
}
