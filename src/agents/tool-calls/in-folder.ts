import { posix, win32 } from "node:path";

/** A transcript may come from another system, so the folder's own spelling decides how paths join. */
export function inFolder(folder: string | undefined, path: string): string {
  if (!folder) return path;
  return (/^(?:[a-z]:|\\\\)/i.test(folder) ? win32 : posix).resolve(folder, path);
}
