import { once } from "node:events";
import { cpSync, readdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { createReranker } from "../../src/engine/models/open-models";
import { resolveReranker } from "../../src/engine/models/resolve-model";
import { modelCacheDir } from "../../src/platform/user-paths";
import { cachedModel, childrenOf, RUNTIME_DIR } from "../models/fixtures";
import { notes, QUICK_MODEL, scratchFolder, texts, workspace } from "../support/workspace";

const QUERY = "how many people live in Berlin";
const [ECHOING, ANSWERING] = ["Many people who live in Berlin love its museums", "Berlin has a population of 3.5 million people"];
const FILES = { "memory/MEMORY.md": "", ...notes(ECHOING, ANSWERING, "Deploys go out on Friday", "Buttons are teal") };
const RERANKER = resolveReranker().info;
/** A profile that gives the reranker the last word, so that its work shows. */
const TRUSTING = "structure: hybrid\npre-retrieval: [embedding]\npost-retrieval:\n  - rerank.cross_encoder: { weight: 1, least_score: 0.1 }\n  - filter.top_k\n";

beforeAll(async () => {
  await createReranker({ runtimeDir: RUNTIME_DIR }).download({});
  for (const model of [QUICK_MODEL, "english"]) await cachedModel(model);
});

async function open({ settings, ...options } = {}) {
  const place = workspace({ ...FILES, "memory/.meta/profiles/trusting.yaml": TRUSTING });
  return place.open({ model: QUICK_MODEL, settings: { profile: "trusting", "retrieval.rerank": "on", ...settings }, ...options });
}

/** A cache of the test's own with these models, and a hub that has none. */
async function isolate(...directories) {
  const [cache, requests] = [scratchFolder(), []];
  for (const directory of directories) cpSync(directory, join(cache, basename(directory)), { recursive: true });
  const hub = createServer((request, response) => (requests.push(request.url), response.writeHead(404).end())).listen(0, "127.0.0.1");
  await once(hub, "listening");
  const values = { MEMORY_MODEL_CACHE: cache, HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`, NO_PROXY: "*", no_proxy: "*" };
  for (const [name, value] of Object.entries(values)) vi.stubEnv(name, value);
  onTestFinished(() => (vi.unstubAllEnvs(), void hub.close().closeAllConnections()));
  return { cache, requests };
}

test("scores as its model card says, whatever else is scored with it, and takes text of any length", async () => {
  const reranker = createReranker({ runtimeDir: RUNTIME_DIR });
  onTestFinished(() => reranker.close());
  const passages = ["Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.", "Berlin is well known for its museums."];
  const scores = await reranker.score("How many people live in Berlin?", passages);
  expect(scores).toEqual([expect.closeTo(8.6, 0), expect.closeTo(-4.3, 0)]);
  expect(await reranker.score("How many people live in Berlin?", passages.slice(1))).toEqual(scores.slice(1));
  expect(await reranker.score("why ".repeat(8000), ["", "because ".repeat(8000)])).toEqual([expect.any(Number), expect.any(Number)]);
});

test("puts the answer before what only shares its words, but not while typing", async () => {
  const memory = await open();
  expect((await texts(memory, QUERY, { typing: true }))[0]).toBe(ECHOING);
  expect((await texts(memory, QUERY))[0]).toBe(ANSWERING);
});

test("searches that overlap while it reads give what each gives alone", async () => {
  const memory = await open();
  const queries = [QUERY, "which day do people deploy", "teal museums"];
  const hits = async (query) => (await memory.search({ query })).hits;
  const alone = [];
  for (const query of queries) alone.push(await hits(query));
  expect(await Promise.all(queries.map(hits))).toEqual(alone);
});

test.skipIf(process.platform === "win32").each([
  ["an exact match", (memory) => memory.search({ query: "countPeople" })],
  ["typing", (memory) => memory.search({ query: QUERY, typing: true })],
  ["a hook's empty query", (memory) => memory.context({ query: "" })],
])("is not started by %s", async (_, ask) => {
  const memory = await workspace({ ...FILES, "memory/id.md": "Berlin people are counted by countPeople" }).open({ model: "english" });
  await ask(memory);
  await memory.search({ query: "countPeople" });
  expect(childrenOf(process.pid)).toHaveLength(1);
  await memory.search({ query: QUERY });
  expect(childrenOf(process.pid)).toHaveLength(2);
  await memory.close();
  expect(childrenOf(process.pid)).toEqual([]);
});

test.each([
  ["english", {}, { name: RERANKER.name, state: "ready" }],
  ["english", { "retrieval.rerank": "off" }, undefined],
  ["english", { profile: "nanobot" }, undefined],
  [QUICK_MODEL, {}, undefined],
  ["none", { "retrieval.rerank": "on" }, undefined],
])("with %s and %j, status gives %j", async (model, settings, reranker) => {
  expect((await (await workspace(FILES).open({ model, settings })).status()).reranker).toEqual(reranker);
});

describe("search goes on without it, and status says so", () => {
  test("when it is missing: only an index asks for it", async () => {
    const { requests } = await isolate(await cachedModel(QUICK_MODEL));
    const memory = await open();
    expect([(await texts(memory, QUERY))[0], (await memory.status()).reranker.state, requests]).toEqual([ECHOING, "not downloaded", []]);
    const warnings = [{ path: "reranker", kind: "reranker", message: expect.stringMatching(/without reranking.*memory\.retrieval\.rerank/) }];
    expect(await memory.index()).toMatchObject({ mode: "hybrid", warnings });
    expect(await memory.status()).toMatchObject({ mode: "hybrid", reranker: { state: "failed" }, warnings });
  });

  test("when the download in the background fails", async () => {
    await isolate(await cachedModel(QUICK_MODEL));
    const memory = await open({ watch: true });
    await expect.poll(async () => (await memory.status()).reranker.state, { timeout: 60_000 }).toBe("failed");
    expect(await memory.search({ query: QUERY })).toMatchObject({ mode: "hybrid", hits: expect.arrayContaining([expect.objectContaining({ text: ANSWERING })]) });
  });

  test.each([
    ["damaged", (file) => truncateSync(file, 1000)],
    ["failed", (file) => writeFileSync(file, Buffer.alloc(statSync(file).size, 7))],
  ])("when it has %s", async (state, damage) => {
    const { cache } = await isolate(await cachedModel(QUICK_MODEL), join(modelCacheDir(), RERANKER.id));
    damage(join(cache, RERANKER.id, readdirSync(join(cache, RERANKER.id)).find((name) => name.endsWith(".onnx"))));
    const memory = await open();
    expect((await texts(memory, QUERY))[0]).toBe(ECHOING);
    expect(await memory.status()).toMatchObject({ mode: "hybrid", reranker: { state }, warnings: [{ message: expect.stringMatching(/memory index/) }] });
  });
});
