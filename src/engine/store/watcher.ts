import { basename } from "node:path";
import { watch } from "chokidar";
import { isInside, type Layout } from "./layout";
import { isNoteFile, isPassedOver, type Source } from "./sources";

export interface WatchOptions {
  layout: Layout;
  sources: Source[];
  /** Files besides notes whose changes matter. */
  others: string[];
  onChange: () => void;
  onError: (error: unknown) => void;
}

/** Watches from the workspace down, so that a folder which appears later, or comes back with a branch, is seen. */
export async function watchNotes({ layout, sources, others, onChange, onError }: WatchOptions): Promise<() => Promise<void>> {
  const targets = [...sources.map(({ root }) => root), ...others];
  const matters = (file: string, isFile: boolean): boolean => {
    if (targets.some((target) => isInside(file, target))) return true;
    if (isPassedOver(basename(file)) || (isFile && !isNoteFile(layout.pathOf(file)))) return false;
    return sources.some(({ root }) => isInside(root, file));
  };
  const watcher = watch([...new Set([layout.workspace, layout.localRoot])], {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    followSymlinks: false,
    ignored: (file, stats) => !matters(file, stats?.isFile() ?? false),
  });
  watcher.on("all", onChange).on("error", onError);
  await new Promise<void>((resolve) => watcher.once("ready", resolve));
  return () => watcher.close();
}
