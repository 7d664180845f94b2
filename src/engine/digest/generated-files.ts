import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "../../api/settings";
import { GENERATED_FOLDERS, IGNORE_FILE, INBOX_FOLDER } from "../../workspace/memory-folder";
import { ARCHIVIST_FILES, type Layout } from "../store/layout";

/** Whether a change of mind must run the archivist again. An inbox that only agents have written to does not start one that is turned off. */
export function hasGeneratedFiles({ layout, settings }: { layout: Layout; settings: Settings }): boolean {
  const folders = GENERATED_FOLDERS.filter((name) => name !== INBOX_FOLDER || settings.enableSummaries);
  return (
    existsSync(layout.localFile(ARCHIVIST_FILES.generated)) || folders.some((name) => existsSync(join(layout.localDir(name), IGNORE_FILE)))
  );
}
