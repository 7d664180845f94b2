import { describe, expect, test } from "vitest";
import { pageRank } from "../../src/engine/ranking/indexes/graph-walks";
import { STRUCTURES } from "../../src/engine/ranking/structures/all";
import { dot } from "../../src/platform/vectors";
import { randomVector, Rig, unit } from "./rig";

const EMBEDDING = { "pre-retrieval": ["embedding"] };
const holding = (structure, notes, steps = {}, options = {}) => new Rig({ structure, ...steps }, options).add(notes);
const embedded = (structure, notes, steps = {}) => holding(structure, notes, { ...EMBEDDING, ...steps }, { vectors: true });
const hinted = (text, hints, more = {}) => ({ text, item: { hints }, ...more });
const stating = (...triple) => ({ text: `${triple.join(" ")}.`, item: { triples: [triple] } });

describe.each(Object.keys(STRUCTURES))("every structure: %s", (type) => {
  const notes = [{ text: "gateway", agent: "a" }, { text: "gateway", agent: "b" }, "soil"];

  test("finds, filters and removes", async () => {
    const rig = await holding(type, notes, EMBEDDING);
    expect(await rig.hits("gateway")).toEqual([1, 0]);
    expect(await rig.hits("gateway", { filter: { agent: "a" } })).toEqual([0]);
    rig.structure.remove(rig.slotOf(1));
    rig.structure.optimize();
    expect([await rig.hits("gateway"), rig.structure.status().items]).toEqual([[0], 2]);
  });

  test("answers nothing when it is empty", async () => {
    expect(await (await embedded(type, [])).hits("gateway")).toEqual([]);
  });
});

describe("short_term", () => {
  const held = async (notes) => (await holding({ type: "short_term", capacity: 2 }, notes)).held.flat();

  test.each([
    ["is first in, first out", ["a", "b", "c"], [1, 2]],
    ["goes by an entry's own time", ["a", "b", { text: "c", age: 1 }], [0, 1]],
    ["lets the lowest priority go first", [hinted("a", { priority: 1 }), "b", "c"], [0, 2]],
    ["never pushes out what is forced", [hinted("a", { force: true }), hinted("b", { priority: 1 }), hinted("c", { priority: 1 })], [0, 2]],
    ["grows when all is forced", ["a", "b", "c"].map((text) => hinted(text, { force: true })), [0, 1, 2]],
  ])("%s", async (_, notes, expected) => expect(await held(notes)).toEqual(expected));

  test("reports what found no room and what was pushed out", async () => {
    const { trace } = await holding({ type: "short_term", capacity: 1 }, ["a", "b", { text: "c", age: 1 }]);
    expect(trace.lines.find(({ stage }) => stage === "insert").output).toMatchObject({ inserted: 2, failed: 1, "pushed out": 1 });
  });
});

describe("key_value", () => {
  const notes = [
    { title: "Database > Pool Size", text: "Twenty.", item: { entities: ["Postgres"] } },
    { title: "Car", text: "The pool size is not its key." },
    "- No heading\nhere",
  ];

  test.each([
    [{ match: "exact" }, " pool  size", [0]],
    [{ match: "exact" }, "pool sise", []],
    [{ match: "exact" }, "Twenty", []],
    [{ match: "exact" }, "no heading", [2]],
    [{ match: "exact", case_sensitive: true }, "pool size", []],
    [{ match: "exact", case_sensitive: true }, "Pool Size", [0]],
    [{ match: "exact", key: "first_line" }, "twenty.", [0]],
    [{ match: "fuzzy" }, "pool sise", [0]],
    [{ match: "fuzzy", fuzzy_threshold: 0.95 }, "pool sise", []],
    [{ match: "fuzzy" }, "automobile", []],
    [{ match: "semantic" }, "automobile", [1]],
    [{ match: "semantic" }, "pool", [0]],
    [{ match: "semantic", semantic_threshold: 0.9 }, "pool", []],
  ])("%j answers %j with %j", async (options, query, hits) => {
    expect(await (await embedded({ type: "key_value", ...options }, notes)).hits(query)).toEqual(hits);
  });

  test.each([["entities", "extract.entity"], ["keywords", "extract.keyword"]])("holds an entry under each of its %s", async (key, step) => {
    const rig = await holding({ type: "key_value", match: "exact", key }, ["We run Redis and Kafka."], { "pre-insert": [step] });
    expect([await rig.hits("redis"), await rig.hits("kafka")]).toEqual([[0], [0]]);
  });

  test("matches fuzzily when there is no model for semantic keys", async () => {
    expect(await (await holding({ type: "key_value", match: "semantic" }, notes, EMBEDDING)).hits("pool sise")).toEqual([0]);
  });
});

describe("vector", () => {
  test("goes by meaning alone", async () => {
    const rig = await embedded("vector", ["A car.", "An automobile with soil, tomatoes and lunch.", "Rain.", "Snow.", "Wind."]);
    expect(await rig.hits("automobile")).toEqual([0, 1]);
  });

  // As with a real model, all vectors lean one way, and those of one topic lie together.
  const mix = (...parts) => unit(parts.map(([seed, weight]) => randomVector(seed, 64).map((value) => value * weight)).reduce((sum, each) => sum.map((value, at) => value + each[at])));
  const vectors = (text) => mix(["all", 2], [`topic ${Number(text.slice(1)) % 200}`, 1], [text, 0.45]);
  const notes = Array.from({ length: 2000 }, (_, at) => ({ text: `n${at}`, agent: at === 7 ? "rare" : "usual" }));
  const built = holding({ type: "vector", index: "lsh" }, notes, EMBEDDING, { vectors });

  test("LSH reads a fraction of the items and finds most true neighbours", async () => {
    const rig = await built;
    const all = notes.map(({ text }) => vectors(text));
    let [read, found] = [0, 0];
    for (let topic = 0; topic < 20; topic++) {
      const query = vectors(`q${topic}`);
      const nearest = all.map((vector, at) => [dot(vector, query), at]).sort((one, other) => other[0] - one[0]).slice(0, 10);
      const hits = (await rig.hits(`q${topic}`)).slice(0, 10);
      found += nearest.filter(([, at]) => hits.includes(at)).length;
      read += rig.holdings.indexes.neighbours.near(query, { wide: true }).size;
    }
    expect(rig.structure.status().buckets).toBeGreaterThan(500);
    expect(read / 20 / notes.length).toBeLessThan(0.5);
    expect(found / 200).toBeGreaterThan(0.9);
  });

  test("LSH finds what a narrow filter leaves, in whatever bucket", async () => {
    const rig = await built;
    for (let topic = 0; topic < 10; topic++) expect(await rig.hits(`q${topic}`, { filter: { agent: "rare" } })).toEqual([7]);
  });
});

describe("graph", () => {
  test.each([0.3, 0.5, 0.85])("PageRank at damping %d is that of a power iteration", (damping) => {
    const edges = [[[1, 1], [2, 3]], [[2, 1]], [[0, 1], [3, 0.5]], [[0, 2], [1, 1]], [[0, 1]]];
    const start = [0.75, 0, 0, 0.25, 0];
    let exact = start;
    for (let round = 0; round < 200; round++) {
      const next = start.map((share) => (1 - damping) * share);
      edges.forEach((out, from) => out.forEach(([to, weight]) => (next[to] += (damping * exact[from] * weight) / out.reduce((sum, [, each]) => sum + each, 0))));
      exact = next;
    }
    const ranks = pageRank(new Map([[0, 3], [3, 1]]), (node) => edges[node], damping);
    exact.forEach((rank, node) => expect(ranks.get(node) ?? 0).toBeCloseTo(rank, 4));
  });

  const facts = [stating("Alice", "leads", "Atlas"), stating("Atlas", "runs on", "Kafka"), stating("Kafka", "lives in", "Frankfurt"), stating("Bob", "grows", "tomatoes")];

  test.each([true, false])("goes several hops through triples, with passage_nodes %s", async (passage_nodes) => {
    expect(await (await holding({ type: "graph", passage_nodes }, facts, { "pre-insert": ["extract.triple"] })).hits("Alice")).toEqual([0, 1, 2]);
  });

  test("goes several hops through the facts that the rules find", async () => {
    const rig = await holding("graph", facts.map(({ text }) => text), { "pre-insert": ["extract.triple"] });
    expect(await rig.hits("Alice")).toEqual([0, 1, 2]);
  });

  test("finds a name inside a longer phrase", async () => {
    const rig = await holding("graph", [stating("Alice", "leads", "Atlas"), stating("Atlas cache", "needs", "memory")]);
    expect(await rig.hits("Alice")).toEqual([0, 1]);
  });

  test("stays put without damping, or when a hint leaves the graph out", async () => {
    expect(await (await holding({ type: "graph", damping: 0 }, facts)).hits("Alice")).toEqual([0]);
    expect(await (await holding("graph", facts)).hits("Alice", { hints: { indexes: ["text"] } })).toEqual([0]);
  });

  test("loses an item's edges and things with it", async () => {
    const rig = await holding("graph", facts);
    rig.structure.remove(rig.slotOf(1));
    expect(await rig.hits("Alice")).toEqual([0]);
    for (const slot of rig.structure.living()) rig.structure.remove(slot);
    expect(rig.structure.status()).toEqual({ items: 0, things: 0 });
  });

  test.each([
    ["../notes/pool-size.md#why", "pool-size", true],
    ["Pool Size|the pool", "pool-size", true],
    ["Pool%20Size.md", "Pool Size", true],
    ["%E7%BC%93%E5%AD%98.md", "缓存", true],
    ["100%.md", "100%", true],
    ["https://example.com/pool-size.md", "pool-size", false],
  ])("the link %s to %s.md is an edge: %s", async (link, name, isEdge) => {
    const rig = await holding("graph", [{ text: "Gateway.", links: [link] }, { text: "Twenty.", path: `memory/notes/${name}.md` }]);
    expect([await rig.hits("gateway"), await rig.hits("twenty")]).toEqual(isEdge ? [[0, 1], [1, 0]] : [[0], [1]]);
  });

  test("walks only its edge_types", async () => {
    const rig = await holding({ type: "graph", edge_types: ["mention"] }, [{ text: "Gateway.", links: ["n1"] }, "Twenty."]);
    expect(await rig.hits("gateway")).toEqual([0]);
  });

  const linkedTo = (rig, note) => rig.structure.linked(rig.slotOf(note), ["related"]).map(({ slot }) => rig.noteOf(slot));

  test.each([["both", [1]], ["forward", []]])("link_policy %s", async (link_policy, fromOlder) => {
    const rig = await holding({ type: "graph", link_policy }, ["the slow gateway", "the slow gateway again"], { "post-insert": ["link_evolution"] });
    for (const each of [rig, rig.reloaded()]) expect([linkedTo(each, 0), linkedTo(each, 1)]).toEqual([fromOlder, [0]]);
  });

  test("keeps a node's strongest links_per_node", async () => {
    const rig = await holding({ type: "graph", links_per_node: 2 }, ["a", "b", "c", "d"]);
    for (const [note, weight] of [[1, 0.9], [2, 0.5], [3, 0.7]]) rig.structure.graph.link("related", rig.slotOf(note), rig.slotOf(0), weight);
    expect([linkedTo(rig, 0), linkedTo(rig, 2)]).toEqual([[1, 3], []]);
  });
});

describe("hierarchical", () => {
  const inTiers = ["short", "mid", "long"].map((tier) => hinted("gateway", { tier }));

  test("lets overflow wait for migrate", async () => {
    const structure = { type: "hierarchical", short_capacity: 2, mid_capacity: 2 };
    const notes = Array(5).fill("gateway");
    const [waiting, moved] = [await holding(structure, notes), await holding(structure, notes, { "post-insert": ["migrate"] })];
    expect(waiting.structure.status()).toEqual({ items: 5, short: 5, mid: 0, long: 0, overflow: 3 });
    expect(await waiting.hits("gateway")).toHaveLength(5);
    expect(moved.structure.status()).toEqual({ items: 5, short: 2, mid: 2, long: 1, overflow: 0 });
  });

  test("places passively in the short term, and actively by a strategy's hint", async () => {
    const notes = ["Lunch.", "We decided that refunds over 500 euros must have a second approval."];
    expect((await holding("hierarchical", notes)).tiers).toEqual(["short", "short"]);
    expect((await holding("hierarchical", notes, { "pre-insert": ["score.importance"] })).tiers).toEqual(["short", "long"]);
  });

  test("weights tiers by its options, unless the query has hints", async () => {
    const rig = await holding({ type: "hierarchical", long_weight: 0.5 }, inTiers);
    expect(await rig.hits("gateway")).toEqual([0, 1, 2]);
    expect(await rig.hits("gateway", { hints: { tierWeights: { short: 0, mid: 0.5, long: 1 } } })).toEqual([2, 1]);
  });

  test("cascades only as far as it must", async () => {
    const rig = await holding({ type: "hierarchical", tier_mode: "cascade", long_weight: 0.5 }, inTiers);
    expect(await Promise.all([1, 2, 5].map((limit) => rig.hits("gateway", { limit })))).toEqual([[0], [0, 1], [0, 1, 2]]);
  });

  test("cascades past a tier that has only unrelated vectors", async () => {
    const rig = await embedded({ type: "hierarchical", tier_mode: "cascade" }, ["Soil.", "Lunch.", hinted("A car.", { tier: "long" })]);
    expect((await rig.hits("automobile", { limit: 1 }))[0]).toBe(2);
  });
});

describe("hybrid", () => {
  const notes = [{ text: "Soil.", item: { keys: "automobile" }, links: ["n2"] }, "A car.", "Lunch."];
  const strongHits = async (options, asked) => {
    const rig = await embedded({ type: "hybrid", ...options }, notes);
    const { candidates, hits } = await rig.search("automobile", asked);
    return hits.filter((_, at) => candidates[at].score > 0.05).sort();
  };

  test.each([
    [["text"], [0]],
    [["vector"], [1]],
    [["text", "vector"], [0, 1]],
    [["text", "graph"], [0, 2]],
  ])("asks the indexes %j", async (indexes, hits) => {
    expect(await strongHits({ indexes })).toEqual(hits);
    expect(await strongHits({ indexes: ["text", "vector", "graph"] }, { hints: { indexes } })).toEqual(hits);
  });

  test("weighted fusion follows keyword_weight", async () => {
    const top = async (keyword_weight) => (await (await embedded({ type: "hybrid", keyword_weight }, notes)).hits("automobile"))[0];
    expect([await top(0.8), await top(0.1)]).toEqual([0, 1]);
  });

  describe("in a memory of two languages", () => {
    const mixed = ["Pool cleaning.", "连接池太小了", "Lunch."];
    const vectors = (text) => unit(/连接|connection/.test(text) ? [1, 0, 0] : /Pool/.test(text) ? [1, 1, 0] : [0.1, 0, 1]);
    const hits = async (model) => (await holding({ type: "hybrid", keyword_weight: 0.55 }, mixed, EMBEDDING, { vectors, ...model })).hits("connection pool");

    test("the closest entry leads one that merely shares a word, when the model translates", async () => {
      expect([await hits({}), await hits({ matchWords: async () => [] })]).toEqual([[0, 1], [1, 0]]);
    });

    test("a vector counts for nothing in a language that the model does not know", async () => {
      expect(await hits({ unknown: ["chinese"] })).toEqual([0]);
    });
  });

  test("rrf scores by rank alone", async () => {
    const rig = await embedded({ type: "hybrid", fusion: "rrf" }, [{ text: "A car and soil.", item: { keys: "automobile" } }, "A car."]);
    const { candidates, hits } = await rig.search("automobile");
    expect(hits).toEqual([0, 1]);
    expect(candidates.map(({ score }) => score)).toEqual([expect.closeTo((1 + 61 / 62) / 2, 6), 0.5]);
  });
});
