import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import type { Embedder } from "../../src/engine/models/open-models";
import { cosine, openEmbedder, temporaryFolder } from "./fixtures";
import { json, tinyBert, type Files } from "./tiny-bert";

const FILES = tinyBert();

function writeFolder(files: Files): string {
  const folder = temporaryFolder();
  for (const [name, data] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), data);
  }
  return folder;
}

async function install(changes: Files = {}): Promise<Embedder> {
  const embedder = openEmbedder({ model: writeFolder({ ...FILES, ...changes }), cacheDir: temporaryFolder() });
  await embedder.download({});
  return embedder;
}

describe("a model in a folder", () => {
  it("is left as it was, and gets a new id when its files change", async () => {
    const options = { model: writeFolder(FILES), cacheDir: temporaryFolder() };
    const embedder = openEmbedder(options);
    await embedder.download({});
    expect(readdirSync(options.model).sort()).toEqual(Object.keys(FILES).sort());
    expect(openEmbedder(options).model.id).toBe(embedder.model.id);
    writeFileSync(join(options.model, "sentence_bert_config.json"), json({ max_seq_length: 8 }));
    expect(openEmbedder(options).model.id).not.toBe(embedder.model.id);
  });

  it.each(["F16", "BF16"] as const)("gives the same vectors from %s weights", async (dtype) => {
    const [full, half] = [await install(), await install(tinyBert(dtype))];
    expect(await half.embed(["red blue"], "query")).toEqual(await full.embed(["red blue"], "query"));
  });

  it("follows its prompts and pooling", async () => {
    const [plain] = await (await install()).embed(["ask red"], "query");
    const prompted = await install({ "config_sentence_transformers.json": json({ prompts: { query: "ask " } }) });
    expect(await prompted.embed(["red"], "query")).toEqual([plain]);
    expect(await prompted.embed(["red"], "passage")).not.toEqual([plain]);
    const firstToken = await install({ "1_Pooling/config.json": json({ pooling_mode_cls_token: true, pooling_mode_mean_tokens: false }) });
    expect(await firstToken.embed(["ask red"], "query")).not.toEqual([plain]);
  });

  it("averages a long passage over its windows, and cuts a long query", async () => {
    const embedder = await install({ "sentence_bert_config.json": json({ max_seq_length: 5 }) });
    const halves = ["red green blue", "w1 w2 w3"];
    const [first, second] = await embedder.embed(halves, "passage");
    const [whole] = await embedder.embed([halves.join(" ")], "passage");
    const sum = first.map((value, i) => value + second[i]);
    expect(cosine(whole, sum) / Math.hypot(...sum)).toBeCloseTo(1, 4);
    expect(await embedder.embed([halves.join(" ")], "query")).toEqual(await embedder.embed([halves[0]], "query"));
  });

  it.each<[RegExp, Files]>([
    [/cut short/, { "model.safetensors": FILES["model.safetensors"].subarray(0, 9000) }],
    [/config.json is unreadable/, { "config.json": Buffer.from("{") }],
    [/pools by lasttoken/, { "1_Pooling/config.json": json({ pooling_mode_lasttoken: true }) }],
    [/Dense module/, { "modules.json": json([{ type: "sentence_transformers.models.Dense" }]) }],
  ])("is refused with %s", async (message, changes) => {
    await expect(install(changes)).rejects.toMatchObject({ code: "model", message: expect.stringMatching(message) });
  });

  it.each(["englsh", "constructor", "./no/such\0folder"])("lists the choices when %j is not one", async (model) => {
    const embedder = openEmbedder({ model, cacheDir: temporaryFolder() });
    await expect(embedder.download({})).rejects.toMatchObject({ code: "model", message: expect.stringContaining("english, multilingual") });
  });
});
