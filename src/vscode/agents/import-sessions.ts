import * as vscode from "vscode";
import type { MemoryRoots } from "../roots/memory-roots";

export function offerImporting(_roots: MemoryRoots, _context: vscode.ExtensionContext): vscode.Disposable {
  return vscode.Disposable.from();
}
