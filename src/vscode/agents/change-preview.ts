import * as vscode from "vscode";
import type { SetupPlan } from "../../agents/setup/setup";

const SCHEME = "memory-setup";
const REVIEW = "Review the Change";

/** Shows planned changes in the editor's own diff view. */
export class ChangePreview {
  private readonly texts = new Map<string, string>();
  private shown = 0;
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
  });

  /** Keeps the diff open until the question is answered. After `REVIEW`, the question returns when the diff is closed. */
  async during(
    title: string,
    { changes }: SetupPlan,
    ask: (...more: string[]) => PromiseLike<string | undefined>,
  ): Promise<string | undefined> {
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
      const answer = await ask(REVIEW);
      if (answer !== REVIEW) return answer;
      const reviewed = closing(title);
      vscode.window.setStatusBarMessage(`$(diff) Close “${title}” to go on`, reviewed);
      await reviewed;
      // A later showing has taken this one's place.
      return showing === this.shown ? await ask() : undefined;
    } finally {
      await vscode.window.tabGroups.close(tabsOf(title));
      for (const uri of rows.flat()) this.texts.delete(uri.toString());
    }
  }

  dispose(): void {
    this.provider.dispose();
  }
}

function tabsOf(title: string): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(({ label }) => label.startsWith(title)));
}

function closing(title: string): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (tabsOf(title).length > 0) return;
      listener.dispose();
      resolve();
    };
    const listener = vscode.window.tabGroups.onDidChangeTabs(check);
    check();
  });
}
