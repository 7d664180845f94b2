import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { holdsMemory } from "./memory-marks";

/** The nearest folder upward that has a memory, else the git root, else the start. The search never leaves a repository. */
export function findWorkspace(start: string): string {
  for (let folder = start; ; folder = dirname(folder)) {
    const hasMemory = holdsMemory(join(folder, "memory")) || existsSync(join(folder, ".storage", "memory"));
    if (hasMemory || existsSync(join(folder, ".git"))) return folder;
    if (folder === dirname(folder)) return start;
  }
}
