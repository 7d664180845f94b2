import { isAbsolute, relative, sep } from "node:path";

export function isInside(folder: string, file: string): boolean {
  const path = relative(folder, file);
  return path.split(sep)[0] !== ".." && !isAbsolute(path);
}

/** The way from a folder to a file, with `/` on every system. */
export function relativePath(folder: string, file: string): string {
  return relative(folder, file).replaceAll(sep, "/");
}
