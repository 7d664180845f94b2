import * as vscode from "vscode";
import { LIMITS } from "../../api/limits";
import type { LineRange, WhyRequest } from "../../api/why";
import { rootContaining, type MemoryRoot } from "../roots/memory-root";

export interface AskedCode {
  root: MemoryRoot;
  request: WhyRequest;
}

/** A whole file, with its unsaved text. Nothing for one that is in none of the folders. */
export function codeAt(uri: vscode.Uri, roots: readonly MemoryRoot[]): AskedCode | undefined {
  const root = rootContaining(uri, roots);
  const unsaved = vscode.workspace.textDocuments.find((each) => each.isDirty && each.uri.toString() === uri.toString());
  return root && { root, request: { file: root.pathOf(uri), text: unsaved?.getText().slice(0, LIMITS.sourceBytes + 1) } };
}

export function selectedCode(roots: readonly MemoryRoot[]): AskedCode | undefined {
  const editor = vscode.window.activeTextEditor;
  const code = editor && codeAt(editor.document.uri, roots);
  return code && { ...code, request: { ...code.request, lines: selectedLines(editor) } };
}

/** The selected lines without the blank ones at either end, or the cursor's. */
export function selectedLines({ document, selection }: vscode.TextEditor): LineRange {
  const selected = document.getText(selection);
  const breaks = (part: string): number => part.split("\n").length - 1;
  const startLine = selection.start.line + 1 + breaks(selected.slice(0, Math.max(0, selected.search(/\S/))));
  return { startLine, endLine: startLine + breaks(selected.trim()) };
}
