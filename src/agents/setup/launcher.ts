import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { launcherDir } from "../../engine/core/user-paths";
import { writeWhole } from "../../engine/core/whole-file";
import { fieldsOf, listAt } from "../fields";
import { posixScript, starterScript, windowsScript } from "./launcher-scripts";

/** One copy of the product, and the Node or editor that runs it. */
export interface Installation {
  runtime: string;
  runtimeDir: string;
}

/** The one path that agents are given. It stays the same when the extension or the editor updates. */
export function launcherFile(): string {
  return join(launcherDir(), process.platform === "win32" ? "workspace-memory.cmd" : "workspace-memory");
}

/** Puts this copy first. Other editors' copies and the command line's stay behind it, in case it is uninstalled. */
export async function writeLauncher({ runtime, runtimeDir }: Installation): Promise<void> {
  const [list, starter] = [join(launcherDir(), "installed.json"), join(launcherDir(), "start.cjs")];
  const known = fieldsOf(await textIn(list));
  const before = (key: string): string[] => listAt(known, key).map(String).filter(existsSync);
  const runtimes = [...new Set([runtime.replace(/^(\/snap\/[^/]+)\/x?\d+\//, "$1/current/"), ...before("runtimes")])];
  const runtimeDirs = [...new Set([runtimeDir, ...before("runtimeDirs")])];
  await mkdir(launcherDir(), { recursive: true });
  await refresh(list, JSON.stringify({ runtimes, runtimeDirs }));
  await refresh(starter, starterScript(runtimeDirs));
  await refresh(launcherFile(), process.platform === "win32" ? windowsScript(runtimes, homedir()) : posixScript(runtimes, starter), 0o755);
}

/** For someone who has connected no agent, nothing is written. */
export async function refreshLauncher(installation: Installation): Promise<void> {
  if (existsSync(launcherDir())) await writeLauncher(installation);
}

async function refresh(file: string, text: string, mode?: number): Promise<void> {
  if ((await textIn(file)) !== text) writeWhole(file, text, { mode });
}

function textIn(file: string): Promise<string> {
  return readFile(file, "utf8").catch(() => "");
}
