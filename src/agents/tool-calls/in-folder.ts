import { posix, win32 } from "node:path";

export function inFolder(folder: string | undefined, path: string): string {
  return folder ? styleOf(folder).resolve(folder, path) : path;
}

/** With `/`, or nothing for a path outside the folder. */
export function relativeTo(folder: string, path: string): string | undefined {
  const style = styleOf(folder);
  if (!style.isAbsolute(path)) return undefined;
  const names = style.relative(folder, path).split(style.sep);
  return names[0] === ".." || style.isAbsolute(names.join(style.sep)) ? undefined : names.join("/") || ".";
}

/** A transcript may come from another system, so the folder's own spelling decides how paths join. */
function styleOf(folder: string): typeof posix {
  return /^(?:[a-z]:|\\\\)/i.test(folder) ? win32 : posix;
}
