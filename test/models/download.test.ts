import { spawnSync } from "node:child_process";
import { readFileSync, mkdirSync, readdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import type { Progress } from "../../src/api/status";
import { readRecipe } from "../../src/engine/models/download/read-recipe";
import { resolveModel, resolveReranker } from "../../src/engine/models/resolve-model";
import { markedName } from "../../src/platform/process-mark";
import { openEmbedder, temporaryFolder } from "./fixtures";
import { MOCK_MODEL, WEIGHTS, listen, startMockHub, startProxy } from "./mock-hub";
import { json, tinyBert, type Files } from "./tiny-bert";

const FILES = tinyBert();
const PART = 400_000;

async function setUp(files: Files = FILES) {
  const hub = await startMockHub(files);
  const root = temporaryFolder();
  const cacheDir = join(root, "cache");
  const embedder = openEmbedder({ model: MOCK_MODEL, cacheDir });
  return { hub, root, cacheDir, embedder, directory: join(cacheDir, embedder.model.id) };
}

const failure = (code: string, message: RegExp): object => ({ code, message: expect.stringMatching(message) });
const sendPart = (response: ServerResponse, body: Buffer): void => void response.write(body.subarray(0, PART));
const dropAfterPart = (response: ServerResponse, body: Buffer): void => void response.write(body.subarray(0, PART), () => setTimeout(() => response.destroy(), 200));

describe("a download", () => {
  it("reports bytes, converts, and keeps only what it runs", async () => {
    const { embedder, directory } = await setUp();
    const progress: Progress[] = [];
    await embedder.download({ onProgress: (step) => progress.push(step) });
    const total = FILES[WEIGHTS].length + FILES["tokenizer.json"].length;
    expect(progress[0]).toEqual({ phase: "downloading", done: 0, total });
    expect(progress.slice(-2)).toEqual([{ phase: "downloading", done: total, total }, { phase: "preparing", done: 0, total: 0 }]);
    expect(readdirSync(directory).sort()).toEqual(["model.onnx", "receipt.json", "tokenizer.json", "tokenizer_config.json", "vocabulary.jsonl", "weights.bin"]);
    expect((await embedder.embed(["red"], "query"))[0]).toHaveLength(64);
  });

  it("is never started by embedding", async () => {
    const { hub, embedder } = await setUp();
    expect(embedder.state()).not.toBe("ready");
    await expect(embedder.embed(["red"], "query")).rejects.toMatchObject(failure("model", /not downloaded/));
    expect(hub.urls).toEqual([]);
  });

  it("happens once for two callers, and never again", async () => {
    const { hub, embedder, cacheDir } = await setUp();
    await Promise.all([embedder.download({}), openEmbedder({ model: MOCK_MODEL, cacheDir }).download({})]);
    expect(hub.offsets).toEqual([0]);
    hub.urls.length = 0;
    await embedder.download({});
    expect(hub.urls).toEqual([]);
  });

  it("takes over from a process that has gone", async () => {
    const { embedder, directory } = await setUp();
    const { pid } = spawnSync(process.execPath, ["-e", ""]);
    mkdirSync(directory, { recursive: true });
    writeFileSync(join(directory, markedName(".install", "lock").replace(`-${process.pid}-`, `-${pid}-`)), "");
    await embedder.download({});
    expect(readdirSync(directory).join()).not.toContain(".lock");
  });

  it("stops when its lock is taken over", async () => {
    const { hub, embedder, directory } = await setUp();
    hub.faults.push(() => rmSync(join(directory, readdirSync(directory).find((name) => name.endsWith(".lock")))));
    await expect(embedder.download({})).rejects.toMatchObject(failure("model", /another process took over/));
  });

  it("picks up a dropped connection", async () => {
    const { hub, embedder } = await setUp();
    hub.faults.push(dropAfterPart);
    await embedder.download({});
    expect(hub.offsets).toHaveLength(2);
    expect(hub.offsets[1]).toBeGreaterThan(0);
  });

  it.each(["resumes", "starts over without ranges", "starts over from a spoilt part"])("can be cancelled, then %s", async (how) => {
    const { hub, embedder, directory } = await setUp();
    const cancel = new AbortController();
    hub.faults.push(sendPart);
    const cancelled = embedder.download({ signal: cancel.signal, onProgress: ({ done }) => done > PART / 2 && cancel.abort() });
    await expect(cancelled).rejects.toMatchObject({ code: "cancelled" });
    expect(embedder.state()).not.toBe("ready");
    hub.ignoreRanges = how.includes("ranges");
    if (how.includes("spoilt")) writeFileSync(join(directory, "download", WEIGHTS), "spoilt");
    await embedder.download({});
    expect(hub.offsets.map(Math.sign)).toEqual(how.includes("spoilt") ? [0, 1, 0] : [0, 1]);
    expect(embedder.state()).toBe("ready");
  });

  it("is cancelled by close", async () => {
    const { hub, embedder } = await setUp();
    hub.faults.push(() => void embedder.close());
    await expect(embedder.download({})).rejects.toMatchObject({ code: "cancelled" });
  });

  it("gives up on a server that stalls", async () => {
    const { hub, embedder } = await setUp();
    vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "2");
    hub.faults.push((response) => response.flushHeaders());
    await expect(embedder.download({})).rejects.toMatchObject(failure("model", /nothing arrived for 2 s/));
  });

  it("discards a file with the wrong hash", async () => {
    const { hub, embedder } = await setUp();
    hub.faults.push((response, body) => response.end(Buffer.alloc(body.length)));
    await expect(embedder.download({})).rejects.toMatchObject(failure("model", /model.safetensors does not match its checksum/));
    await embedder.download({});
    expect(hub.offsets).toEqual([0, 0]);
  });

  it("names a model that the hub lacks", async () => {
    const { cacheDir } = await setUp();
    await expect(openEmbedder({ model: "example/absent", cacheDir }).download({})).rejects.toMatchObject(failure("model", /example\/absent.*HTTP 404/));
  });

  it("recognises a sign-in page", async () => {
    const { embedder } = await setUp();
    vi.stubEnv("HF_ENDPOINT", await listen(createServer((_, response) => response.end("<html>Sign in</html>"))));
    await expect(embedder.download({})).rejects.toMatchObject(failure("model", /not a model hub/));
  });

  it("keeps an endpoint's password out of its error", async () => {
    const { hub, embedder } = await setUp();
    vi.stubEnv("HF_ENDPOINT", hub.url.replace("//", "//user:opensesame@"));
    await expect(embedder.download({})).rejects.toMatchObject(failure("model", /^(?!.*opensesame)/));
  });

  it("says where it could not write", async () => {
    const { embedder, cacheDir } = await setUp();
    writeFileSync(cacheDir, "");
    await expect(embedder.download({})).rejects.toMatchObject(failure("model", /could not be stored.*MEMORY_MODEL_CACHE/));
  });

  it.each([["", true], ["127.0.0.1", false]])("with NO_PROXY=%j uses the proxy: %s", async (noProxy, proxied) => {
    const { hub, embedder } = await setUp();
    const targets = await startProxy(hub, noProxy);
    await embedder.download({});
    expect([...new Set(targets)]).toEqual(proxied ? [new URL(hub.url).host] : []);
  });

  it("waits out a short rate limit, and says what to do about a long one", async () => {
    const { hub, embedder } = await setUp();
    hub.limit = () => 240;
    await expect(embedder.download({})).rejects.toMatchObject(failure("model", /too many requests.*try again in 240 s, or set HF_TOKEN/));
    const waits = [0];
    hub.limit = () => waits.shift();
    await embedder.download({});
    expect(embedder.state()).toBe("ready");
  });

  it.each([true, false])("sends HF_TOKEN only when refused without it: %s", async (isLimited) => {
    const { hub, embedder } = await setUp();
    vi.stubEnv("HF_TOKEN", "hf_example\n");
    const sent = new Set();
    hub.limit = (authorization) => (sent.add(authorization) && isLimited && !authorization ? 240 : undefined);
    await embedder.download({});
    expect([...sent]).toEqual(isLimited ? [undefined, "Bearer hf_example"] : [undefined]);
  });

  it("converts a preset's own weights, whatever builds lie beside them", async () => {
    const files = { ...FILES, "onnx/model_quint8_avx2.onnx": json({}), "onnx/model_quantized.onnx": json({}) };
    const folder = temporaryFolder();
    writeFileSync(join(folder, "config.json"), FILES["config.json"]);
    const source = { folder, files: ["config.json", "tokenizer.json", ...Object.keys(files).filter((name) => /onnx|safetensors/.test(name))], fetch: async () => {} };
    const models = [resolveModel("english"), resolveModel("multilingual"), resolveReranker(), resolveModel(MOCK_MODEL)];
    const chosen = await Promise.all(models.map(async (model) => (await readRecipe(model, source)).weights));
    expect(chosen).toEqual([WEIGHTS, WEIGHTS, WEIGHTS, "onnx/model_quantized.onnx"]);
  });

  it("ignores file names that it does not know", async () => {
    const { hub, root, embedder } = await setUp({ ...FILES, "../../../outside.json": json({}), "onnx/../../../../outside.onnx": json({}) });
    await embedder.download({});
    expect(readdirSync(root)).toEqual(["cache"]);
    expect(hub.urls.join()).not.toContain("outside");
  });

  it("refuses another architecture before fetching its weights", async () => {
    const { hub, embedder } = await setUp({ ...FILES, "config.json": json({ model_type: "mpnet" }) });
    await expect(embedder.download({})).rejects.toMatchObject(failure("model", /only BERT can be converted, not mpnet/));
    expect(hub.offsets).toEqual([]);
  });

  it.each<[string, (path: string) => void]>([
    ["truncated", (path) => truncateSync(path, 100)],
    ["overwritten", (path) => writeFileSync(path, readFileSync(path).reverse())],
  ])("repairs a model that was %s, from the commit that it came from", async (_, damage) => {
    const { hub, embedder, directory } = await setUp();
    await embedder.download({});
    const before = await embedder.embed(["red green"], "query");
    damage(join(directory, "weights.bin"));
    hub.commit = "b".repeat(40);
    await embedder.download({});
    expect(await embedder.embed(["red green"], "query")).toEqual(before);
    expect(hub.urls.join()).not.toContain(hub.commit);
  });
});
