import { once } from "node:events";
import { appendFileSync, cpSync, readdirSync, renameSync, statSync, truncateSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { cachedModel } from "../models/fixtures";
import { CLI, notes, QUICK_MODEL, scratchFolder, texts, workspace } from "../support/workspace";

const NOTES = ["The database ran out of connections, so we raised the pool size", "Buttons use the brand's teal colour", "Deploys go out every Friday at noon"];
const FILES = { "memory/MEMORY.md": "", ...notes(...NOTES) };
const QUICK = ["--model", QUICK_MODEL];
const vectorFile = (place) => place.file(`.storage/memory/vectors/${place.list(".storage/memory/vectors")[0]}`);

beforeAll(async () => {
  for (const model of [QUICK_MODEL, "english", "multilingual"]) await cachedModel(model);
});

function stubEnvironment(values) {
  for (const [name, value] of Object.entries(values)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

describe("search by meaning", () => {
  test.each(["default", "nanobot"])("%s finds a note that shares no word with the query", async (profile) => {
    const memory = await workspace(FILES).open({ model: "auto", settings: { profile } });
    expect(await memory.index()).toMatchObject({ mode: "hybrid", embedded: 3 });
    const { mode, hits } = await memory.search({ query: "weekly release schedule" });
    expect([mode, hits[0].text, hits[0].matchedBy]).toEqual(["hybrid", NOTES[2], ["meaning"]]);
  });

  test.each([QUICK_MODEL, "none"])("a profile that never embeds the query gives no warning, with the model %s", async (model) => {
    const memory = await workspace(FILES).open({ model, settings: { profile: "memgpt" } });
    await memory.index();
    const { mode, reason, hits } = await memory.search({ query: "deploys" });
    expect([mode, reason, hits[0].text]).toEqual(["keyword", undefined, NOTES[2]]);
    expect([(await memory.status()).mode, (await memory.index()).mode]).toEqual(["keyword", "keyword"]);
  });

  test("marks hits as weak when memory knows nothing of the subject", async () => {
    const memory = await workspace(FILES).open({ model: "english" });
    const { hits, advice } = await memory.search({ query: "recipe for lemon cake" });
    expect([hits.map(({ weak }) => weak), advice]).toEqual([[true, true, true], expect.stringMatching(/Nothing matches well/)]);
  });

  test("auto turns multilingual with the notes, and stays so", async () => {
    const place = workspace(FILES);
    const memory = await place.open({ model: "auto" });
    expect((await memory.search({ query: "什么时候发布" })).suggestedModel).toBe("multilingual");
    place.write({ "memory/zh.md": "缓存每十分钟过期一次\n\n# 日志\n日志保留三十天" });
    expect(await memory.index()).toMatchObject({ mode: "hybrid", embedded: 5 });
    expect((await texts(memory, "按钮是什么颜色"))[0]).toBe(NOTES[1]);
    expect((await texts(memory, "how long are logs kept"))[0]).toBe("日志保留三十天");
    place.remove("memory/zh.md");
    await memory.close();
    expect((await (await place.open({ model: "auto" })).status()).model.name).toBe("multilingual");
  });

  test("auto follows the editor's display language", async () => {
    expect((await (await workspace(FILES).open({ model: "auto", displayLanguage: "zh-cn" })).status()).model.name).toBe("multilingual");
  });
});

describe("vectors", () => {
  test("are made once: a restart, a rename, a rebuild or another profile embeds nothing, and an append only what is new", () => {
    const place = workspace({ "memory/log.md": "# One\nfirst\n# Two\nsecond\n" });
    const embedded = (...flags) => place.json(["index", ...QUICK, ...flags]).embedded;
    expect([embedded(), embedded()]).toEqual([2, 0]);
    renameSync(place.file("memory/log.md"), place.file("memory/moved.md"));
    expect([embedded(), embedded("--rebuild"), embedded("--profile", "nanobot")]).toEqual([0, 0, 0]);
    appendFileSync(place.file("memory/moved.md"), "# Three\nthird\n");
    expect(embedded()).toBe(1);
  });

  test("of another model with the same dimension are never mixed in", async () => {
    const [switched, fresh] = [workspace(FILES), workspace(FILES)];
    await (await switched.open({ model: QUICK_MODEL })).index();
    const scores = async (place) => {
      const memory = await place.open({ model: "english" });
      expect((await memory.index()).embedded).toBe(3);
      return (await memory.search({ query: "release day" })).hits.map(({ text, score }) => [text, Math.round(score * 5)]);
    };
    expect((await scores(switched))[0]).toEqual((await scores(fresh))[0]);
  });

  test("that are cut off or damaged are made again", async () => {
    const place = workspace(FILES);
    const embedded = () => place.json(["index", ...QUICK]).embedded;
    embedded();
    const { size } = statSync(vectorFile(place));
    truncateSync(vectorFile(place), size - 7);
    expect([embedded(), embedded(), statSync(vectorFile(place)).size]).toEqual([1, 0, size]);
    truncateSync(vectorFile(place), 3);
    expect([embedded(), embedded()]).toEqual([3, 0]);
  });

  test("of deleted text do not pile up", async () => {
    const place = workspace({ "memory/MEMORY.md": Array.from({ length: 1100 }, (_, at) => `- ${at}\n`).join("") });
    const memory = await place.open({ model: QUICK_MODEL });
    await memory.index();
    place.write({ "memory/MEMORY.md": "- 7\n" });
    expect(await memory.index()).toMatchObject({ embedded: 0, mode: "hybrid" });
    expect(statSync(vectorFile(place)).size).toBeLessThan(1000);
  });

  test("outlive a branch without the notes, and the loss of their file", async () => {
    const many = { "memory/MEMORY.md": Array.from({ length: 1100 }, (_, at) => `- ${at}\n`).join("") };
    const place = workspace(many);
    const memory = await place.open({ model: QUICK_MODEL, watch: true });
    await memory.index();
    for (const loss of ["nothing", "storage"]) {
      if (loss === "storage") place.remove(".storage");
      place.write({ "memory/MEMORY.md": `- ${loss}\n` });
      await expect.poll(async () => (await memory.status()).model, { timeout: 60_000 }).toMatchObject({ embedded: 1, pending: 0 });
      place.write(many);
      expect((await memory.index()).embedded).toBe(0);
    }
  });

  test("are completed in the background, and shared with other processes", async () => {
    const place = workspace(FILES);
    const memory = await place.open({ model: QUICK_MODEL, watch: true });
    place.write({ "memory/new.md": "Lunch is at one" });
    await expect.poll(async () => (await memory.status()).model, { timeout: 60_000 }).toMatchObject({ embedded: 4, pending: 0 });
    expect(place.json(["index", ...QUICK])).toMatchObject({ embedded: 0, mode: "hybrid" });
  });

  test("a search answers while another process is embedding", async () => {
    const place = workspace({ ...FILES, "memory/MEMORY.md": Array.from({ length: 5000 }, (_, at) => `- ${at} ${"filler ".repeat(60)}\n`).join("") });
    const indexing = place.start(["index", ...QUICK]);
    await expect.poll(() => place.list(), { timeout: 60_000 }).toContain(".storage/memory/vectors");
    const { hits, reason } = place.json(["search", "teal", ...QUICK]);
    expect([hits[0].text, reason]).toEqual([NOTES[1], expect.stringMatching(/not embedded yet/)]);
    indexing.kill("SIGINT");
    expect(await once(indexing, "exit")).toEqual([1, null]);
  });
});

describe("without a working model, search goes by keyword and says why", () => {
  test("a missing native binding", async () => {
    const runtimeDir = scratchFolder();
    cpSync(dirname(CLI), runtimeDir, { recursive: true, filter: (file) => !file.endsWith(".node") });
    workspace({ "package.json": '{"type":"module"}' }, runtimeDir);
    const memory = await workspace(FILES).open({ model: QUICK_MODEL, runtimeDir });
    expect(await memory.search({ query: "teal" })).toMatchObject({ mode: "keyword", reason: expect.stringMatching(/runtime/i), hits: [{ text: NOTES[1] }] });
  });

  test("a truncated model", async () => {
    const [cache, source] = [scratchFolder(), await cachedModel(QUICK_MODEL)];
    const copy = join(cache, source.slice(dirname(source).length));
    cpSync(source, copy, { recursive: true });
    truncateSync(join(copy, readdirSync(copy).find((name) => name.endsWith(".onnx"))), 1000);
    stubEnvironment({ MEMORY_MODEL_CACHE: cache });
    const memory = await workspace(FILES).open({ model: QUICK_MODEL });
    expect(await memory.search({ query: "teal" })).toMatchObject({ mode: "keyword", reason: expect.stringMatching(/damaged/), hits: [{ text: NOTES[1] }] });
  });

  test("a download that is under way, then cancelled", async () => {
    let requests = 0;
    const silentHub = createServer(() => requests++).listen(0, "127.0.0.1");
    await once(silentHub, "listening");
    onTestFinished(() => void silentHub.close().closeAllConnections());
    stubEnvironment({ MEMORY_MODEL_CACHE: scratchFolder(), HF_ENDPOINT: `http://127.0.0.1:${silentHub.address().port}`, NO_PROXY: "*", no_proxy: "*" });
    const place = workspace(FILES);
    expect((await (await place.open({ model: "english" })).search({ query: "teal" })).reason).toMatch(/not downloaded yet/);
    expect(requests).toBe(0);

    const memory = await place.open({ model: "english", watch: true });
    await expect.poll(() => requests, { timeout: 30_000 }).toBe(1);
    expect(await memory.search({ query: "teal" })).toMatchObject({ mode: "keyword", reason: "The english model is downloading.", hits: [{ text: NOTES[1] }] });
    await memory.cancel();
    expect(await memory.status()).toMatchObject({ mode: "keyword", reason: expect.stringMatching(/cancelled/), progress: undefined });
  });
});
