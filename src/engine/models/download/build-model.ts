import { createHash } from "node:crypto";
import { mkdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Progress } from "../../../api/status";
import { untilAborted } from "../../../platform/waiting";
import { renameOver } from "../../../platform/whole-file";
import { RECEIPT_FILE, type ModelReceipt } from "../installed-model";
import { ModelChild } from "../model-child";
import type { ResolvedModel } from "../resolve-model";
import { CONFIG_FILES, TOKENIZER } from "../source-files";
import { hashFile } from "./fetch-file";
import { readRecipe, type ModelSource } from "./read-recipe";

export interface ModelInstallation {
  model: ResolvedModel;
  /** The model's folder in the cache. */
  directory: string;
  runtimeDir: string;
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

/** Makes the files that the model process loads, and their receipt. */
export async function buildModel(installation: ModelInstallation, source: ModelSource): Promise<void> {
  const { model, directory, signal, onProgress } = installation;
  await source.fetch(Object.values(CONFIG_FILES));
  const { recipe, weights } = await readRecipe(model, source);
  await source.fetch([TOKENIZER, weights]);
  onProgress({ phase: "preparing", done: 0, total: 0 });

  // Built aside and renamed in, because another process may have the old files mapped into memory.
  const staging = join(directory, "staging");
  await rm(staging, { recursive: true, force: true });
  await mkdir(staging);
  const names = [...(await convert(installation, source.folder, weights, staging)), CONFIG_FILES.tokenizer];
  const tokenizerConfig = source.files.includes(CONFIG_FILES.tokenizer)
    ? await readFile(join(source.folder, CONFIG_FILES.tokenizer))
    : "{}";
  await writeFile(join(staging, CONFIG_FILES.tokenizer), tokenizerConfig);

  const receipt: ModelReceipt = { commit: source.commit, recipe: { ...recipe, ...model.recipe }, files: [] };
  for (const name of names) {
    const path = join(staging, name);
    receipt.files.push({ name, size: (await stat(path)).size, sha256: await hashFile(path, createHash("sha256"), signal) });
  }
  await writeFile(join(staging, RECEIPT_FILE), JSON.stringify(receipt, null, 2));
  for (const name of [...names, RECEIPT_FILE]) renameOver(join(staging, name), join(directory, name));
  await rm(staging, { recursive: true });
}

async function convert(
  { model, runtimeDir, signal }: ModelInstallation,
  source: string,
  weights: string,
  destination: string,
): Promise<string[]> {
  signal.throwIfAborted();
  const child = new ModelChild(runtimeDir);
  try {
    const converting = child.call((api) => api.convert(model.info.name, model.task, source, weights, destination));
    return await untilAborted(converting, signal);
  } finally {
    await child.stop();
  }
}
