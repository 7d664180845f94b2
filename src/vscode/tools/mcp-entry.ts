import * as vscode from "vscode";
import { parse } from "jsonc-parser";
import { fieldsOf } from "../../agents/fields";
import { EDITORS_FILE } from "../../agents/hosts/copilot";
import { PORTABLE_FILE, SERVER_NAME } from "../../agents/hosts/host";
import { decodeText } from "../../platform/decode-text";
import { coalesced } from "../../platform/serial-queue";

/** An editor before 1.118 does not read the portable file, and would be left with no tools. */
const FILES = vscode.version.localeCompare("1.118", "en", { numeric: true }) < 0 ? [EDITORS_FILE] : [EDITORS_FILE, PORTABLE_FILE];

/** Hides our tools while a folder registers the MCP server, so that a model is not offered each of them twice. */
export function yieldToMcpServer(): vscode.Disposable {
  const publish = coalesced(async () => {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const registered = await Promise.all(folders.flatMap((folder) => FILES.map((file) => registersServer(folder, file))));
    await vscode.commands.executeCommand("setContext", "memory.toolsServedByMcp", registered.includes(true));
  });
  const update = (): void => void publish().catch(() => {});
  // A deleted folder is reported without its files.
  const watcher = vscode.workspace.createFileSystemWatcher(`{**/.vscode,${FILES.map(({ path }) => `**/${path}`).join()}}`);
  update();
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(update),
    watcher.onDidChange(update),
    watcher.onDidDelete(update),
    vscode.workspace.onDidChangeWorkspaceFolders(update),
  );
}

async function registersServer({ uri }: vscode.WorkspaceFolder, { path, key }: (typeof FILES)[number]): Promise<boolean> {
  try {
    const text = decodeText(Buffer.from(await vscode.workspace.fs.readFile(vscode.Uri.joinPath(uri, path))));
    return Boolean(fieldsOf(fieldsOf(parse(text))[key])[SERVER_NAME]);
  } catch {
    return false;
  }
}
