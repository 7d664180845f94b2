import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { fieldsOf, listAt, textAt } from "../fields";

/** Claude Code cuts a longer folder name here, and adds a hash. */
const LONGEST_NAME = 200;
const EDITORS = ["Code", "Code - Insiders", "VSCodium", "Code - OSS"];

export function claudeProjects(): string {
  return join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "projects");
}

/** Many folders share one such name, so it only says where to look. */
export function claudeNameOf(folder: string): string {
  return folder
    .replace(/[^a-z\d]/gi, "-")
    .slice(0, LONGEST_NAME)
    .toLowerCase();
}

export function codexFolders(): string[] {
  return ["sessions", "archived_sessions"].map((name) => join(process.env.CODEX_HOME || join(homedir(), ".codex"), name));
}

export function copilotSessions(): string {
  return join(process.env.COPILOT_HOME || join(homedir(), ".copilot"), "session-state");
}

export function editorStorages(): string[] {
  const { APPDATA, XDG_CONFIG_HOME, XDG_DATA_HOME } = process.env;
  const system = { win32: APPDATA, darwin: join(homedir(), "Library", "Application Support") }[process.platform as string];
  return [
    ...EDITORS.map((name) => join(system ?? (XDG_CONFIG_HOME || join(homedir(), ".config")), name)),
    ...[".vscode-server", ".vscode-server-insiders"].map((name) => join(homedir(), name, "data")),
    join(XDG_DATA_HOME || join(homedir(), ".local", "share"), "code-server"),
  ].map((folder) => join(folder, "User", "workspaceStorage"));
}

/** The folder that one of VS Code's storage folders is for. A window with several has its chats counted to the first. */
export function folderOfStorage(storage: string): string | undefined {
  try {
    const { folder, workspace } = fieldsOf(readFileSync(join(storage, "workspace.json"), "utf8"));
    const path = decodeURIComponent(new URL(String(folder ?? workspace)).pathname).replace(/^\/(?=[a-z]:)/i, "");
    if (folder) return path;
    const first = textAt(fieldsOf(listAt(fieldsOf(parse(readFileSync(path, "utf8"))), "folders")[0]), "path");
    return first && resolve(dirname(path), first);
  } catch {
    return undefined;
  }
}

export function foldersIn(folder: string): string[] {
  return existsSync(folder)
    ? readdirSync(folder, { withFileTypes: true }).flatMap((each) => (each.isDirectory() ? join(folder, each.name) : []))
    : [];
}

/** At any depth. Links to folders are not followed. */
export function filesIn(folder: string, wanted: RegExp): string[] {
  if (!existsSync(folder) || /^(node_modules|\.git)$/.test(basename(folder))) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((each) => {
    const path = join(folder, each.name);
    return each.isDirectory() ? filesIn(path, wanted) : wanted.test(path.replaceAll("\\", "/")) ? path : [];
  });
}
