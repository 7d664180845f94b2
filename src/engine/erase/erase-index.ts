import { existsSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { MemoryError } from "../core/errors";
import { VectorCache } from "../index/vector-cache";
import { VECTORS_FOLDER } from "../index/vectors";
import type { Parts } from "../parts";
import { sourceKey } from "../pipeline/indexes/source-key";
import { noteErasure } from "../pipeline/own-index/erasure-time";
import { dropSavedIndexes, savedVectorKeys } from "../pipeline/own-index/saved-index";
import { untilFree } from "../store/lock";

/** Rewrites the snapshot and the vectors with only what is still in the files. */
export async function eraseFromIndex(parts: Pick<Parts, "storage" | "catalog" | "upkeep" | "profiles">): Promise<void> {
  const { storage, catalog, upkeep, profiles } = parts;
  if (existsSync(storage.dir)) noteErasure(storage);
  await upkeep.sync();
  if (!existsSync(storage.dir)) return;
  if (storage.laterFormat()) throw mayStillHold(storage.warnings[0].path);
  await upkeep.saveNow();
  // If that fails, its file is dropped with the others.
  await Promise.race([profiles.dropWhatIsGone().catch(() => {}), sleep(2000, undefined, { ref: false })]);
  const { table } = catalog.collection;
  let sources: Set<string> | undefined;
  dropSavedIndexes(storage, (source) => (sources ??= new Set(table.living().map((slot) => sourceKey(table.item(slot).entry)))).has(source));
  const living = [...new Set([...table.living().map((slot) => table.columns.vectorKey[slot]), ...savedVectorKeys(storage)])];
  const names = existsSync(storage.file(VECTORS_FOLDER)) ? readdirSync(storage.file(VECTORS_FOLDER)) : [];
  // A long embedding run elsewhere is not waited for. It notices that the file was replaced, and carries on.
  const release = await untilFree(() => storage.lock("vectors"), AbortSignal.timeout(2000)).catch(() => undefined);
  for (const name of names.filter((each) => each.endsWith(".bin"))) {
    const cache = new VectorCache((suffix = "") => storage.file(VECTORS_FOLDER, name + suffix));
    cache.refresh();
    storage.attempt("vectors", () => cache.replace(living));
  }
  if (typeof release === "function") await release();
  if (storage.warnings.length > 0) throw mayStillHold(storage.warnings[0].path);
}

function mayStillHold(path: string): MemoryError {
  return new MemoryError("storage", `The records are erased, but the index may still hold the text. Delete ${path}/.`);
}
