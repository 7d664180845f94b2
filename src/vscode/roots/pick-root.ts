import * as vscode from "vscode";
import { MemoryError } from "../../platform/errors";
import type { MemoryRoot } from "./memory-root";
import type { MemoryRoots } from "./memory-roots";
import { NO_FOLDER, canStart } from "./root-state";
import { inert } from "../text/plain-text";

/** The open roots, for a command that cannot work without one. A row of the sidebar or the status view names its `folder`, which saves asking. */
export async function requireRoots(roots: MemoryRoots, folder?: unknown): Promise<readonly MemoryRoot[]> {
  const all = await roots.ready();
  if (all.length > 0) return all.filter((root) => typeof folder !== "string" || root.path === folder);
  throw new MemoryError("usage", NO_FOLDER);
}

export async function pickStarted(roots: readonly MemoryRoot[], verb: string, placeHolder: string): Promise<MemoryRoot | undefined> {
  const started = roots.filter((root) => !canStart(root));
  if (started.length === 0) throw new MemoryError("usage", `There is no memory to ${verb} yet. Run “Memory: Start” first.`);
  return pickRoot(started, placeHolder);
}

/** Asks only when there is a choice. */
export async function pickRoot(roots: readonly MemoryRoot[], placeHolder: string): Promise<MemoryRoot | undefined> {
  if (roots.length <= 1) return roots[0];
  const items = roots.map((root) => ({ root, label: inert(root.name), description: root.status?.started ? undefined : "no memory yet" }));
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.root;
}
