import * as vscode from "vscode";
import { commitPath } from "../../api/commits";
import { placeText } from "../../api/why-text";
import { MemoryError } from "../../platform/errors";
import type { Recorders } from "../capture/recorders";
import { requireRoots } from "../roots/pick-root";
import { reportFailure } from "../feedback/report-failure";
import { openNote } from "../notes/open-note";
import type { MemoryRoots } from "../roots/memory-roots";
import { inert } from "../text/plain-text";
import { codeAt, selectedCode, type AskedCode } from "./selected-code";
import { whyRows, type WhyRow } from "./why-rows";

/** One list, for the selected lines or for a whole file. */
export function serveWhy(roots: MemoryRoots, recorders: Recorders): vscode.Disposable {
  const show = async (code: AskedCode | undefined): Promise<void> => {
    if (!code) throw new MemoryError("usage", "Open or choose a file of this workspace to see why it is as it is.");
    const { root, request } = code;
    const listed = async (): Promise<(vscode.QuickPickItem & WhyRow)[]> => {
      await recorders.of(root)?.flush();
      const rows = whyRows(await root.memory.call("why", request));
      return rows.map((row) => (row.isHeading ? { ...row, kind: vscode.QuickPickItemKind.Separator } : row));
    };
    const chosen = await vscode.window.showQuickPick(listed(), {
      title: inert(request.lines ? `Why ${placeText(request)} is like this` : `History of ${request.file}`),
      placeHolder: "Type to filter. Enter opens the commit's message, the note or the record.",
      matchOnDescription: true,
      matchOnDetail: true,
    });
    if (chosen?.widens) await show({ root, request: { ...request, lines: undefined } });
    if (chosen?.commit) await openNote(root.uriOf(commitPath(chosen.commit.commit), request.file), 1);
    if (chosen?.place) await openNote(root.uriOf(chosen.place.path), chosen.place.startLine);
  };

  return vscode.Disposable.from(
    vscode.commands.registerCommand("memory.why", () => reportFailure(requireRoots(roots).then((all) => show(selectedCode(all))))),
    vscode.commands.registerCommand("memory.fileHistory", (given: unknown) => {
      const uri = given instanceof vscode.Uri ? given : vscode.window.activeTextEditor?.document.uri;
      return reportFailure(requireRoots(roots).then((all) => show(uri && codeAt(uri, all))));
    }),
  );
}
