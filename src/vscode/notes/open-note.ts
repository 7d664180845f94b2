import * as vscode from "vscode";

/** A cursor at the start of a line counted from 1. */
export function cursorAt(line: number): vscode.Range {
  return new vscode.Range(line - 1, 0, line - 1, 0);
}

export async function openNote(uri: vscode.Uri, line: number, options: vscode.TextDocumentShowOptions = {}): Promise<vscode.TextEditor> {
  const editor = await vscode.window.showTextDocument(uri, { ...options, selection: cursorAt(line) });
  editor.revealRange(cursorAt(line), vscode.TextEditorRevealType.InCenter);
  return editor;
}
