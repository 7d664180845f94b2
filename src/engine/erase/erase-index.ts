import { existsSync, readdirSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { MemoryError } from "../core/errors";
import { VectorCache } from "../index/vector-cache";
import { VECTORS_FOLDER } from "../index/vectors";
import type { Parts } from "../parts";
import { PROFILES_FOLDER } from "../pipeline/own-index/saved-index";

/** They build themselves again. Without a name, all go. */
export async function dropProfileIndexes({ storage, profiles }: Pick<Parts, "storage" | "profiles">, name = ""): Promise<void> {
  await profiles.close();
  if (existsSync(storage.dir))
    storage.attempt("profile", () => rmSync(storage.file(PROFILES_FOLDER, name), { recursive: true, force: true }));
}

/** Rewrites the snapshot and the vectors with only what is still in the files. */
export async function eraseFromIndex(parts: Pick<Parts, "storage" | "catalog" | "upkeep" | "profiles">): Promise<void> {
  const { storage, catalog, upkeep } = parts;
  await upkeep.sync();
  await dropProfileIndexes(parts);
  if (!existsSync(storage.dir)) return;
  await upkeep.saveNow();
  const { table } = catalog.collection;
  const living = table.living().map((slot) => table.columns.vectorKey[slot]);
  const names = existsSync(storage.file(VECTORS_FOLDER)) ? readdirSync(storage.file(VECTORS_FOLDER)) : [];
  let release = await storage.lock("vectors");
  for (let waits = 0; release === "busy" && waits < 20; waits++) release = await sleep(100).then(() => storage.lock("vectors"));
  // A long embedding run elsewhere is not waited for. It notices that the file was replaced, and carries on.
  for (const name of names.filter((each) => each.endsWith(".bin"))) {
    const cache = new VectorCache((suffix = "") => storage.file(VECTORS_FOLDER, name + suffix));
    cache.refresh();
    storage.attempt("vectors", () => cache.replace(living));
  }
  if (typeof release === "function") await release();
  if (storage.warnings.length > 0)
    throw new MemoryError("storage", `The records are erased, but the index may still hold the text. Delete ${storage.warnings[0].path}/.`);
}
