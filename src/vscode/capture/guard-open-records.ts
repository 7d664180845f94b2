import * as vscode from "vscode";
import { reportFailure } from "../feedback/report-failure";
import type { HookManager } from "../hooks/hook-manager";
import type { MemoryRoots } from "../roots/memory-roots";

/** Ends a session as soon as someone types in its record. Later events then go to a new file, and saving overwrites none of them. */
export function guardOpenRecords(roots: MemoryRoots, hooks: HookManager): vscode.Disposable {
  const handled = new WeakSet<vscode.TextDocument>();
  return vscode.workspace.onDidChangeTextDocument(({ document }) => {
    if (!document.isDirty) return void handled.delete(document);
    if (document.uri.scheme !== "file" || handled.has(document)) return;
    for (const root of roots.all) {
      const open = root.status?.capture.sessions.find(({ path }) => root.uriOf(path).fsPath === document.uri.fsPath);
      if (!open) continue;
      handled.add(document);
      // Not through the recorder, which would first append what is waiting.
      void reportFailure(hooks.emit(root.path, [{ type: "session_end", agent: open.agent, session: open.session }]));
    }
  });
}
