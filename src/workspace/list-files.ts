import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";

export type Recordable = (paths: string[]) => string[] | Promise<string[]>;

/** A rule such as `dist/` matches only what is inside the folder. */
export function childOf(folder: string): string {
  return `${folder}/file`;
}

/** The recordable files under `start`, the shallowest first. It looks at `most` names, enters no ignored folder and follows no link. */
export async function listFiles(
  folder: string,
  recordable: Recordable,
  { start = "", most = Infinity } = {},
): Promise<{ files: string[]; isComplete: boolean }> {
  let [found, seen] = [[] as string[], 0];
  for (let level = [start]; level.length > 0 && seen < most;) {
    const [files, folders]: string[][] = [[], []];
    for (const parent of level) {
      if (seen >= most) break;
      const entries = (await readdir(join(folder, parent), { withFileTypes: true }).catch(() => [])).slice(0, most - seen);
      for (const entry of entries) (entry.isDirectory() ? folders : files).push(posix.join(parent, entry.name));
      seen += entries.length;
    }
    const allowed = new Set(await recordable([...files, ...folders.map(childOf)]));
    found = found.concat(files.filter((path) => allowed.has(path)));
    level = folders.filter((path) => allowed.has(childOf(path)));
  }
  return { files: found, isComplete: seen < most };
}
