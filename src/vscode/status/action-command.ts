import type * as vscode from "vscode";
import type { MemoryRoot } from "../roots/memory-root";
import type { StatusAction } from "./remedies";

export function commandFor(root: MemoryRoot, { title, command, path, text }: StatusAction): Required<Omit<vscode.Command, "tooltip">> {
  if (path !== undefined) return { title, command, arguments: [root.uriOf(path)] };
  if (text !== undefined) return { title, command, arguments: [text] };
  return { title, command, arguments: command.startsWith("memory.") && !command.endsWith(".focus") ? [root.path] : [] };
}
