import * as vscode from "vscode";
import { LIMITS } from "../../api/limits";
import type { WhyRequest } from "../../api/why";
import type { MemoryRoot } from "../roots/memory-root";

export interface AskedCode {
  root: MemoryRoot;
  request: WhyRequest;
}

/** A whole file, with its unsaved text. Nothing for one that is in none of the folders. */
export function codeAt(uri: vscode.Uri, roots: readonly MemoryRoot[]): AskedCode | undefined {
  const folder = vscode.workspace.getWorkspaceFolder(uri)?.uri.toString();
  const root = roots.find((each) => each.folder.uri.toString() === folder);
  const unsaved = vscode.workspace.textDocuments.find((each) => each.isDirty && each.uri.toString() === uri.toString());
  return root && { root, request: { file: root.pathOf(uri), text: unsaved?.getText().slice(0, LIMITS.sourceBytes + 1) } };
}

/** The selected lines, or the cursor's. */
export function selectedCode(roots: readonly MemoryRoot[]): AskedCode | undefined {
  const editor = vscode.window.activeTextEditor;
  const code = editor && codeAt(editor.document.uri, roots);
  if (!code) return undefined;
  const { start, end } = editor.selection;
  // A selection of whole lines ends at the start of the next.
  const endLine = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  return { ...code, request: { ...code.request, lines: { startLine: start.line + 1, endLine } } };
}
