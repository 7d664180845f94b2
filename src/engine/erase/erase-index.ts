import { existsSync, readdirSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { MemoryError } from "../../platform/errors";
import { untilFree } from "../../platform/lock";
import { VECTORS_FOLDER } from "../../workspace/memory-folder";
import { inAllCheckouts } from "../../workspace/worktree";
import { CHANGED_FILE, EXPLAINED_FILE } from "../delivery/explained";
import { PREPARED_FILE } from "../delivery/prepared";
import { SUBJECTS_FILE } from "../delivery/subjects";
import type { Catalog } from "../index/catalog";
import { noteErasure, Storage } from "../index/storage";
import { VectorCache } from "../index/vector-cache";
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
    await Promise.race([profiles.dropWhatIsGone().catch(() => {}), sleep(WAIT_MS, undefined, { ref: false })]);
  }
  const { table } = catalog.collection;
  let sources: Set<string> | undefined;
  const isPresent = (source: string): boolean =>
    (sources ??= new Set(table.living().map((slot) => sourceKey(table.item(slot).entry)))).has(source);
  const living = table.living().map((slot) => table.columns.vectorKey[slot]);
  for (const each of known) {
    // Another worktree has notes and settings of its own, so it builds its snapshot again itself.
    if (each !== storage) await holding(each, "index", () => each.dropSnapshot());
    dropSavedIndexes(each, isPresent);
    for (const name of [PREPARED_FILE, SUBJECTS_FILE, EXPLAINED_FILE, CHANGED_FILE])
      each.attempt(name, () => rmSync(each.file(name), { force: true }));
    await holding(each, "vectors", () => keepVectors(each, [...new Set([...living, ...savedVectorKeys(each)])]));
  }
  const failed = storages.filter(({ warnings }) => warnings.length > 0).map(({ dir }) => `${layout.pathOf(dir)}/`);
  if (failed.length > 0)
    throw new MemoryError("storage", `The records are erased, but the index may still hold the text. Delete ${failed.join(" and ")}.`);
}

function keepVectors(storage: Storage, keys: number[]): void {
  storage.attempt("vectors", () => {
    for (const name of existsSync(storage.file(VECTORS_FOLDER)) ? readdirSync(storage.file(VECTORS_FOLDER)) : []) {
      // A writer that was killed may have left a draft.
      if (name.endsWith(".new")) rmSync(storage.file(VECTORS_FOLDER, name), { force: true });
      if (!name.endsWith(".bin")) continue;
      const cache = new VectorCache((suffix = "") => storage.file(VECTORS_FOLDER, name + suffix));
      cache.refresh();
      cache.replace(keys);
    }
  });
}

/** Long work elsewhere is not waited for. It notices the erasure itself. */
async function holding(storage: Storage, lock: string, change: () => void): Promise<void> {
  const release = await untilFree(() => storage.lock(lock), AbortSignal.timeout(WAIT_MS)).catch(() => undefined);
  try {
    change();
  } finally {
    if (typeof release === "function") await release();
  }
}
