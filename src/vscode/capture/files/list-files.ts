import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";

export type Recordable = (paths: string[]) => Promise<string[]>;

const MOST_PATHS = 20_000;

/** A rule such as `dist/` matches only what is inside the folder. */
export function childOf(folder: string): string {
  return `${folder}/file`;
}

/** The recordable files under `start`, the shallowest first. It enters no ignored folder and follows no link. */
export async function listFiles(folder: string, start: string, recordable: Recordable): Promise<{ files: string[]; isComplete: boolean }> {
  const found: string[] = [];
  let seen = 0;
  for (let level = [start]; level.length > 0 && seen < MOST_PATHS;) {
    const [files, folders]: string[][] = [[], []];
    for (const parent of level) {
      if (seen >= MOST_PATHS) break;
      const entries = (await readdir(join(folder, parent), { withFileTypes: true }).catch(() => [])).slice(0, MOST_PATHS - seen);
      for (const entry of entries) (entry.isDirectory() ? folders : files).push(posix.join(parent, entry.name));
      seen += entries.length;
    }
    const allowed = new Set(await recordable([...files, ...folders.map(childOf)]));
    found.push(...files.filter((path) => allowed.has(path)));
    level = folders.filter((path) => allowed.has(childOf(path)));
  }
  return { files: found, isComplete: seen < MOST_PATHS };
}
