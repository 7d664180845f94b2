import { accessSync, constants, existsSync } from "node:fs";
import { chmod, mkdir, readFile, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { readJson } from "../../platform/json-file";
import { launcherDir } from "../../platform/user-paths";
import { writeWhole } from "../../platform/whole-file";
import { fieldsOf, listAt } from "../fields";
import { HOST_NAMES } from "../../api/names";
import { LAUNCHER_NAME } from "../hook/command-line";
import { posixScript, STARTER, starterScript, TOLD_PREFIX, windowsScript } from "./launcher-scripts";

/** One copy of the product, and the Node or editor that runs it. */
export interface Installation {
  runtime: string;
  runtimeDir: string;
}

/** The one path that agents are given. It stays the same when the extension or the editor updates. */
export function launcherFile(): string {
  return join(launcherDir(), process.platform === "win32" ? `${LAUNCHER_NAME}.cmd` : LAUNCHER_NAME);
}

/** Puts this copy first. Other editors' copies and the command line's stay behind it, in case it is uninstalled. */
export async function writeLauncher({ runtime, runtimeDir }: Installation): Promise<void> {
  const [list, starter] = [join(launcherDir(), "installed.json"), join(launcherDir(), STARTER)];
  const known = fieldsOf(readJson(list));
  const before = (key: string): string[] => listAt(known, key).map(String).filter(existsSync);
  const runtimes = [...new Set([runtime.replace(/^(\/snap\/[^/]+)\/x?\d+\//, "$1/current/"), ...before("runtimes")])];
  const runtimeDirs = [...new Set([runtimeDir, ...before("runtimeDirs")])];
  await mkdir(launcherDir(), { recursive: true });
  await refresh(list, JSON.stringify({ runtimes, runtimeDirs }));
  await refresh(starter, starterScript(runtimeDirs));
  await refresh(launcherFile(), process.platform === "win32" ? windowsScript(runtimes, homedir()) : posixScript(runtimes, starter), 0o755);
  await chmod(launcherFile(), 0o755);
  for (const host of HOST_NAMES) await rm(join(launcherDir(), TOLD_PREFIX + host), { force: true });
}

/** Whether the launcher cannot be started, or has found no product to start since it was last written. */
export function isLauncherBroken(launcher: string): boolean {
  // The path comes from the workspace. A line that someone has wrapped is not judged, and no network share is touched.
  if (!isAbsolute(launcher) || /^[\\/]{2}| \//.test(launcher)) return false;
  const beside = (name: string): boolean => existsSync(join(dirname(launcher), name));
  try {
    accessSync(launcher, constants.X_OK);
  } catch {
    return true;
  }
  return !beside(STARTER) || HOST_NAMES.some((host) => beside(TOLD_PREFIX + host));
}

/** For someone who has connected no agent, nothing is written. */
export async function refreshLauncher(installation: Installation): Promise<void> {
  if (existsSync(launcherDir())) await writeLauncher(installation);
}

async function refresh(file: string, text: string, mode?: number): Promise<void> {
  if ((await readFile(file, "utf8").catch(() => "")) !== text) writeWhole(file, text, { mode });
}
