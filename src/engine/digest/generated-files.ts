import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "../../api/settings";
import { GENERATED_FOLDERS, IGNORE_FILE, INBOX_FOLDER, isNoteFile } from "../../workspace/memory-folder";
import { ARCHIVIST_FILES, type Layout } from "../store/layout";
import { filesUnder } from "../store/memory-files";

/** Whether a change of mind must run the archivist again. An inbox that only agents have written to does not start one that is turned off. */
export function hasGeneratedFiles({ layout, settings }: { layout: Layout; settings: Settings }): boolean {
  const folders = GENERATED_FOLDERS.filter((name) => name !== INBOX_FOLDER || settings.enableSummaries);
  return (
    existsSync(layout.localFile(ARCHIVIST_FILES.generated)) || folders.some((name) => existsSync(join(layout.localDir(name), IGNORE_FILE)))
  );
}

export function pathsInGeneratedFolders(layout: Layout): Set<string> {
  const folders = GENERATED_FOLDERS.map((name) => layout.localDir(name)).filter((folder) => layout.contains(folder));
  return new Set(
    folders.flatMap((folder) => {
      const path = layout.pathOf(folder);
      return filesUnder(folder).flatMap((name) => (isNoteFile(name) ? `${path}/${name}` : []));
    }),
  );
}
