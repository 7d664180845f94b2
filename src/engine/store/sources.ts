import { join } from "node:path";
import { LOCAL_FOLDERS, type Layout } from "./layout";

/** A file or folder that memory is read from. */
export interface Source {
  root: string;
  /** Narrows the files under the root, by their workspace path. */
  accepts?: (path: string) => boolean;
}

const GLOB = /[*?[\]{}()]|^!/;

export async function listSources(layout: Layout, include: string[]): Promise<Source[]> {
  const linked = layout.localMemoryDir !== layout.memoryDir;
  const own = [layout.memoryDir, ...(linked ? LOCAL_FOLDERS.filter((name) => !name.startsWith(".")).map((name) => layout.localDir(name)) : [])];
  return [...own.map((root) => ({ root })), ...(await includedSources(layout, include))];
}

async function includedSources(layout: Layout, include: string[]): Promise<Source[]> {
  const patterns = include.map((pattern) => pattern.trim().replaceAll("\\", "/").replace(/^\.\//, ""));
  const folders = patterns.map((pattern) => pattern.replace(/\/\*\*$/, ""));
  if (!folders.some((folder) => GLOB.test(folder))) return folders.map((folder) => ({ root: layout.fileOf(folder) }));

  const { default: picomatch } = await import("picomatch");
  const withContents = (pattern: string): string[] => [pattern, `${pattern.replace(/\/$/, "")}/**`];
  const ignore = patterns.filter((pattern) => /^!./.test(pattern)).flatMap((pattern) => withContents(pattern.slice(1)));
  return patterns
    .filter((pattern) => pattern !== "" && !pattern.startsWith("!"))
    .map((pattern) => ({
      root: join(layout.workspace, picomatch.scan(pattern).base),
      accepts: picomatch(withContents(pattern), { ignore, nocase: true }),
    }));
}

export function isNoteFile(path: string): boolean {
  return /\.(md|markdown|mdx|mdc)$/i.test(path) || /(^|\/)knowledge_base\/.*\.ya?ml$/i.test(path);
}

/** Tool folders, editors' swap files and dependencies. A source can still name one as its root. */
export function isPassedOver(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}
