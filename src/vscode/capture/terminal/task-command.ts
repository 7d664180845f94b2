import { resolve } from "node:path";
import * as vscode from "vscode";

export interface TaskCommand {
  command: string;
  cwd?: vscode.Uri;
}

/** A task as the command that one would type. A task that an extension runs by itself has none. */
export function taskCommand({ execution, scope }: vscode.Task): TaskCommand | undefined {
  const folder = typeof scope === "object" ? scope.uri : vscode.workspace.workspaceFolders?.[0]?.uri;
  const filled = (text: string): string => text.replace(/\$\{workspace(?:Folder|Root)\}/g, () => folder?.fsPath ?? ".");
  if (!(execution instanceof vscode.ProcessExecution || execution instanceof vscode.ShellExecution)) return undefined;
  const [program = "", line] =
    execution instanceof vscode.ProcessExecution ? [execution.process] : [execution.command, execution.commandLine];
  const words = [program, ...(execution.args ?? [])].map((word) => filled(typeof word === "string" ? word : word.value));
  const cwd = filled(execution.options?.cwd ?? ".");
  return {
    command: line ? filled(line) : words.map((word) => (/[\s"']/.test(word) ? JSON.stringify(word) : word)).join(" "),
    cwd: folder && !cwd.includes("${") ? vscode.Uri.file(resolve(folder.fsPath, cwd)) : folder,
  };
}
