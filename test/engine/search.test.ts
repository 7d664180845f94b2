import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Collection } from "../../src/engine/index/collection";
import { STRATEGIES } from "../../src/engine/ranking/strategies/all";
import { notes, texts, workspace } from "../support/workspace";

const open = (...contents) => workspace(notes(...contents)).open();

describe("by keyword", () => {
  test.each([
    ["连接池", "数据库连接池的上限是二十"],
    ["池", "数据库连接池的上限是二十"],
    ["соединение", "Пул соединений исчерпан"],
    ["연결", "데이터베이스 연결이 끊어졌다"],
    ["เชื่อมต่อ", "การเชื่อมต่อฐานข้อมูลล้มเหลว"],
    ["اتصال", "فشل الاتصال بقاعدة البيانات"],
    ["タイムアウト", "接続がタイムアウトした"],
    ["कनेक्शन", "डेटाबेस कनेक्शन टूट गया"],
    ["retried connections", "We retry the connection"],
    ["user", "Call getUserById first"],
    ["getuserbyid", "Call getUserById first"],
    ["ＲＥＳＵＭＥ", "Attach the résumé"],
    ["tokio", "用tokio跑异步任务"],
    ["🚀", "Shipped 🚀"],
    ["which", "Run which node"],
  ])("%s finds its note", async (query, text) => {
    expect(await texts(await open("An unrelated remark", text, "另一条笔记"), query)).toEqual([text]);
  });

  test.each([
    ["1.0.21", "Pinned to v1.0.21 for now, after a long week of trying other releases", ["Version 1.0.2 or 21", "1.0.210", "21 0 1"]],
    ["ERR_DLOPEN_FAILED", "The build on the old runner ends in code:ERR_DLOPEN_FAILED every night", ["err: dlopen failed", "failed dlopen err failed"]],
    ["getUserById", "The slow part of the page is this.getUserById and nothing else", ["get user by id", "getUserByIdOrName"]],
    ["src/a-b.ts", "The change belongs in packages/app/src/a-b.ts and its tests", ["src a b ts", "src/b-a.ts", "lib/a-b.ts"]],
    ["C++", "The native addon is written in C++ and needs a compiler", ["C", "C# and C"]],
    ['"pool timeout"', "After the deploy we saw a pool timeout on every request", ["timeout pool", "pool of timeout"]],
  ])("the exact %s leads", async (query, exact, others) => {
    expect((await texts(await open(...others, exact), query))[0]).toBe(exact);
  });

  test("any text is a valid query", async () => {
    const memory = await open("an unclosed quote", "C++ (a|b) ^1 \\");
    expect(await texts(memory, '"unclosed')).toEqual(["an unclosed quote"]);
    const odd = fc.oneof(fc.string({ unit: "binary" }), fc.string(), fc.constantFrom("", "__proto__", "constructor", "a|b^2", '"(["', "\ud800", "may 99 ago"));
    const property = fc.asyncProperty(odd, fc.boolean(), async (query, typing) => {
      const { mode, explain = [] } = await memory.search({ query, typing, explain: true });
      expect([mode, explain.filter(({ error }) => error)]).toEqual(["keyword", []]);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
    await expect(memory.search({ query: "a".repeat(33_000) })).rejects.toThrow(/32 KB/);
  });

  test("scores are textbook BM25", async () => {
    const collection = new Collection();
    for (const text of ["pool pool leak", "pool", "cache size limit cache"]) collection.insert({ entry: { text, title: "", path: "a", layer: "note", timestamp: "" } });
    const { scores, top } = collection.searchKeywords([{ spellings: ["pool"], weight: 1 }], { k: 1.2, b: 0.75 }, {}, 10);
    const expected = (count, length) => (Math.log(1 + 1.5 / 2.5) * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * length) / (8 / 3)));
    expect([...scores]).toEqual([0, expect.closeTo(expected(2, 3), 5), expect.closeTo(expected(1, 1), 5), 0]);
    expect(top).toEqual([2, 1]);
  });

  test.each(["conection", "connetcion", "connnection", "connectoin", "conections", "connectiom"])("%s is tried in its closest spelling, and says so", async (word) => {
    const { hits, corrections } = await (await open("The connection dropped", "Other")).search({ query: word });
    expect([hits.length, corrections]).toEqual([1, [{ word, tried: "connection" }]]);
  });

  test.each([["sentry", "entry"], ["hooks", "hood"], ["bread", "reads"], ["wiped", "wide"], ["tokens", "taken"], ["lease", "leave"], ["descending", "depending"]])(
    "%s is no slip for %s",
    async (word, other) => {
      const { hits, corrections } = await (await open(`Something ${other}`, "Other")).search({ query: word });
      expect([hits, corrections]).toEqual([[], []]);
    },
  );

  test("an unfinished word matches only while typing", async () => {
    const memory = await open("Kubernetes connection notes");
    for (const query of ["kub", "connecti"]) expect(await texts(memory, query, { typing: true })).toHaveLength(1);
    expect(await texts(memory, "kub")).toEqual([]);
  });

  test("an empty result says how much was searched, and what to try", async () => {
    expect(await (await open("one", "two")).search({ query: "zebra" })).toMatchObject({ hits: [], searched: 2, advice: expect.stringMatching(/2 entries\. Try/) });
  });
});

describe("results", () => {
  test("come three in full, five as snippets and the rest as references", async () => {
    const memory = await open(...Array.from({ length: 12 }, (_, at) => `zebra ${at}`));
    expect((await memory.search({ query: "zebra" })).hits).toHaveLength(8);
    const { hits } = await memory.search({ query: "zebra", limit: 10 });
    expect(hits.map(({ detail }) => detail[0]).join("")).toBe("fffsssssrr");
    expect(hits.filter(({ full }) => full)).toHaveLength(3);
  });

  test("have a snippet around the best match, with its line and highlights", async () => {
    const filler = "Nothing of note happens on this line.\n".repeat(10);
    const [hit] = (await (await open(`# Log\npool\n${filler}The pool timed out.\n${filler}`)).search({ query: "pool timing" })).hits;
    expect(hit.snippet).toMatch(/^The pool timed out\./);
    expect([hit.matchLine, hit.highlights.map((span) => hit.snippet.slice(...span))]).toEqual([13, ["pool", "timed"]]);
  });

  test("never hold a secret that was typed into a note", async () => {
    const token = `ghp_${"aB3x".repeat(9)}`;
    const { open, read, list } = workspace({ "memory/MEMORY.md": `- deploy with ${token}, or ask ops@example.com` });
    const memory = await open();
    await memory.index();
    const shown = JSON.stringify([await memory.search({ query: "deploy" }), await memory.get("memory/MEMORY.md")]);
    const stored = list(".storage/memory").map((name) => read(`.storage/memory/${name}`));
    expect(shown).toContain("ops@example.com");
    expect(shown + stored.join()).not.toContain(token);
  });
});

describe("filters", () => {
  const files = {
    "memory/2026-02-10.md": "zebra note",
    "memory/raw/claude/20260211_230000_a.md": "---\nsession: s1\n---\nzebra raw",
    "memory/digest/a.md": "---\nagent: Codex\ndate: 2026-01-05\n---\nzebra digest",
  };
  const search = async (filter) => (await texts(await workspace(files).open(), "zebra", { now: new Date(2026, 1, 12, 12).toISOString(), ...filter })).sort();

  test.each([
    [{ layer: "raw" }, ["raw"]],
    [{ layer: "Notes,L1" }, ["digest", "note"]],
    [{ agent: "codex" }, ["digest"]],
    [{ agent: "nobody" }, []],
    [{ session: "s1" }, ["raw"]],
    [{ since: "2026-02-11" }, ["raw"]],
    [{ since: "2026-02-10", until: "2026-02-11" }, ["note", "raw"]],
    [{ until: "2026-01" }, ["digest"]],
    [{ since: "7d" }, ["note", "raw"]],
    [{ since: "yesterday" }, ["raw"]],
    [{ since: "last month", until: "last month" }, ["digest"]],
  ])("%j", async (filter, expected) => expect(await search(filter)).toEqual(expected.map((name) => `zebra ${name}`)));

  test.each([[{ layer: "l9" }, /choices are note/], [{ since: "soonish" }, /not a time/], [{ since: "2026-02-31" }, /not a time/], [{ since: "1/2/2026" }, /day first/], [{ since: "1d", until: "2d" }, /after the end/]])(
    "%j is refused",
    (filter, message) => expect(search(filter)).rejects.toThrow(message),
  );
});

describe("the pipeline", () => {
  const lead = async (files, query, profile) => (await texts(await workspace(files).open({ settings: { profile } }), query, { now: "2026-04-20T12:00:00Z" }))[0];

  test("lifts a period that the query names", async () => {
    const files = { "memory/2026-04-14.md": "The deploy failed on a lock", "memory/2026-04-02.md": "The deploy failed" };
    expect(await lead(files, "deploy failed last Tuesday", "default")).toMatch(/lock/);
    expect(await lead(files, "deploy failed last Tuesday", "nanobot")).toBe("The deploy failed");
  });

  test.each([
    ["Friday", ["Black Friday needs capacity"]],
    ['"last Friday"', ["Black Friday needs capacity"]],
    ["what happens on Friday", ["Black Friday needs capacity"]],
    ["what happened on Friday", ["Shipped the importer"]],
    ["上周做了什么", ["Shipped the importer"]],
    ["what did we do yesterday", []],
  ])("tells a period from a word in %s", async (query, expected) => {
    const memory = await workspace({ "memory/2026-04-17.md": "Shipped the importer", "memory/2026-01-05.md": "Black Friday needs capacity" }).open();
    expect(await texts(memory, query, { now: new Date(2026, 3, 20, 12).toISOString() })).toEqual(expected);
  });

  test("finds a saved note by its file and its kind", async () => {
    const memory = await workspace().open();
    await memory.remember({ text: "Cache it", kind: "decision", files: ["src/users.ts"] });
    for (const query of ["src/users.ts", "decisions"]) expect(await texts(memory, query)).toEqual(["Cache it"]);
  });

  test("answers a query that names only a period with that period's entries", async () => {
    const memory = await workspace({ "memory/2026-04-19.md": "Shipped the importer", "memory/2026-04-02.md": "Yesterday was slow" }).open();
    const { hits, advice } = await memory.search({ query: "what did we do yesterday", now: new Date(2026, 3, 20, 12).toISOString() });
    expect([hits.map(({ text }) => text), advice]).toEqual([["Shipped the importer"], undefined]);
  });

  test("lets a short turn of a log lean on its neighbours", async () => {
    const files = {
      "memory/raw/a/1.md": "## user\nWhy does the pool stall?\n## bot\nThe limit is set far too low",
      "memory/raw/a/2.md": "## bot\nThe limit",
    };
    const order = await texts(await workspace(files).open(), "pool stall limit");
    expect(order).toEqual(["The limit is set far too low", "Why does the pool stall?", "The limit"]);
  });

  test("puts a note's real section ahead of its stub", async () => {
    const files = { "memory/a.md": "# Use queues\n## Status\nAccepted\n## Decision\nJobs that take long go to a worker." };
    expect(await lead(files, "queues", "default")).toMatch(/worker/);
    expect(await lead(files, "queues", "nanobot")).toBe("Accepted");
  });

  test("finds a note by its tags and file name", async () => {
    const memory = await workspace({ "memory/redis-eviction.md": "---\ntags: [caching]\n---\nUse allkeys" }).open();
    for (const query of ["eviction", "caching"]) expect(await texts(memory, query)).toEqual(["Use allkeys"]);
  });

  test("explains all six stages, and passes over a strategy that fails", async () => {
    const failing = vi.spyOn(STRATEGIES["post-retrieval"]["rerank.exact"], "run").mockRejectedValueOnce(new Error("boom"));
    const { hits, explain } = await (await open("zebra")).search({ query: "zebra", explain: true });
    failing.mockRestore();
    expect([...new Set(explain.map(({ stage }) => stage))]).toEqual(["pre-insert", "insert", "post-insert", "pre-retrieval", "retrieval", "post-retrieval"]);
    expect([hits.length, explain.filter(({ error }) => error)]).toMatchObject([1, [{ step: "rerank.exact", error: "boom" }]]);
  });

  test("falls back to the Markdown when the index fails, and still hides what was forgotten", async () => {
    const memory = await open("zebra one", "zebra two", "other");
    await memory.forget({ id: (await memory.entries("memory/n1.md"))[0].id });
    const failing = vi.spyOn(Collection.prototype, "searchKeywords").mockImplementation(() => {
      throw new Error("boom");
    });
    const result = await memory.search({ query: "zebras" }).finally(() => failing.mockRestore());
    expect(result).toMatchObject({ mode: "markdown", reason: expect.stringContaining("boom"), hits: [{ text: "zebra one", path: "memory/n0.md" }] });
  });

  test("marks a retired lesson without the index too", async () => {
    const memory = await workspace({ "memory/knowledge_base/inbox/retired/a.md": "zebra one" }).open();
    const failing = vi.spyOn(Collection.prototype, "searchKeywords").mockImplementation(() => {
      throw new Error("boom");
    });
    expect(await memory.search({ query: "zebra" }).finally(() => failing.mockRestore())).toMatchObject({ mode: "markdown", hits: [{ retired: true }] });
  });
});
