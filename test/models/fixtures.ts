import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { createEmbedder, type EmbedderOptions, type Embedder } from "../../src/engine/models/open-models";
import { modelCacheDir } from "../../src/platform/user-paths";

export const QUICK_MODEL = "Xenova/all-MiniLM-L6-v2";
export const RUNTIME_DIR = resolve("dist");

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "memory-models-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function openEmbedder(options: Partial<EmbedderOptions> = {}): Embedder {
  const embedder = createEmbedder({ model: QUICK_MODEL, runtimeDir: RUNTIME_DIR, ...options });
  onTestFinished(() => embedder.close());
  return embedder;
}

/** Puts a model in the user's cache, which all tests share, and returns its folder there. */
export async function cachedModel(model: string): Promise<string> {
  const embedder = createEmbedder({ model, runtimeDir: RUNTIME_DIR });
  await embedder.download({});
  return join(modelCacheDir(), embedder.model.id);
}

/** A private copy of a cached model, for a test to damage. */
export function copyOfModel(model: string): { embedder: Embedder; directory: string } {
  const cacheDir = temporaryFolder();
  const embedder = openEmbedder({ model, cacheDir });
  const directory = join(cacheDir, embedder.model.id);
  cpSync(join(modelCacheDir(), embedder.model.id), directory, { recursive: true });
  return { embedder, directory };
}

export function cosine(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, i) => sum + value * b[i], 0);
}

/** Live model processes, with their parents. Not for Windows. */
export function modelProcesses(): { pid: number; parent: number }[] {
  return execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.endsWith("model-process.js"))
    .map((line) => line.trim().split(/\s+/).map(Number))
    .map(([pid, parent]) => ({ pid, parent }));
}

export function childrenOf(parent: number | undefined): number[] {
  return modelProcesses().flatMap((found) => (found.parent === parent ? [found.pid] : []));
}
