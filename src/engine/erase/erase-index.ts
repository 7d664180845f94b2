import { existsSync } from "node:fs";
import { MemoryError } from "../../platform/errors";
import { untilFree } from "../../platform/lock";
import { within } from "../../platform/waiting";
import { inAllCheckouts } from "../../workspace/worktree";
import { dropPrepared } from "../delivery/prepared";
import type { Catalog } from "../index/catalog";
import { dropSnapshot } from "../index/manifest";
import { noteErasure, Storage, type LockName } from "../index/storage";
import { keepVectors, VECTOR_KINDS } from "../index/vector-cache";
import type { Profiles } from "../profiles/profiles";
import { dropSavedIndexes, savedVectorKeys } from "../profiles/saved-index";
import { sourceKey } from "../ranking/indexes/source-key";
import { Layout } from "../store/layout";
import type { IndexSync } from "../sync/index-sync";

export interface IndexServices {
  layout: Layout;
  storage: Storage;
  catalog: Catalog;
  indexSync: IndexSync;
  profiles: Profiles;
}

const WAIT_MS = 2000;

/** Leaves only what is still in the files, in this checkout's index and in those of the clone's other worktrees. */
export async function eraseFromIndexes(services: IndexServices): Promise<void> {
  const { layout, storage, catalog, indexSync, profiles } = services;
  const storages = inAllCheckouts(layout.localRoot)
    .filter((workspace) => workspace !== layout.workspace)
    .map((workspace) => new Storage(new Layout(workspace, layout.folder)))
    .concat(storage)
    .filter(({ dir }) => existsSync(dir));
  // From here on, no process saves what it read before.
  for (const each of storages) noteErasure(each);
  await indexSync.sync({ thorough: true });
  const known = storages.filter((each) => !each.laterFormat());
  if (known.includes(storage)) {
    await indexSync.saveNow();
    // If that fails, its file is dropped with the others.
    await within(
      WAIT_MS,
      profiles.dropWhatIsGone().catch(() => {}),
    );
  }
  const { table } = catalog.collection;
  let sources: Set<string> | undefined;
  const isPresent = (source: string): boolean =>
    (sources ??= new Set(table.living().map((slot) => sourceKey(table.item(slot).entry)))).has(source);
  const living = table.living().map((slot) => table.columns.vectorKey[slot]);
  for (const each of known) {
    // Another worktree has notes and settings of its own, so it builds its snapshot again itself.
    if (each !== storage) await holding(each, "index", () => dropSnapshot(each));
    dropSavedIndexes(each, isPresent);
    dropPrepared(each);
    const keys = [...new Set([...living, ...savedVectorKeys(each)])];
    for (const kind of VECTOR_KINDS) await holding(each, kind, () => keepVectors(each, kind, keys));
    each.dropDrafts();
  }
  const failed = storages.filter(({ warnings }) => warnings.length > 0).map(({ dir }) => `${layout.pathOf(dir)}/`);
  if (failed.length > 0)
    throw new MemoryError("storage", `The records are erased, but the index may still hold the text. Delete ${failed.join(" and ")}.`);
}

/** Long work elsewhere is not waited for. It notices the erasure itself. */
async function holding(storage: Storage, lock: LockName, change: () => void): Promise<void> {
  const timeout = AbortSignal.timeout(WAIT_MS);
  await untilFree(async () => (timeout.aborted ? change() : storage.withLock(lock, change)));
}
