import * as vscode from "vscode";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { canPause, canResume } from "../roots/root-state";
import { SearchPicker } from "../search/search-picker";
import type { TreeNode } from "../sidebar/tree-node";
import { showStatusMenu } from "../status/status-menu";
import { forgetEntry } from "./forget";
import { requireRoots } from "./pick-root";
import { rebuildIndex } from "./rebuild-index";
import { remember } from "./remember";
import { reportFailure } from "./report-failure";
import { pickAndStart } from "./start";

export function registerCommands(roots: MemoryRoots, log: vscode.LogOutputChannel): vscode.Disposable {
  let search: SearchPicker | undefined;
  const onEach = (applies: (root: MemoryRoot) => boolean, method: "cancel" | "index"): Promise<unknown> =>
    Promise.all(roots.all.filter(applies).map((root) => root.memory.call(method).finally(() => void root.refresh())));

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
    "memory.rebuildIndex": async () => rebuildIndex(await requireRoots(roots)),
    "memory.start": async (path) => {
      const all = await requireRoots(roots);
      await pickAndStart(typeof path === "string" ? all.filter((root) => root.folder.uri.fsPath === path) : all);
    },
    "memory.pauseIndexing": () => onEach(canPause, "cancel"),
    "memory.resumeIndexing": () => onEach(canResume, "index"),
    "memory.forget": (argument) => {
      const node = argument as TreeNode<MemoryRoot> | undefined;
      return node?.entry && forgetEntry(node.root, node.entry);
    },
    "memory.showStatus": async () => showStatusMenu(await requireRoots(roots)),
    "memory.showLog": () => log.show(),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([id, run]) =>
      vscode.commands.registerCommand(id, (argument?: unknown) => reportFailure(Promise.resolve(argument).then(run))),
    ),
  );
}
