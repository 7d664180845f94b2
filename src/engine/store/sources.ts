import { join } from "node:path";
import type { Settings } from "../../api/settings";
import type { Warning } from "../../platform/errors";
import { BOOKKEEPING_FOLDER, LOCAL_FOLDERS, MAIN_NOTES } from "../../workspace/memory-folder";
import { TOOL_FOLDERS } from "../../workspace/other-folders";
import type { Layout } from "./layout";
import { layerOf } from "./path-facts";

/** A file or folder that memory is read from. */
export interface NoteSource {
  root: string;
  /** Narrows the files and folders under the root, by their workspace path. */
  accepts?: (path: string, isFolder: boolean) => boolean;
}

const WILDCARD = /[*?[{]/;

export function isGlob(pattern: string): boolean {
  return WILDCARD.test(pattern) || pattern.startsWith("!");
}

/** The folders of a glob that come before its first wildcard. */
export function globBaseOf(glob: string): string {
  const names = glob.split("/");
  const first = names.findIndex((name) => WILDCARD.test(name));
  return (first < 0 ? names : names.slice(0, first)).join("/");
}

/** `warnings` gains any glob that proves too slow, whenever that is. */
export async function listSources(
  layout: Layout,
  { include, projectDocs }: Pick<Settings, "include" | "projectDocs">,
  warnings: Warning[] = [],
): Promise<{ sources: NoteSource[]; isExcluded: (path: string) => boolean }> {
  const layer = layerOf(`${layout.folder}/`);
  if (layer !== "note") {
    const message = `memory.folder has a folder named ${layer} in its path, so notes count as that layer and agents miss them. Move the memory.`;
    warnings.push({ path: "settings", kind: "settings", message });
  }
  const linked = layout.localMemoryDir !== layout.memoryDir;
  const own = [
    layout.memoryDir,
    ...(linked ? LOCAL_FOLDERS.filter((name) => name !== BOOKKEEPING_FOLDER).map((name) => layout.localDir(name)) : []),
    ...(projectDocs ? [layout.fileOf(MAIN_NOTES)] : []),
  ];
  const patterns = include.map((pattern) =>
    pattern
      .trim()
      .replaceAll("\\", "/")
      .replace(/^(!?)\.\//, "$1")
      .replace(/(.)\/(\*\*)?$/, "$1"),
  );
  if (!patterns.some(isGlob))
    return { sources: [...own, ...patterns.map((path) => layout.fileOf(path))].map((root) => ({ root })), isExcluded: () => false };

  const { globMatcherOf } = await import("./globs");
  const matcher = (glob: string): ((path: string) => boolean) =>
    globMatcherOf(glob, () =>
      warnings.push({
        path: "settings",
        kind: "settings",
        message: `${glob.slice(0, 100)} in memory.include takes too long to match, so it is ignored.`,
      }),
    );
  const exclusions = patterns.flatMap((pattern) => /^!(.+)/.exec(pattern)?.[1] ?? []).map(matcher);
  const isExcluded = (path: string): boolean => exclusions.some((matches) => matches(path));
  const included = patterns
    .filter((pattern) => pattern !== "" && !pattern.startsWith("!"))
    .map((pattern): NoteSource => {
      const matches = matcher(pattern);
      const depth = pattern.includes("**") ? Infinity : pattern.split("/").length;
      const mayHoldMatches = (path: string): boolean => path === "" || path.split("/").length < depth || matches(path);
      return {
        root: join(layout.workspace, globBaseOf(pattern)),
        accepts: (path, isFolder) => !isExcluded(path) && (isFolder ? mayHoldMatches(path) : matches(path)),
      };
    });
  return { sources: [...own.map((root): NoteSource => ({ root, accepts: (path) => !isExcluded(path) })), ...included], isExcluded };
}

/** `folders` are workspace paths. */
export function withoutFolders(sources: NoteSource[], folders: string[]): NoteSource[] {
  return sources.map(({ root, accepts }) => ({
    root,
    accepts: (path, isFolder) => !folders.includes(path) && (accepts?.(path, isFolder) ?? true),
  }));
}

/** Tool folders, editors' swap files and dependencies. A source can still name one as its root. */
export function isPassedOver(name: string): boolean {
  return name.startsWith(".") || TOOL_FOLDERS.includes(name);
}
