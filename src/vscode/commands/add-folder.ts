import * as vscode from "vscode";
import { MemoryError } from "../../platform/errors";
import { isInside } from "../../platform/paths";
import { effectiveSettings } from "../roots/editor-settings";
import type { MemoryRoot } from "../roots/memory-root";
import { pickRoot } from "../roots/pick-root";
import { acknowledge } from "../feedback/report-failure";

/** Adds the folders that the user picks to `memory.include`. */
export async function addFolder(roots: readonly MemoryRoot[]): Promise<void> {
  const root = await pickRoot(roots, "Add to the search of which folder?");
  if (!root) return;
  const picked = await vscode.window.showOpenDialog({
    title: "Add a Folder of Markdown to Search",
    openLabel: "Add to Search",
    defaultUri: root.folder.uri,
    canSelectFiles: false,
    canSelectFolders: true,
    canSelectMany: true,
  });
  if (!picked?.length) return;
  if (!picked.every(({ fsPath }) => isInside(root.path, fsPath)))
    throw new MemoryError("usage", `Only a folder inside ${root.name} can be searched.`);
  // A name such as `[id]` is no glob.
  const added = picked.map((uri) => root.pathOf(uri).replace(/[*?[{]/g, "[$&]") || "**/*.md");
  // A list in the settings replaces the default one, so that is kept too. A variable's list must not overwrite the saved one.
  await root.configure("include", [...new Set([...effectiveSettings(root.editorSettings, {}).include, ...added])]);
  acknowledge("Memory: added to memory.include");
}
