import * as vscode from "vscode";
import type { Fix } from "../../api/archive";
import { reportFailure } from "../feedback/report-failure";
import type { HookManager, ToolExecutedEvent } from "../hooks/hook-manager";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { offerText } from "./fix-text";
import { fixUri } from "./show-fix";

const NEVER_OFFER = "neverOfferFixes";

/** Tells of a proven fix when its error returns, once in a window. It only ever shows the fix. */
export function offerFixes(roots: MemoryRoots, hooks: HookManager, state: vscode.Memento): vscode.Disposable {
  const offered = new Set<string>();

  const turnOff = async (off: boolean): Promise<void> => {
    await state.update(NEVER_OFFER, off);
    await vscode.commands.executeCommand("setContext", "memory.fixOffersOff", off);
  };

  const offer = async (root: MemoryRoot, fix: Fix, uri: vscode.Uri): Promise<void> => {
    const text = offerText(fix, roots.all.length > 1 ? root.name : undefined);
    const answer = await vscode.window.showInformationMessage(text, "Show Fix", "Mark Wrong", "Never Offer Fixes");
    if (answer === "Show Fix") await vscode.window.showTextDocument(uri);
    if (answer === "Mark Wrong") await vscode.commands.executeCommand("memory.markFixWrong", uri);
    if (answer === "Never Offer Fixes") await turnOff(true);
  };

  const onToolExecuted = async (event: ToolExecutedEvent, folder: string): Promise<void> => {
    if (event.type !== "exec" || !event.output?.trim() || state.get(NEVER_OFFER)) return;
    const root = await roots.at(folder);
    if (!root || !(await root.memory.call("hasFailed", event))) return;
    const fix = (await root.memory.call("fix", event.output)).fixes.at(0);
    if (!fix) return;
    const uri = fixUri(root, fix.id);
    if (offered.has(uri.toString())) return;
    offered.add(uri.toString());
    void reportFailure(offer(root, fix, uri));
  };

  void vscode.commands.executeCommand("setContext", "memory.fixOffersOff", state.get(NEVER_OFFER, false));
  return vscode.Disposable.from(
    hooks.register({ onToolExecuted }),
    vscode.commands.registerCommand("memory.offerFixes", () => reportFailure(turnOff(false))),
  );
}
