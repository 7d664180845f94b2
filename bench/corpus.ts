import { copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseNote } from "../src/engine/store/parse-note";

/** Copies Markdown files, in the order of their paths, until they make this many entries. Says how many they make. */
export function copyCorpus(from: string, to: string, wanted: number): number {
  const paths = readdirSync(from, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".md"));
  let entries = 0;
  mkdirSync(to, { recursive: true });
  for (const [at, path] of paths.sort().entries()) {
    if (entries >= wanted) return entries;
    entries += parseNote({ path, lines: readFileSync(join(from, path), "utf8").split(/\r?\n/), mtime: 0 }).entries.length;
    copyFileSync(join(from, path), join(to, `note-${at}.md`));
  }
  if (entries < wanted) throw new Error(`${from} has only ${entries} entries, and ${wanted} are needed.`);
  return entries;
}
