import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createEmbedder } from "../../src/engine/models/open-models";
import { dot } from "../../src/platform/vectors";
import { randomPicker } from "./random";

export const MODEL = "english";
export const DIMENSIONS = 384;
/** The entries that go through the model. */
export const REAL_VECTORS = 3000;
const BATCH = 100;

/** Embeds with the default model, once. */
export async function embedToFile(file: string, texts: string[], role: "query" | "passage"): Promise<void> {
  if (existsSync(file)) return;
  const embedder = createEmbedder({ model: MODEL, runtimeDir: "dist", foreground: true });
  const all = new Float32Array(texts.length * DIMENSIONS);
  try {
    await embedder.download({});
    for (let done = 0; done < texts.length; done += BATCH) {
      if (done % 500 === 0) console.error(`  embedding ${role} texts for the cache: ${done} of ${texts.length}`);
      (await embedder.embed(texts.slice(done, done + BATCH), role)).forEach((vector, at) => all.set(vector, (done + at) * DIMENSIONS));
    }
  } finally {
    await embedder.close();
  }
  writeFileSync(file, all);
}

export function readVectors(file: string): Float32Array[] {
  const all = new Float32Array(new Uint8Array(readFileSync(file)).buffer);
  return Array.from({ length: all.length / DIMENSIONS }, (_, at) => all.subarray(at * DIMENSIONS, (at + 1) * DIMENSIONS));
}

/**
 * The real vectors, then derived ones: the mean, plus the sum of two real vectors' differences from it over √2.
 * That keeps the mean and the covariance, so the cosines are as bunched as the model's own.
 */
export function* entryVectors(real: Float32Array[], count: number): Generator<Float32Array, void> {
  yield* real.slice(0, count);
  const mean = real[0].map((_, at) => real.reduce((sum, vector) => sum + vector[at], 0) / real.length);
  const [pick, used] = [randomPicker(2), new Set<number>()];
  while (real.length + used.size < count) {
    const [one, other] = [pick(real.length), pick(real.length)];
    if (one >= other || used.has(one * real.length + other)) continue;
    used.add(one * real.length + other);
    const vector = new Float32Array(DIMENSIONS);
    for (let at = 0; at < DIMENSIONS; at++) vector[at] = mean[at] + (real[one][at] + real[other][at] - 2 * mean[at]) * Math.SQRT1_2;
    const length = Math.sqrt(dot(vector, vector));
    for (let at = 0; at < DIMENSIONS; at++) vector[at] /= length;
    yield vector;
  }
}
