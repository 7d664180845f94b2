import * as vscode from "vscode";
import type { Recorders } from "../capture/recorders";
import type { MemoryRoots } from "../roots/memory-roots";

export function showNotesOnCode(_roots: MemoryRoots, _recorders: Recorders): vscode.Disposable {
  return vscode.Disposable.from();
}
