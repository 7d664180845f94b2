import * as vscode from "vscode";
import type { MemoryRoots } from "../roots/memory-roots";

export function createMemoryPanel(_roots: MemoryRoots, _extensionUri: vscode.Uri): vscode.Disposable {
  return vscode.Disposable.from();
}
