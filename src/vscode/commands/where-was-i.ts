import * as vscode from "vscode";
import { NO_HANDOVER } from "../../api/delivery";
import { reportFailure } from "../feedback/report-failure";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { handoversOf } from "../tools/tool-memory";

const PAGE = vscode.Uri.from({ scheme: "memory-handover", path: "/Where Was I.md" });

/** Shows the hand-over as a read-only page. It holds no text of its own, so it follows forgetting and erasing. */
export function serveWhereWasI(roots: MemoryRoots): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  return vscode.Disposable.from(
    changed,
    roots.onDidChange(() => changed.fire(PAGE)),
    vscode.workspace.registerTextDocumentContentProvider(PAGE.scheme, {
      onDidChange: changed.event,
      provideTextDocumentContent: async () => pageText(await roots.ready()),
    }),
    vscode.commands.registerCommand("memory.whereWasI", () => {
      changed.fire(PAGE);
      return reportFailure(vscode.window.showTextDocument(PAGE));
    }),
  );
}

async function pageText(roots: readonly MemoryRoot[]): Promise<string> {
  const { handovers, failures } = await handoversOf(roots);
  const parts = handovers.flatMap(({ root, text }) => (text ? `${roots.length > 1 ? `# ${root.name}\n\n` : ""}${text}` : []));
  return `${[...(parts.length > 0 ? parts : [NO_HANDOVER]), ...failures].join("\n\n")}\n`;
}
