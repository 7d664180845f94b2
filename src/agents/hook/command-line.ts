import { readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { isInside } from "../../platform/paths";
import { shellWord } from "../../platform/strings";
import type { AgentHost } from "../hosts/host";

const LARGEST_FILE = 1024 * 1024;
/** One plain command, since the host's shell may be fish, and Cursor appends the input to the line. */
const POSIX_GUARD = `/bin/sh -c '"$@" || true' sh `;
const WINDOWS_GUARD = "; exit 0";

/** Lines that hosts hold already are known by it, in a folder named `bin`. */
export const LAUNCHER_NAME = "workspace-memory";
const HOOK_LINE = new RegExp(String.raw`[\\/]bin[\\/]{1,2}${LAUNCHER_NAME}(\.cmd)?'? hook [a-z-]+`);
/** Ends the line of a hook that is set for all projects. */
export const USER_FLAG = " --user";

/** On Windows the hosts run hooks in PowerShell, which only prints a quoted path unless `&` comes first, and takes curly quotes for quotes. */
export function hookLine(launcher: string, host: string, platform: NodeJS.Platform): string {
  return `${platform === "win32" ? `& '${launcher.replace(/['‘’‚‛]/g, "$&$&")}'` : shellWord(launcher)} hook ${host}`;
}

/** At a gate the line succeeds even if the launcher is damaged or gone. */
export function guarded(line: string, platform: NodeJS.Platform): string {
  return platform === "win32" ? line + WINDOWS_GUARD : POSIX_GUARD + line;
}

/** Whichever machine, configuration folder or release it was written for, so it does not ask where the launcher is today. */
export function isHookLine(line: string): boolean {
  return HOOK_LINE.test(line);
}

/** The launcher that this host's hooks start in this workspace, if it is connected. */
export function connectedLauncher(workspace: string, host: AgentHost): string | undefined {
  return hookLinesIn(workspace, host).map(launcherIn)[0];
}

/** The same for all projects. */
export function userLauncher(host: AgentHost): string | undefined {
  return hookLinesOf(host.userFiles().hooks).map(launcherIn)[0];
}

/** Connected by a version that had no hook at any gate. */
export function lacksMoments(workspace: string, host: AgentHost): boolean {
  const lines = hookLinesIn(workspace, host);
  return lines.length > 0 && !lines.some((line) => line.includes(POSIX_GUARD) || line.endsWith(WINDOWS_GUARD));
}

/** In the home folder, a project's file and the person's may be one. */
function hookLinesIn(workspace: string, host: AgentHost): string[] {
  return hookLinesOf(join(workspace, host.hooksFile.path), workspace).filter((line) => !line.includes(host.name + USER_FLAG));
}

/** It loads none of setup's parsers. */
function hookLinesOf(path: string, workspace?: string): string[] {
  try {
    const file = realpathSync.native(path);
    const stats = statSync(file);
    if ((workspace !== undefined && !isInside(workspace, file)) || !stats.isFile() || stats.size > LARGEST_FILE) return [];
    const quoted = readFileSync(file, "utf8").match(/"(?:[^"\\\n]|\\.)*"/g) ?? [];
    return quoted.filter(isHookLine).map((line) => JSON.parse(line) as string);
  } catch {
    return [];
  }
}

/** Undoes `hookLine` and `guarded`. */
function launcherIn(line: string): string {
  const word = line.slice(0, line.lastIndexOf(" hook ")).replace(POSIX_GUARD, "");
  if (/^& '|\.cmd'$/.test(word)) return word.slice(word.indexOf("'") + 1, -1).replace(/(['‘’‚‛])\1/g, "$1");
  return word.startsWith("'") ? word.slice(1, -1).replaceAll("'\\''", "'") : word;
}
