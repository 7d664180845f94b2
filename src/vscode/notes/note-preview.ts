import * as vscode from "vscode";
import type { Hit } from "../../api/search";
import { openNote } from "./open-note";

const SETTLE_MS = 150;

/** Shows the note under the cursor behind a quick pick, and puts the editors back afterwards. */
export class NotePreview {
  private readonly origin = vscode.window.activeTextEditor;
  private readonly originSelection = this.origin?.selection;
  private readonly column = vscode.window.tabGroups.activeTabGroup.viewColumn;
  private readonly openBefore = new Set(tabsIn(this.column).map(fileOf));
  private readonly shown = new Set<string | undefined>();
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.rangeHighlightForeground"),
  });
  private clicked = false;
  private readonly clicks = vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
    this.clicked ||= kind === vscode.TextEditorSelectionChangeKind.Mouse;
  });
  private wanted?: Hit;
  private timer?: NodeJS.Timeout;
  private showing = Promise.resolve();

  show(uri: vscode.Uri, hit: Hit): void {
    clearTimeout(this.timer);
    this.wanted = hit;
    this.timer = setTimeout(() => {
      // A slow editor skips the notes that the cursor has left. One that has just been deleted simply has no preview.
      this.showing = this.showing.then(() => (this.wanted === hit ? this.reveal(uri, hit) : undefined)).catch(() => undefined);
    }, SETTLE_MS);
  }

  /** Closes the tabs that only the preview opened. With no `chosen` note, goes back to where the user was. */
  async end(chosen?: vscode.Uri): Promise<void> {
    clearTimeout(this.timer);
    this.wanted = undefined;
    await this.showing;
    this.highlight.dispose();
    this.clicks.dispose();
    // A click into the previewed note means that the user wants to stay there.
    if (this.shown.size === 0 || this.clicked) return;
    if (!chosen && this.origin?.viewColumn !== undefined) {
      await vscode.window.showTextDocument(this.origin.document.uri, {
        viewColumn: this.origin.viewColumn,
        selection: this.originSelection,
      });
    }
    const ours = (file?: string): boolean => this.shown.has(file) && !this.openBefore.has(file) && file !== chosen?.toString();
    const tabs = tabsIn(this.column).filter((tab) => !tab.isDirty && ours(fileOf(tab)));
    await vscode.window.tabGroups.close(tabs, true);
  }

  private async reveal(uri: vscode.Uri, hit: Hit): Promise<void> {
    this.shown.add(uri.toString());
    const editor = await openNote(uri, hit.matchLine, { preview: true, preserveFocus: true, viewColumn: this.column });
    editor.setDecorations(this.highlight, [new vscode.Range(hit.startLine - 1, 0, hit.endLine - 1, 0)]);
  }
}

/** Looked up each time, because the editor replaces its group objects. */
function tabsIn(column: vscode.ViewColumn): readonly vscode.Tab[] {
  return vscode.window.tabGroups.all.find((group) => group.viewColumn === column)?.tabs ?? [];
}

function fileOf({ input }: vscode.Tab): string | undefined {
  return input instanceof vscode.TabInputText ? input.uri.toString() : undefined;
}
