import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { MemoryOptions } from "../../src/api/memory";
import { VectorCache } from "../../src/engine/index/vector-cache";
import { openMemory } from "../../src/engine/memory";
import { resolveModel } from "../../src/engine/models/resolve-model";
import { find, queryOf, search } from "../../src/engine/search/search";
import { assembleServices, type Services } from "../../src/engine/services";
import { dot } from "../../src/platform/vectors";
import { HYBRID_QUERIES, LOG, sectionOf, type Data } from "./data";
import { median, medianTime, megabytesInUse, timed } from "./timing";
import { MODEL } from "./vectors";

const APPENDS = 15;

/** Builds the index from the Markdown and saves it, and then gives every entry its vector. The time is that of the first part. */
export async function build(data: Data, count: number): Promise<number> {
  const options = optionsFor(data, count, "none");
  rmSync(join(options.workspace, ".storage"), { recursive: true, force: true });
  const { indexSync, catalog, storage } = await assembleServices(options);
  const ms = await timed(() => indexSync.completeAll(false));
  const { table } = catalog.collection;
  if (table.count !== count) throw new Error(`The notes made ${table.count} entries in place of ${count}.`);
  const keys = slotsInOrder(catalog).map((slot) => table.columns.vectorKey[slot]);
  const cache = new VectorCache(storage, resolveModel(MODEL).info.id, "vectors");
  let at = 0;
  for (const vector of data.vectors(count)) cache.set(keys[at++], vector);
  cache.save(keys);
  await indexSync.close();
  return ms;
}

/** `ms` is up to the ranked entries, which is what the peers return. `wholeMs` adds snippets, highlights and marks. */
export async function queries(data: Data, count: number, mode: "keyword" | "hybrid"): Promise<{ ms: number; wholeMs: number }> {
  const texts = data.queries().map(({ text }) => text);
  const services = await open(data, count, mode);
  const [warmUp, asked] = mode === "keyword" ? [texts, texts] : [texts.slice(HYBRID_QUERIES), texts.slice(0, HYBRID_QUERIES)];
  return {
    ms: await medianTime(warmUp, asked, (text) => rank(services, text, mode)),
    wholeMs: await medianTime(warmUp, asked, (query) => search({ query, limit: 10, assumeCurrent: true }, services)),
  };
}

/** A whole keyword search by a memory that is open and watching, as the editor and the MCP server keep it. It answers for the files as they are. */
export async function running(data: Data, count: number): Promise<number> {
  const texts = data.queries().map(({ text }) => text);
  const memory = await openMemory({ ...optionsFor(data, count, "none"), watch: true });
  try {
    await memory.index();
    return await medianTime(texts, texts, async (query) => {
      const { mode } = await memory.search({ query, limit: 10 });
      if (mode !== "keyword") throw new Error(`"${query}" was searched by ${mode}.`);
    });
  } finally {
    await memory.close();
  }
}

/** In a fresh process: the time to the first answer, and what stays in memory after more. */
export async function opening(data: Data, count: number): Promise<{ ms: number; megabytes: number; diskMegabytes: number }> {
  const [[first, ...others], before] = [data.queries(), await megabytesInUse()];
  const start = performance.now();
  const services = await open(data, count, "hybrid", [first, ...others]);
  await rank(services, first.text, "hybrid");
  const ms = performance.now() - start;
  for (const { text } of others.slice(0, 20)) await rank(services, text, "hybrid");
  return { ms, megabytes: (await megabytesInUse()) - before, diskMegabytes: services.storage.bytes() / 1e6 };
}

/** The share of the ten nearest unquantised vectors that the index also puts first, and the cosine of unrelated entries. */
export async function agreement(data: Data, count: number): Promise<{ share: number; usualCosine: number }> {
  const { catalog, embeddings } = await open(data, count, "hybrid");
  const [matrix, slots, vectors] = [embeddings.report().mode === "hybrid" && embeddings.space()?.matrix(), slotsInOrder(catalog), [...data.vectors(count)]];
  if (!matrix) throw new Error("Some entries have no vector.");
  const shares = data.queries().map(({ vector }) => {
    const cosines = new Float64Array(vectors.map((each) => dot(each, vector)));
    const tenth = cosines.toSorted()[count - 10];
    const exact = new Set(slots.filter((_, at) => cosines[at] >= tenth));
    return catalog.collection.searchVectors(vector, matrix, {}, 10).top.filter((slot) => exact.has(slot)).length / 10;
  });
  return {
    share: shares.reduce((sum, share) => sum + share) / shares.length,
    usualCosine: median(vectors.slice(1).map((vector, at) => dot(vector, vectors[at]))),
  };
}

/** As in the editor, with the real model: from the write until the watcher has brought the record in, embedded, and a search finds it. */
export async function append(data: Data, count: number): Promise<{ ms: number; embedded: number }> {
  const options = optionsFor(data, count, MODEL);
  const log = join(options.workspace, LOG);
  const [original, times] = [readFileSync(log), [] as number[]];
  let changed = (): void => {};
  const memory = await openMemory({ ...options, watch: true, onNotice: ({ type }) => type === "changed" && changed() });
  try {
    await memory.search({ query: "start the model" });
    await sleep(3000);
    const before = (await memory.status()).model?.embeddedSinceOpen ?? 0;
    for (const { title, text } of data.entries(APPENDS)) {
      const [word, start] = [`appended${Date.now()}`, performance.now()];
      appendFileSync(log, sectionOf({ title, text: `${word} ${text}` }));
      for (let isFound = false; !isFound; ) {
        // A notice may come while the search runs, so the wait is bounded.
        await Promise.race([new Promise<void>((resolve) => (changed = resolve)), sleep(250)]);
        const { hits, mode, reason } = await memory.search({ query: word, typing: true });
        isFound = mode === "hybrid" && !reason && hits[0]?.text.startsWith(word);
        if (performance.now() - start > 60_000) throw new Error(`The appended record was not found. ${reason ?? ""}`);
      }
      times.push(performance.now() - start);
      await sleep(200);
    }
    return { ms: median(times), embedded: (((await memory.status()).model?.embeddedSinceOpen ?? 0) - before) / APPENDS };
  } finally {
    await memory.close();
    writeFileSync(log, original);
    const { indexSync } = await assembleServices(optionsFor(data, count, "none"));
    await indexSync.completeAll(false);
  }
}

function optionsFor(data: Data, count: number, embeddingModel: string): MemoryOptions {
  return { workspace: data.workspace(count), runtimeDir: resolve("dist"), settings: { flags: { embeddingModel } } };
}

/** The engine as it is, except that a query's vector is looked up and not computed. */
async function open(data: Data, count: number, mode: "keyword" | "hybrid", known = data.queries()): Promise<Services> {
  const services = await assembleServices(optionsFor(data, count, mode === "keyword" ? "none" : MODEL));
  const [embedder, vectors] = [services.embeddings["vectors"]()?.embedder, new Map(known.map(({ text, vector }) => [text, vector]))];
  if (embedder) embedder.embed = (texts) => Promise.resolve(texts.map((text) => vectors.get(text) as Float32Array));
  await services.indexSync.sync();
  return services;
}

async function rank(services: Services, text: string, wanted: string): Promise<void> {
  const query = queryOf({ query: text }, { limit: 10, now: services.now() });
  const { mode, reason, found } = await find(query, services, { assumeCurrent: true });
  if (mode !== wanted || (wanted === "hybrid" && (reason || found.length < 10))) throw new Error(`"${text}" was searched by ${mode}. ${reason ?? ""}`);
}

/** In the order of `Data.entries`. */
function slotsInOrder(catalog: Services["catalog"]): number[] {
  const numberOf = (path: string): number => Number(/(\d+)\.md$/.exec(path)?.[1] ?? -1);
  const paths = [...catalog.records.keys()].sort((one, other) => numberOf(one) - numberOf(other));
  return paths.flatMap((path) => catalog.entriesOf(path).map(({ slot }) => slot));
}
