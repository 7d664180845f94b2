import * as vscode from "vscode";
import type { Fix } from "../../engine/core/recall-api";
import { reportFailure } from "../commands/report-failure";
import type { HookManager, ToolExecutedEvent } from "../hooks/hook-manager";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { failureIn, fixDocument, offerText } from "./fix-text";

const SCHEME = "memory-fix";
const NEVER_OFFER = "neverOfferFixes";

/** Tells of a proven fix when its error returns, once in a window. It only ever shows the fix. */
export function offerFixes(roots: MemoryRoots, hooks: HookManager, state: vscode.Memento): vscode.Disposable {
  /** By the URI of the document that shows each. */
  const offered = new Map<string, Fix>();

  const turnOff = async (off: boolean): Promise<void> => {
    await state.update(NEVER_OFFER, off);
    await vscode.commands.executeCommand("setContext", "memory.fixOffersOff", off);
  };

  const rootAt = async (folder: string): Promise<MemoryRoot | undefined> =>
    (await roots.settled()).find((root) => root.folder.uri.fsPath === folder);

  const markWrong = async (folder: string, { id }: Fix): Promise<void> => {
    // The root may have been reopened while a notification was up.
    const mark = async (wrong: boolean): Promise<unknown> => (await rootAt(folder))?.memory.call("markFix", { id, wrong });
    if (!(await mark(true))) return;
    if (await vscode.window.showInformationMessage("The fix is marked wrong, and will not be offered again.", "Undo")) await mark(false);
  };

  const offer = async (root: MemoryRoot, fix: Fix, uri: vscode.Uri): Promise<void> => {
    const text = offerText(fix, roots.all.length > 1 ? root.name : undefined);
    const answer = await vscode.window.showInformationMessage(text, "Show Fix", "Mark Wrong", "Never Offer Fixes");
    if (answer === "Show Fix") await vscode.window.showTextDocument(uri);
    if (answer === "Mark Wrong") await markWrong(root.folder.uri.fsPath, fix);
    if (answer === "Never Offer Fixes") await turnOff(true);
  };

  const onToolExecuted = async (event: ToolExecutedEvent, folder: string): Promise<void> => {
    const error = failureIn(event);
    const root = error && !state.get(NEVER_OFFER) ? await rootAt(folder) : undefined;
    if (!error || !root) return;
    const fix = (await root.memory.call("fix", error)).fixes.at(0);
    if (!fix) return;
    const uri = vscode.Uri.from({ scheme: SCHEME, path: "/Proven fix.diff", query: JSON.stringify([folder, fix.id]) });
    if (offered.has(uri.toString())) return;
    offered.set(uri.toString(), fix);
    void reportFailure(offer(root, fix, uri));
  };

  void vscode.commands.executeCommand("setContext", "memory.fixOffersOff", state.get(NEVER_OFFER, false));
  return vscode.Disposable.from(
    hooks.register({ onToolExecuted }),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent(uri) {
        const fix = offered.get(uri.toString());
        return fix ? fixDocument(fix) : "# This fix was offered in an earlier window. `memory fix` looks it up again.\n";
      },
    }),
    // The notification is gone by the time that the diff has been read.
    vscode.commands.registerCommand("memory.markFixWrong", (uri: unknown = vscode.window.activeTextEditor?.document.uri) => {
      if (!(uri instanceof vscode.Uri)) return;
      const fix = offered.get(uri.toString());
      return fix && reportFailure(markWrong((JSON.parse(uri.query) as string[])[0], fix));
    }),
    vscode.commands.registerCommand("memory.offerFixes", () => reportFailure(turnOff(false))),
  );
}
