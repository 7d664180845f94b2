import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { contentHash } from "../../platform/hashes";
import { readJson, writeJson } from "../../platform/json-file";
import { trackedFiles, trackingStamp } from "../../workspace/git";
import { TRANSIENT_FILES, type Layout } from "./layout";

/**
 * A record that git tracks may be anyone's, whatever its header says. It can be searched, but it is never the person's own words,
 * nor proof of what works here. Gives a test of a workspace path, which asks git once for each top folder.
 */
export function cameThroughGit(layout: Layout, list = trackedFiles): (path: string) => boolean {
  const tracked = new Map<string, { top: string; files: Set<string> }>();
  const under = (top: string): { top: string; files: Set<string> } => ({
    top,
    files: new Set(list(top).map((name) => join(top, name))),
  });
  return (path) => {
    const local = layout.localFolderOf(path);
    const key = local ? `:/${local}` : path.split("/")[0];
    const known = tracked.get(key) ?? under(local ? layout.localDir(local) : layout.fileOf(key));
    tracked.set(key, known);
    const { top, files } = known;
    if (files.size === 0) return false;
    // Git tracks a submodule or a link as one name.
    for (let file = layout.fileOf(path); file.length >= top.length; file = dirname(file)) if (files.has(file)) return true;
    return false;
  };
}

/** The same for a search: a folder in which git tracked nothing is not asked about again until git's index changes. */
export function cameThroughGitCached(layout: Layout): (path: string) => boolean {
  const file = layout.localFile(TRANSIENT_FILES.untracked);
  return cameThroughGit(layout, (top) => {
    const [key, stamp, known] = [contentHash(top), trackingStamp(dirname(top)), readJson<Record<string, string>>(file)];
    if (stamp && known?.[key] === stamp) return [];
    const names = trackedFiles(top);
    if (!stamp || names.length > 0 || !existsSync(dirname(file))) return names;
    try {
      layout.assertOwn(file);
      writeJson(file, { ...known, [key]: stamp });
    } catch {
      // A memory that cannot be written is still searched.
    }
    return names;
  });
}
