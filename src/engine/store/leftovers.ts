import { readdirSync, type Dirent } from "node:fs";
import { join } from "node:path";
import { clearIfAbandoned } from "../core/process-mark";
import type { Layout } from "./layout";

/** Removes the drafts and lock tickets of processes that were killed. It follows no link. */
export function clearLeftovers(layout: Layout, { inStorage }: { inStorage: boolean }): void {
  const folders = new Set([layout.memoryDir, layout.localMemoryDir, ...(inStorage ? [layout.storageDir] : [])]);
  for (const folder of folders) if (layout.contains(folder)) clearIn(folder);
}

function clearIn(folder: string): void {
  for (const child of childrenOf(folder)) {
    if (child.isDirectory()) clearIn(join(folder, child.name));
    else if (child.isFile() && child.name.startsWith(".")) clearIfAbandoned(join(folder, child.name));
  }
}

function childrenOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
