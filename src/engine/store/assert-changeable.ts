import type { Entry } from "../../api/entry";
import { MemoryError } from "../../platform/errors";
import { MAIN_NOTES } from "../../workspace/memory-folder";
import { isAgentFile } from "./project-places";

/** What the project and its agents wrote down is only read. */
export function assertChangeable({ id, path, document, commit }: Entry): void {
  if (commit)
    throw new MemoryError("usage", `${id} is a commit, and Memory never rewrites git's history. \`memory forget ${id}\` hides it.`);
  if (document === "project" || path === MAIN_NOTES || isAgentFile(path))
    throw new MemoryError(
      "usage",
      `${path} is the project's own file, which Memory never changes. Edit it, or forget the entry to hide it.`,
    );
}
