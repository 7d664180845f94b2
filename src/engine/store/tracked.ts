import { MemoryError, type Warning } from "../../platform/errors";
import { trackedFiles } from "../../workspace/git";
import { BOOKKEEPING_FOLDER, isBookkeeping, isMixedWithProject, LOCAL_FOLDERS, OTHER_FOLDER } from "../../workspace/memory-folder";
import type { Layout } from "./layout";

/** What is amiss with the files that git tracks in the memory folder. */
export function trackedStatus(layout: Layout): { mixedWithProject?: true; warnings: Warning[] } {
  const tracked = trackedFiles(layout.localMemoryDir);
  const warnings = tracked.some(isBookkeeping) ? [trackedBookkeeping(layout)] : [];
  if (!isMixed(layout, tracked)) return { warnings };
  const message =
    "This folder holds the project's own files as well as the memory, so git may be ignoring new ones, and edits to them are not recorded. " +
    `\`memory repair\` moves the memory to ${OTHER_FOLDER}/.`;
  return { mixedWithProject: true, warnings: [...warnings, { path: layout.folder, message }] };
}

/** Whether the memory was started in a folder of the project's own. */
export function isMixed(layout: Layout, tracked = trackedFiles(layout.localMemoryDir)): boolean {
  return layout.folder !== OTHER_FOLDER && isMixedWithProject(layout.localMemoryDir, tracked);
}

/** For work that deletes in the local folders, and would take the project's files for records. */
export function assertNotMixed(layout: Layout): void {
  if (isMixed(layout))
    throw new MemoryError(
      "usage",
      `${layout.folder}/ also holds the project's own files, which this could damage. Run \`memory repair\` first.`,
    );
}

/** No ignore file holds for what git tracks. Tracked bookkeeping makes us take the files that came with it for ours, and write to them. */
function trackedBookkeeping(layout: Layout): Warning {
  // A repository chooses the folder's name, so it has no place in a command to paste.
  const command = `git rm -r --cached --ignore-unmatch ${LOCAL_FOLDERS.join(" ")}`;
  const message = `Git tracks files here, so your recorded work could be committed. To stop that and keep the files, run \`${command}\` in the memory folder.`;
  return { path: layout.localPath(BOOKKEEPING_FOLDER), message };
}
