import * as vscode from "vscode";
import { offerConnecting } from "./agents/connect-agent";
import { offerImporting } from "./agents/import-sessions";
import { createApi, type MemoryApi } from "./api/extension-api";
import { guardOpenRecords } from "./capture/guard-open-records";
import { Recorders } from "./capture/recorders";
import { TypedLines } from "./capture/terminal/typed-lines";
import { watchCommands } from "./capture/terminal/watch-commands";
import { watchFiles } from "./capture/watch-files";
import { ChatAccess } from "./chat/chat-access";
import { createMemoryParticipant } from "./chat/memory-participant";
import { showNotesOnCode } from "./code/notes-on-code";
import { makeOffers } from "./commands/offers";
import { registerCommands } from "./register-commands";
import { tickDoneSteps } from "./commands/walkthrough";
import { serveWhereWasI } from "./commands/where-was-i";
import { offerFixes } from "./fixes/offer-fixes";
import { serveFixes } from "./fixes/show-fix";
import { serveCommits } from "./notes/commit-pages";
import { EngineHost } from "./host/engine-host";
import { createMemoryPanel } from "./panel/memory-panel";
import { shareUserSettings } from "./roots/editor-settings";
import { MemoryRoots } from "./roots/memory-roots";
import { createMemoryTree } from "./sidebar/memory-tree";
import { GapWatcher } from "./status/gap-watcher";
import { createStatusItem, trackContextKeys } from "./status/status-item";
import { registerTools } from "./tools/register-tools";

let shutDown: (() => Promise<void>) | undefined;

/** Only wires the adapters together. Nothing here waits for the engine. */
export function activate(context: vscode.ExtensionContext): MemoryApi {
  const log = vscode.window.createOutputChannel("Memory", { log: true });
  const chat = new ChatAccess(context);
  const host = new EngineHost(context.asAbsolutePath("dist"), log, chat);
  const sharedSettings = shareUserSettings(context.globalState, log);
  const roots = new MemoryRoots(host, sharedSettings, log);
  const recorders = new Recorders(roots, log);
  const gaps = new GapWatcher(roots);
  const typedLines = new TypedLines(context, roots);
  const adapters = vscode.Disposable.from(
    gaps,
    typedLines,
    watchCommands(recorders, typedLines),
    watchFiles(recorders),
    guardOpenRecords(roots, recorders.hooks),
    registerCommands(roots, recorders, chat, log),
    trackContextKeys(roots),
    tickDoneSteps(roots, context.globalState),
    createStatusItem(roots, gaps),
    createMemoryTree(roots, gaps),
    createMemoryPanel(roots, context),
    showNotesOnCode(roots, recorders),
    createMemoryParticipant(roots, recorders, vscode.Uri.joinPath(context.extensionUri, "media", "icon.png")),
    makeOffers(roots, context.globalState),
    registerTools(roots),
    offerConnecting(roots, context),
    offerImporting(roots, context),
    serveWhereWasI(roots),
    serveFixes(roots),
    serveCommits(roots),
    offerFixes(roots, recorders.hooks, context.globalState),
    sharedSettings,
  );
  // The editor disposes of `context.subscriptions` without waiting for `deactivate`, which would cut off the last events.
  shutDown = async () => {
    adapters.dispose();
    await recorders.close();
    await roots.close();
    host.dispose();
    log.dispose();
  };
  return createApi(roots, recorders);
}

/** The editor allows five seconds, which go to sending what waits. The engine has its own time to finish. */
export async function deactivate(): Promise<void> {
  await shutDown?.();
}
