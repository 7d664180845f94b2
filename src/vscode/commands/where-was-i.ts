import * as vscode from "vscode";
import { NO_HANDOVER } from "../../api/delivery";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { handoversOf } from "../tools/tool-memory";

const PAGE = vscode.Uri.from({ scheme: "memory-handover", path: "/Where Was I.md" });

/** Shows the hand-over as a read-only page. It holds no text of its own, so it follows forgetting and erasing. */
export class WhereWasI implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable;

  constructor(roots: MemoryRoots) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      roots.onDidChange(() => this.changed.fire(PAGE)),
      vscode.workspace.registerTextDocumentContentProvider(PAGE.scheme, {
        onDidChange: this.changed.event,
        provideTextDocumentContent: async () => pageText(await roots.ready()),
      }),
    );
  }

  async show(): Promise<void> {
    this.changed.fire(PAGE);
    await vscode.window.showTextDocument(PAGE);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

async function pageText(roots: readonly MemoryRoot[]): Promise<string> {
  const { handovers, failures } = await handoversOf(roots);
  const parts = handovers.flatMap(({ root, text }) => (text ? `${roots.length > 1 ? `# ${root.name}\n\n` : ""}${text}` : []));
  return `${[...(parts.length > 0 ? parts : [NO_HANDOVER]), ...failures].join("\n\n")}\n`;
}
