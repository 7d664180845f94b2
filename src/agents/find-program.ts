import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { isInside } from "../platform/paths";

/** PATH without the folders that a repository can fill, as `npx` and direnv add them. */
export function foldersOnPath(workspace: string): string[] {
  return (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder) && isOutside(workspace, folder));
}

export function findProgram(name: string, workspace: string): string | undefined {
  const names = process.platform === "win32" ? [`${name}.exe`, `${name}.cmd`] : [name];
  const files = foldersOnPath(workspace).flatMap((folder) => names.map((each) => join(folder, each)));
  return files.find((file) => isOutside(workspace, file) && canRun(file));
}

function isOutside(workspace: string, path: string): boolean {
  try {
    return !isInside(workspace, path) && !isInside(realpathSync.native(workspace), realpathSync.native(path));
  } catch {
    return false;
  }
}

function canRun(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
