import { lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import { LIMITS } from "../../../api/limits";
import { decodeText, isBinary, splitLines } from "../../../platform/decode-text";
import { listFiles } from "../../../workspace/list-files";
import { inAllCheckouts } from "../../../workspace/worktree";
import { Layout } from "../../store/layout";
import { PathFilter } from "../../store/path-filter";

export interface WorkspaceFile {
  /** Within its own checkout's workspace. */
  path: string;
  file: string;
  size: number;
  changedAt: number;
}

/** Every file whose changes would be recorded, in each worktree, since a pause holds for all of them. It follows no link. */
export async function recordableFiles({ localRoot, folder }: Layout, exclude: string[]): Promise<WorkspaceFile[]> {
  const found: WorkspaceFile[] = [];
  for (const workspace of inAllCheckouts(localRoot)) {
    const filter = new PathFilter(new Layout(workspace, folder), exclude);
    const { files } = await listFiles(workspace, (paths) => filter.recordable(paths));
    for (const path of files) found.push(...(await described(workspace, path)));
  }
  return found;
}

/** Nothing for what is gone, is no file, or is too large to be in an event. */
export async function described(workspace: string, path: string): Promise<WorkspaceFile[]> {
  const file = join(workspace, path);
  const stats = await lstat(file).catch(() => undefined);
  return stats?.isFile() && stats.size <= LIMITS.eventBytes ? [{ path, file, size: stats.size, changedAt: stats.ctimeMs }] : [];
}

export async function linesIn({ file }: WorkspaceFile): Promise<string[]> {
  const text = await readFile(file).then(decodeText, () => "");
  return isBinary(text) ? [] : splitLines(text);
}
