import { existsSync, readdirSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { MemoryError } from "../core/errors";
import { VectorCache } from "../index/vector-cache";
import { VECTORS_FOLDER } from "../index/vectors";
import type { Parts } from "../parts";

/** Rewrites the snapshot and the vectors with only what is still in the files. */
export async function eraseFromIndex({
  storage,
  catalog,
  upkeep,
  profile,
}: Pick<Parts, "storage" | "catalog" | "upkeep" | "profile">): Promise<void> {
  await upkeep.sync();
  if (!existsSync(storage.dir)) return;
  // Other profiles' snapshots hold the text too. They rebuild themselves.
  const snapshots =
    profile.name === "default"
      ? ["profiles"]
      : readdirSync(storage.dir).filter((name) => !/^(\.gitignore|vectors|.*\.lock(\.holder)?)$/.test(name));
  for (const name of snapshots) rmSync(storage.file(name), { recursive: true, force: true });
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
