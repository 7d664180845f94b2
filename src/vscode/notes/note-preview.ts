import * as vscode from "vscode";
import type { Hit } from "../../engine/core/api";
import { openNote } from "./open-note";

const SETTLE_MS = 150;

/** Shows the note under the cursor behind a quick pick, and puts the editors back afterwards. */
export class NotePreview {
  private readonly origin = vscode.window.activeTextEditor;
  private readonly originSelection = this.origin?.selection;
  private readonly group = vscode.window.tabGroups.activeTabGroup;
  private readonly openBefore = new Set(this.group.tabs.map(fileOf));
  private readonly shown = new Set<string | undefined>();
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.rangeHighlightForeground"),
  });
  private timer?: NodeJS.Timeout;
  private showing = Promise.resolve();

  show(uri: vscode.Uri, hit: Hit): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      // A note that has just been deleted simply has no preview.
      this.showing = this.showing.then(() => this.reveal(uri, hit)).catch(() => undefined);
    }, SETTLE_MS);
  }

  /** Closes the tabs that only the preview opened. With no `chosen` note, goes back to where the user was. */
  async end(chosen?: vscode.Uri): Promise<void> {
    clearTimeout(this.timer);
    await this.showing;
    this.highlight.dispose();
    if (this.shown.size === 0) return;
    const ours = (file?: string): boolean => this.shown.has(file) && !this.openBefore.has(file) && file !== chosen?.toString();
    await vscode.window.tabGroups.close(
      this.group.tabs.filter((tab) => !tab.isDirty && ours(fileOf(tab))),
      true,
    );
    if (chosen || this.origin?.viewColumn === undefined) return;
    await vscode.window.showTextDocument(this.origin.document.uri, { viewColumn: this.origin.viewColumn, selection: this.originSelection });
  }

  private async reveal(uri: vscode.Uri, hit: Hit): Promise<void> {
    this.shown.add(uri.toString());
    const editor = await openNote(uri, hit.matchLine, { preview: true, preserveFocus: true, viewColumn: this.group.viewColumn });
    editor.setDecorations(this.highlight, [new vscode.Range(hit.startLine - 1, 0, hit.endLine - 1, 0)]);
  }
}

function fileOf({ input }: vscode.Tab): string | undefined {
  return input instanceof vscode.TabInputText ? input.uri.toString() : undefined;
}
