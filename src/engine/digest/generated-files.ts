import { existsSync } from "node:fs";
import { join } from "node:path";
import { GENERATED_FOLDERS, IGNORE_FILE, isNoteFile } from "../../workspace/memory-folder";
import { ARCHIVIST_FILES, type Layout } from "../store/layout";
import { filesUnder } from "../store/memory-files";

export function hasGeneratedFiles(layout: Layout): boolean {
  return (
    existsSync(layout.localFile(ARCHIVIST_FILES.generated)) ||
    GENERATED_FOLDERS.some((name) => existsSync(join(layout.localDir(name), IGNORE_FILE)))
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
