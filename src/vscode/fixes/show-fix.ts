import * as vscode from "vscode";
import { offer, reportFailure } from "../feedback/report-failure";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { fixDocument } from "./fix-text";

const SCHEME = "memory-fix";

/** Names a fix in a way that outlasts the window, and the reopening of its folder's memory. */
export function fixUri(root: MemoryRoot, id: string): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: "/Proven fix.diff", query: JSON.stringify([root.path, id]) });
}

/** Shows a fix as a read-only diff, with a button to mark it wrong. */
export function serveFixes(roots: MemoryRoots): vscode.Disposable {
  const locate = async (uri: vscode.Uri): Promise<{ root?: MemoryRoot; id: string }> => {
    const [folder, id] = JSON.parse(uri.query) as string[];
    return { root: await roots.at(folder), id };
  };
  const markWrong = async (uri: vscode.Uri, wrong: boolean): Promise<void> => {
    const { root, id } = await locate(uri);
    await root?.change("markFix", { id, wrong });
    if (root && wrong) offer("The fix is marked wrong, and will not be offered again.", "Undo", () => markWrong(uri, false));
  };
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      async provideTextDocumentContent(uri) {
        const { root, id } = await locate(uri);
        const fix = (await root?.memory.call("fixes", { id }))?.fixes.at(0);
        return fix ? fixDocument(fix) : "# Memory no longer holds this fix.\n";
      },
    }),
    vscode.commands.registerCommand("memory.markFixWrong", (uri: unknown = vscode.window.activeTextEditor?.document.uri) =>
      uri instanceof vscode.Uri && uri.scheme === SCHEME ? reportFailure(markWrong(uri, true)) : undefined,
    ),
  );
}
