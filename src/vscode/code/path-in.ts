import { relative, sep } from "node:path";
import type * as vscode from "vscode";
import type { MemoryRoot } from "../roots/memory-root";

/** The engine knows the folder by its real path, so it is given relative ones. */
export function pathIn(root: MemoryRoot, uri: vscode.Uri): string {
  return relative(root.folder.uri.fsPath, uri.fsPath).replaceAll(sep, "/");
}
