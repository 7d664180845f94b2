import { readFileSync, statSync, writeFileSync } from "node:fs";
import { create, insert, load, save, search, type AnyOrama, type RawData } from "@orama/orama";
import { HYBRID_QUERIES, type Data } from "./data";
import { tellingWords } from "./fts5";
import { medianTime, megabytesInUse, timed } from "./timing";
import { DIMENSIONS } from "./vectors";

const JSON_FILE = "orama.json";

export async function oramaQueries(data: Data, count: number): Promise<{ ms: number; withoutStopWordsMs: number; megabytes: number }> {
  const [queries, before] = [data.queries(), await megabytesInUse()];
  const orama = build(data, count);
  const megabytes = (await megabytesInUse()) - before;
  const [warmUp, asked] = [queries.slice(-3), queries.slice(0, HYBRID_QUERIES)];
  return {
    megabytes,
    ms: await medianTime(warmUp, asked, ({ text, vector }) => hybrid(orama, text, vector)),
    withoutStopWordsMs: await medianTime([], asked, ({ text, vector }) => hybrid(orama, tellingWords(text).join(" "), vector)),
  };
}

/** What its persistence plugin writes as JSON. Gives the size in megabytes. */
export function oramaSave(data: Data, count: number): number {
  writeFileSync(data.file(JSON_FILE), JSON.stringify(save(build(data, count))));
  return statSync(data.file(JSON_FILE)).size / 1e6;
}

export function oramaOpen(data: Data): Promise<number> {
  const [{ text, vector }] = data.queries();
  return timed(() => {
    const orama = empty();
    load(orama, JSON.parse(readFileSync(data.file(JSON_FILE), "utf8")) as RawData);
    return hybrid(orama, text, vector);
  });
}

function empty(): AnyOrama {
  return create({ schema: { title: "string", text: "string", embedding: `vector[${DIMENSIONS}]` } });
}

function build(data: Data, count: number): AnyOrama {
  const [orama, entries] = [empty(), data.entries(count).values()];
  for (const vector of data.vectors(count)) void insert(orama, { ...entries.next().value, embedding: Array.from(vector) });
  return orama;
}

async function hybrid(orama: AnyOrama, term: string, vector: Float32Array): Promise<void> {
  const { hits } = await search(orama, { mode: "hybrid", term, vector: { value: vector, property: "embedding" }, limit: 10 });
  if (hits.length === 0) throw new Error(`Orama found nothing for "${term}".`);
}
