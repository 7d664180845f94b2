import * as vscode from "vscode";
import type { MemoryRoot } from "../roots/memory-root";
import { inert } from "../text/plain-text";
import { commandFor } from "./action-command";
import { ALL_SETTINGS, SHOW_LOG, type Action } from "./remedies";
import { statusGroups } from "./status-rows";

interface MenuItem extends vscode.QuickPickItem {
  runs?: ReturnType<typeof commandFor>;
}

const ELSEWHERE: [icon: string, action: Action][] = [
  ["search", { title: "Search", command: "memory.search", text: "" }],
  ["add", { title: "Remember", command: "memory.remember" }],
  ["gear", ALL_SETTINGS],
  ["output", SHOW_LOG],
];

/** What the status item opens: each root's state, a fact to a row, with the action that goes with it. */
export async function showStatusMenu(roots: readonly MemoryRoot[]): Promise<void> {
  await Promise.all(roots.map((root) => root.refresh()));
  const separator = (label: string): MenuItem => ({ label: inert(label), kind: vscode.QuickPickItemKind.Separator });
  const facts = roots.flatMap((root) =>
    statusGroups(root).flatMap(({ title, rows }) => [
      separator(roots.length > 1 ? `${root.name}: ${title}` : title),
      ...rows.map(({ icon, fact, detail, action }) => ({
        label: `$(${icon}) ${inert(fact)}`,
        description: `→ ${action.title}`,
        detail: detail && inert(detail),
        runs: commandFor(root, action),
      })),
    ]),
  );
  const others = ELSEWHERE.map(([icon, action]) => ({ label: `$(${icon}) ${action.title}`, runs: commandFor(roots[0], action) }));
  const picked = await vscode.window.showQuickPick<MenuItem>([...facts, separator(""), ...others], {
    title: "Memory Status",
    placeHolder: "Choose a row to act on it",
    matchOnDescription: true,
  });
  if (picked?.runs) await vscode.commands.executeCommand(picked.runs.command, ...(picked.runs.arguments as unknown[]));
}
