import * as vscode from "vscode";
import { createMemoryParticipant } from "./chat/memory-participant";
import { registerCommands } from "./commands/register-commands";
import { offerToStart } from "./commands/start";
import { EngineHost } from "./host/engine-host";
import { MemoryRoots } from "./roots/memory-roots";
import { shareUserSettings } from "./roots/share-user-settings";
import { createMemoryTree } from "./sidebar/memory-tree";
import { trackContextKeys } from "./status/context-keys";
import { createStatusItem } from "./status/status-item";

/** Only wires the adapters together. Nothing here waits for the engine. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Memory", { log: true });
  const host = new EngineHost(context.asAbsolutePath("dist"), log);
  const roots = new MemoryRoots(host, log);
  context.subscriptions.push(
    roots,
    host,
    registerCommands(roots, log),
    trackContextKeys(roots),
    createStatusItem(roots),
    createMemoryTree(roots),
    createMemoryParticipant(roots, vscode.Uri.joinPath(context.extensionUri, "media", "icon.png")),
    offerToStart(roots, context.globalState),
    shareUserSettings(context.globalState, log),
    log,
  );
}
