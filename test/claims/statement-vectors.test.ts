import { existsSync, readdirSync, statSync, truncateSync } from "node:fs";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { assembleServices } from "../../src/engine/services";
import { cachedModel, childrenOf, cosine, RUNTIME_DIR } from "../models/fixtures";
import { notes, scratchFolder, workspace } from "../support/workspace";

const TEXTS = ["The integration tests need Redis.", "Redis is required by the integration tests.", "Buttons are teal."];
const FOLDER = ".storage/memory/vectors";

beforeAll(async () => void (await cachedModel("english")));

async function open(root: string, embeddingModel = "english", runtimeDir = RUNTIME_DIR) {
  const services = await assembleServices({ workspace: root, runtimeDir, settings: { user: { embeddingModel } } });
  onTestFinished(() => services.embeddings.close());
  return services;
}

test("gives unit vectors that tell a paraphrase from another fact, and none for a language that the model lacks", async () => {
  const { embeddings } = await open(workspace(notes("A note")).root);
  const { vectors, paraphraseCosine } = (await embeddings.vectorsOf([...TEXTS, "连接池太小了", " "]))!;
  expect(vectors.map((vector) => vector && Number(cosine(vector, vector).toFixed(4)))).toEqual([1, 1, 1, undefined, undefined]);
  expect([1, 2].map((at) => cosine(vectors[0]!, vectors[at]!) >= paraphraseCosine)).toEqual([true, false]);
});

test("a second run gives the same vectors, loads no model and writes nothing", async () => {
  const place = workspace(notes("A note"));
  const first = (await open(place.root)).embeddings;
  const before = await first.vectorsOf(TEXTS);
  await first.close();
  const sizes = () => place.list(FOLDER).map((name) => statSync(place.file(`${FOLDER}/${name}`)).size);
  const written = sizes();
  expect(await (await open(place.root)).embeddings.vectorsOf(TEXTS)).toEqual(before);
  expect([childrenOf(process.pid), sizes()]).toEqual([[], written]);
});

test.each(["deleted", "truncated"])("a %s cache is rebuilt", async (damage) => {
  const place = workspace(notes("A note"));
  await (await open(place.root)).embeddings.vectorsOf(TEXTS);
  const file = place.file(`${FOLDER}/${place.list(FOLDER)[0]}`);
  const { size } = statSync(file);
  if (damage === "deleted") place.remove(FOLDER);
  else truncateSync(file, size - 100);
  expect((await (await open(place.root)).embeddings.vectorsOf(TEXTS))?.vectors).toEqual(TEXTS.map(() => expect.any(Float32Array)));
  expect(statSync(file).size).toBe(size);
});

test("answers while another holds the lock, and saves afterwards", async () => {
  const place = workspace(notes("A note"));
  const { embeddings, storage } = await open(place.root);
  const unsaved = await storage.withLock("statements", () => embeddings.vectorsOf(TEXTS));
  expect([unsaved?.vectors.length, existsSync(place.file(FOLDER))]).toEqual([3, false]);
  expect(await embeddings.vectorsOf(TEXTS)).toEqual(unsaved);
  expect(place.list(FOLDER)).toHaveLength(1);
});

test("gives nothing when the model is off", async () => {
  expect(await (await open(workspace().root, "none")).embeddings.vectorsOf(TEXTS)).toBeUndefined();
});

test("gives nothing when the model cannot start", async () => {
  expect(await (await open(workspace().root, "english", scratchFolder())).embeddings.vectorsOf(TEXTS)).toBeUndefined();
});

test("never downloads", async () => {
  const cache = scratchFolder();
  vi.stubEnv("MEMORY_MODEL_CACHE", cache);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect([await (await open(workspace().root)).embeddings.vectorsOf(TEXTS), readdirSync(cache)]).toEqual([undefined, []]);
});
