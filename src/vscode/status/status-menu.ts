import * as vscode from "vscode";
import type { MemoryRoot } from "../roots/memory-root";
import { inert } from "../text/plain-text";
import { commandFor } from "./action-command";
import { ALL_SETTINGS, REMEDIES, SHOW_LOG, type StatusAction } from "./remedies";
import { detailGroups, DETAILS, statusGroups, type StatusGroup } from "./status-rows";

interface MenuItem extends vscode.QuickPickItem {
  root?: MemoryRoot;
  action?: StatusAction;
}

const ELSEWHERE: (StatusAction & { icon: string })[] = [
  { icon: "search", title: "Search", command: "memory.search", text: "" },
  REMEDIES.remember,
  { icon: "gear", ...ALL_SETTINGS },
  { icon: "output", ...SHOW_LOG },
];

/** What the status item opens: each root's state, a fact to a row, with the action that goes with it. */
export async function showStatusMenu(roots: readonly MemoryRoot[]): Promise<void> {
  await Promise.all(roots.map((root) => root.refresh()));
  const facts = roots.flatMap((root) => itemsOf(root, statusGroups(root), roots.length > 1 ? `${root.name}: ` : ""));
  const others = ELSEWHERE.map((action) => ({ label: `$(${action.icon}) ${action.title}`, root: roots[0], action }));
  let picked = await choose("Memory Status", [...facts, separator(""), ...others]);
  if (picked?.root && picked.action === DETAILS)
    picked = await choose("Memory Status: Sizes and Timings", itemsOf(picked.root, detailGroups(picked.root), ""));
  if (!picked?.root || !picked.action) return;
  const runs = commandFor(picked.root, picked.action);
  await vscode.commands.executeCommand(runs.command, ...(runs.arguments as unknown[]));
}

function choose(title: string, items: MenuItem[]): Thenable<MenuItem | undefined> {
  return vscode.window.showQuickPick(items, { title, placeHolder: "Choose a row to act on it", matchOnDescription: true });
}

function itemsOf(root: MemoryRoot, groups: StatusGroup[], prefix: string): MenuItem[] {
  return groups.flatMap(({ title, rows }) => [
    separator(prefix + title),
    ...rows.map(({ icon, fact, detail, action }) => ({
      label: `$(${icon}) ${inert(fact)}`,
      description: `→ ${action.title}`,
      detail: detail && inert(detail),
      root,
      action,
    })),
  ]);
}

function separator(label: string): MenuItem {
  return { label: inert(label), kind: vscode.QuickPickItemKind.Separator };
}
