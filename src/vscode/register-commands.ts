import * as vscode from "vscode";
import type { Recorders } from "./capture/recorders";
import type { ChatAccess } from "./chat/chat-access";
import type { MemoryRoot } from "./roots/memory-root";
import type { MemoryRoots } from "./roots/memory-roots";
import { canPause, canResume } from "./roots/root-state";
import { SearchPicker } from "./search/search-picker";
import { showStatusMenu } from "./status/status-menu";
import { addFolder } from "./commands/add-folder";
import { backUp, repair, restore } from "./commands/backups";
import { chooseProfile } from "./commands/choose-profile";
import { digestNow, rebuildIndex } from "./commands/maintenance";
import { eraseRecent } from "./commands/erase-recent";
import { learn } from "./commands/learn";
import { backUpPersonal, followPersonalNotes, rememberPersonal, restorePersonal } from "./commands/personal";
import { requireRoots } from "./roots/pick-root";
import { endSession, pauseRecording, resumeRecording, startRecording } from "./commands/recording";
import { remember } from "./commands/remember";
import { acknowledge, reportFailure } from "./feedback/report-failure";
import { pickAndStart } from "./roots/start";
import { openWalkthrough } from "./commands/walkthrough";

export function registerCommands(
  roots: MemoryRoots,
  recorders: Recorders,
  chat: ChatAccess,
  log: vscode.LogOutputChannel,
): vscode.Disposable {
  let search: SearchPicker | undefined;
  const within = (folder: unknown): Promise<readonly MemoryRoot[]> => requireRoots(roots, folder);
  const onEach = (some: MemoryRoot[], method: "cancel" | "index"): Promise<unknown> =>
    Promise.all(some.map((root) => root.memory.call(method).finally(() => void root.refresh())));

  // Menus pass arguments of their own, so each command checks what it was given.
  const commands: Record<string, (argument?: unknown) => unknown> = {
    "memory.search": async (query) => {
      if (roots.all.length === 0) await requireRoots(roots);
      await search?.close();
      search = new SearchPicker(roots);
      search.show(typeof query === "string" ? query : "");
    },
    "memory.remember": () => remember(roots),
    // The editor's context menu shows no category, so it needs a title of its own.
    "memory.rememberSelection": () => remember(roots),
    "memory.rememberPersonal": async () => rememberPersonal(await requireRoots(roots)),
    "memory.backUpPersonal": async () => backUpPersonal(await requireRoots(roots)),
    "memory.restorePersonal": async () => restorePersonal(await requireRoots(roots)),
    "memory.rebuildIndex": async (folder) => rebuildIndex(await within(folder)),
    "memory.start": async (folder) => pickAndStart(await within(folder)),
    "memory.addFolder": async (folder) => addFolder(await within(folder)),
    "memory.useMultilingualModel": async (folder) =>
      Promise.all((await within(folder)).map((root) => root.configure("embeddingModel", "multilingual"))),
    "memory.pauseIndexing": async (folder) => onEach((await within(folder)).filter(canPause), "cancel"),
    "memory.resumeIndexing": async (folder) => onEach((await within(folder)).filter(canResume), "index"),
    "memory.startRecording": () => startRecording(roots),
    "memory.pauseRecording": async () => pauseRecording(await requireRoots(roots), recorders),
    "memory.resumeRecording": async () => resumeRecording(await requireRoots(roots)),
    "memory.endSession": async (folder) => endSession(await within(folder), recorders),
    "memory.eraseRecent": () => eraseRecent(roots, recorders),
    "memory.digestNow": async (folder) => digestNow(await within(folder), recorders, chat),
    "memory.learn": async (folder) => learn(await within(folder), roots, chat),
    "memory.backUp": async (folder) => backUp(await within(folder)),
    "memory.repair": async (folder) => repair(await within(folder)),
    "memory.restore": async (folder) => restore(await within(folder)),
    "memory.chooseProfile": async (folder) => chooseProfile(await within(folder)),
    "memory.setChatModelKey": () => setChatKey(chat),
    "memory.showStatus": async () => showStatusMenu(await requireRoots(roots)),
    "memory.openWalkthrough": openWalkthrough,
    "memory.showLog": () => log.show(),
  };
  return vscode.Disposable.from(
    followPersonalNotes(roots, log),
    ...Object.entries(commands).map(([id, run]) =>
      vscode.commands.registerCommand(id, (argument?: unknown) => reportFailure(Promise.resolve(argument).then(run))),
    ),
  );
}

async function setChatKey(chat: ChatAccess): Promise<void> {
  const key = await vscode.window.showInputBox({
    title: "Set Chat Model Key",
    prompt: "The key for memory.llm.baseUrl. It is kept in the editor's secret storage. Leave it empty to remove the key.",
    password: true,
    ignoreFocusOut: true,
  });
  if (key === undefined) return;
  await chat.setApiKey(key.trim());
  acknowledge(`Memory: the key has been ${key.trim() ? "saved" : "removed"}`);
}
