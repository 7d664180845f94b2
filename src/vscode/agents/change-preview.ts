import * as vscode from "vscode";
import type { SetupPlan } from "../../agents/setup/setup";

const SCHEME = "memory-setup";

/** Shows planned changes in the editor's own diff view. */
export class ChangePreview {
  private readonly texts = new Map<string, string>();
  private shown = 0;
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
  });

  /** Keeps the diff open until the question is answered. */
  async during<Answer>(title: string, { changes }: SetupPlan, ask: () => PromiseLike<Answer>): Promise<Answer> {
    // The editor caches a document by its address, so each showing has its own.
    const showing = ++this.shown;
    const side = (path: string, name: string, text = ""): vscode.Uri => {
      const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: `${name}-${showing}` });
      this.texts.set(uri.toString(), text.replace(/^\ufeff/, ""));
      return uri;
    };
    const rows = changes.map(({ path, file, before, after }) => [
      vscode.Uri.file(file),
      side(path, "before", before),
      side(path, "after", after),
    ]);
    await vscode.commands.executeCommand("vscode.changes", title, rows);
    try {
      return await ask();
    } finally {
      await vscode.window.tabGroups.close(
        vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(({ label }) => label.startsWith(title))),
      );
      for (const uri of rows.flat()) this.texts.delete(uri.toString());
    }
  }

  dispose(): void {
    this.provider.dispose();
  }
}
