import { posix } from "node:path";
import { changesFolder, programName } from "./programs";
import { splitCommand } from "./split-command";

/** A line that moves more often than this is a script, and joining its paths would not be linear. */
const LONGEST_PATH = 1000;
/** PowerShell's options whose value is no folder. */
const TAKES_A_VALUE = /^-(?:\w+Action|ea|StackName)$/i;

/** The folder as it is written, if these words change folder. */
export function movesTo([first = "", ...rest]: string[]): string | undefined {
  if (programName(first) === "cd..") return "..";
  if (!changesFolder(first)) return undefined;
  const args = rest.filter((arg, at) => !/^-[a-z]/i.test(arg) && !TAKES_A_VALUE.test(rest[at - 1] ?? ""));
  // An absolute path may have spaces and no quotes, as Windows' `cd` allows. Its `/d` is an option.
  const start = args.findIndex((arg) => /^(?:[a-z]:|\/(?!d$))/i.test(arg));
  return start >= 0 ? args.slice(start).join(" ") : (args.at(-1) ?? "~");
}

/** Whether a path in a command means the same in any folder. */
export function isRooted(written: string): boolean {
  return /^(?:[/\\~]|[a-z]:)/i.test(written);
}

/** Where a path that a command names in `folder` lies, with forward slashes. */
export function pathFrom(folder: string, written: string): string {
  const target = written.slice(0, LONGEST_PATH).replaceAll("\\", "/");
  const path = isRooted(target) ? target : `${folder || "."}/${target}`;
  // `normalize` would take the second slash from a network share.
  return ((path.startsWith("//") ? "/" : "") + posix.normalize(path)).slice(-LONGEST_PATH);
}

/** A line that starts with `cd folder &&`, taken apart. Any other is all `command`. A folder that only the shell knows, such as `~/app`, is left out. */
export function splitMove(line: string): { folder?: string; command: string } {
  const first = splitCommand(line.slice(0, LONGEST_PATH)).at(0);
  const folder = first && movesTo(first.words);
  const joint = first && folder && /^[^\s(]/.test(line) && /^ *&& */.exec(line.slice(first.end));
  if (!joint) return { command: line };
  return { folder: /^[~-]|[$`]/.test(folder) ? undefined : folder, command: line.slice(first.end + joint[0].length) };
}

/** Agents start with `cd /the/workspace &&`, which is a folder and no part of the command. Only an absolute folder is taken so. */
export function afterLeadingMove(run: { command: string; cwd?: string }): { command: string; cwd?: string } {
  const { folder, command } = splitMove(run.command);
  return folder && isRooted(folder) ? { command, cwd: folder } : run;
}
