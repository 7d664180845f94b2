import { beforeAll, describe, expect, it } from "vitest";
import { QUICK_MODEL, cachedModel, cosine, openEmbedder } from "./fixtures";

const SAFETENSORS_MODEL = "sentence-transformers/all-MiniLM-L6-v2";
const PASSAGES = [
  "Nightly database backups are written to cold storage and kept for thirty days.",
  "Tabs",
  "The login test is flaky because it waits on a fixed timer, so we now poll for the session cookie and retry at most three times.",
  "Run `pnpm install --frozen-lockfile` before getUserById() compiles.",
];

beforeAll(async () => {
  for (const model of [QUICK_MODEL, SAFETENSORS_MODEL, "english", "multilingual"]) await cachedModel(model);
});

describe("embedding", () => {
  it.each([
    ["english", "how long do we retain copies of the database?"],
    ["multilingual", "数据库备份保留多久？"],
    ["multilingual", "Как долго хранятся резервные копии?"],
  ])("%s finds the answer to %s, and calls nothing related to another topic", async (model, question) => {
    const embedder = openEmbedder({ model });
    const passages = await embedder.embed(PASSAGES, "passage");
    const queries = await embedder.embed([question, "what should I plant in a shady garden?"], "query");
    const related = queries.map((query) => PASSAGES.filter((_, i) => cosine(query, passages[i]) >= embedder.model.relatedCosine));
    expect(related).toEqual([[PASSAGES[0]], []]);
  });

  it.each(["数据库备份", "база данных", "Datenbank"])("matches the words of %s to their translations", async (words) => {
    const [first, ...others] = await openEmbedder({ model: "multilingual" }).matchWords(words, PASSAGES);
    expect(first).toBeGreaterThan(Math.max(...others) + 0.05);
  });

  it("reads the words of a ready-made ONNX file as it does those of a converted model", async () => {
    const passages = ["database backups", "a backup of the databases", "a shady garden", "", "?!"];
    const [exported, converted] = await Promise.all([QUICK_MODEL, SAFETENSORS_MODEL].map((model) => openEmbedder({ model }).matchWords("database", passages)));
    expect(exported).toEqual([expect.closeTo(1, 4), expect.any(Number), expect.any(Number), 0, 0]);
    expect(exported[1]).toBeGreaterThan(exported[2] + 0.3);
    expect(converted).toEqual(exported.map((match) => expect.closeTo(match, 1)));
    expect(await openEmbedder().matchWords("?", passages)).toEqual([0, 0, 0, 0, 0]);
  });

  it("gives a converted model the vectors of an independent ONNX export", async () => {
    const converted = await openEmbedder({ model: SAFETENSORS_MODEL }).embed(PASSAGES, "passage");
    const exported = await openEmbedder().embed(PASSAGES, "passage");
    converted.forEach((vector, i) => expect(cosine(vector, exported[i])).toBeGreaterThan(0.98));
  });

  it("returns vectors in the order asked, whatever their batch", async () => {
    const embedder = openEmbedder({ model: SAFETENSORS_MODEL });
    const together = await embedder.embed(PASSAGES, "passage");
    for (const [i, text] of PASSAGES.entries()) expect(cosine(together[i], (await embedder.embed([text], "passage"))[0])).toBeGreaterThan(0.98);
  });

  it.each([QUICK_MODEL, "multilingual"])("%s gives a unit vector for any text", async (model) => {
    const embedder = openEmbedder({ model });
    const odd = ["", " \n", "\0", "\ud83d", "[SEP] </s> <unk>", "🙂".repeat(300), "x".repeat(2000)];
    const vectors = [...(await embedder.embed(odd, "passage")), ...(await embedder.embed([...odd, "word ".repeat(200_000)], "query"))];
    expect(vectors).toHaveLength(15);
    for (const vector of vectors) expect(cosine(vector, vector)).toBeCloseTo(1, 4);
  });

  it("sees the end of a passage longer than the trained window", async () => {
    const embedder = openEmbedder({ model: "multilingual" });
    const filler = "The meeting opened with a review of last week. ".repeat(20);
    const [query] = await embedder.embed(["database backups"], "query");
    const [without, ending] = await embedder.embed([filler, filler + PASSAGES[0].repeat(4)], "passage");
    expect(cosine(query, ending)).toBeGreaterThan(cosine(query, without) + 0.1);
  });

  it("answers a query ahead of waiting passages", async () => {
    const embedder = openEmbedder();
    const order: string[] = [];
    const passages = embedder.embed(Array<string>(150).fill(PASSAGES[2]), "passage").then(() => order.push("passages"));
    await embedder.embed(["flaky"], "query").then(() => order.push("query"));
    await passages;
    expect(order).toEqual(["query", "passages"]);
  });
});
