import { dirname } from "node:path";
import { COMMIT_PREFIX, isCommitPath } from "../../api/commits";
import { MemoryError } from "../../platform/errors";
import { filesOfCommits, findCommit } from "../../workspace/commits";
import { repositoryRoot } from "../../workspace/worktree";
import { commitLines, entryOf } from "../commits/read-commits";
import type { Catalog } from "../index/catalog";
import { statusOfCommit } from "../status/commit-status";
import { realPlace, type Layout } from "../store/layout";
import type { CommitItemServices } from "../why/commit-items";

/** From git, since `why` also names commits that the index leaves out: old ones, terse ones and a submodule's. */
export async function readCommit(
  { path, file }: { path: string; file?: string },
  { layout, catalog, entryStatus, mask }: CommitItemServices & { layout: Layout; catalog: Catalog },
): Promise<string> {
  const real = file !== undefined && layout.contains(layout.fileOf(file)) ? realPlace(layout.fileOf(file)) : undefined;
  const root = repositoryRoot(real ? dirname(real) : layout.workspace);
  const commit = root && isCommitPath(path) && (await findCommit(root, path.slice(COMMIT_PREFIX.length)));
  if (!root || !commit) throw new MemoryError("not_found", "This clone does not have that commit.");
  const files = await filesOfCommits(root === repositoryRoot(layout.workspace) ? layout.workspace : root, [commit]);
  const entry = entryOf(commit, files.get(commit.hash) ?? [], mask);
  if (statusOfCommit(entry, entryStatus.commitMarks()).isForgotten)
    throw new MemoryError("not_found", "This commit's message was forgotten.");
  return commitLines(entry, catalog.history.reverted[entry.id]).join("\n");
}
