import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { askAndScore } from "../../src/cli/bench/ask";
import { QUICK_MODEL, workspace } from "../support/workspace";

const gold = (path) => ({ path, start: 1, end: 9 });
const SUITE = JSON.stringify({
  files: { "memory/a.md": "---\ntags: zebra\n---\nStripes confuse flies.\n", "memory/b.md": "Herons wait for fish.\n" },
  queries: [
    { query: "zebra", group: "tag", gold: [gold("memory/a.md")] },
    { query: "herons", group: "word", gold: [gold("memory/b.md"), gold("memory/a.md")] },
    { query: "unlabelled", gold: [] },
  ],
});

test("takes a list of profiles, and refuses an unknown or faulty one before any work", () => {
  const place = workspace({ "suite.jsonl": SUITE, "memory/.meta/profiles/Broken.yaml": "structure: heap\n" });
  const { profiles, warnings } = place.json(["bench", "suite.jsonl", "--profile", "SCM, default,scm"]);
  expect([profiles.map(({ name }) => name), warnings]).toEqual([["scm", "default"], []]);
  for (const [flag, cause] of [["default,nope", /Unknown profile: "nope".*nanobot/], ["broken", /Broken.yaml: structure.type cannot be "heap"/]])
    expect(place.run(["bench", "suite.jsonl", "--profile", flag])).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(cause) });
});

test("scores every profile on a suite, a workspace's own too, and leaves the workspace alone", () => {
  const place = workspace({ "suite.jsonl.gz": gzipSync(`${SUITE}\r\n\r\n${SUITE}\n`), "memory/.meta/profiles/mine.yaml": "structure: hybrid\n" });
  const before = place.list();
  const { profiles } = place.json(["bench", "suite.jsonl.gz", "--profile", "all"]);
  expect(profiles).toHaveLength(15);
  expect([profiles[0], profiles[1], profiles.at(-1)]).toMatchObject([
    { name: "default", mode: "keyword", questions: 4, "recall@10": 0.75, "any@10": 1, groups: { word: { questions: 2, "recall@5": 0.5, "mrr@10": 1 } } },
    { name: "nanobot", "recall@10": 0.25, "any@10": 0.5 },
    { name: "mine", "recall@10": 0.25 },
  ]);
  const [{ timing_summary: timing, memory_summary: sizes, context_tokens: tokens }] = profiles;
  expect([timing.stages.retrieval.count, timing.stages["pre-insert"].count]).toEqual([4, 4]);
  expect(sizes.entries).toEqual({ mean: 1.5, min: 1, max: 2, final: 2 });
  expect(["text", "vector", "metadata", "index"].reduce((sum, part) => sum + sizes[`${part}_bytes`].final, 0)).toBe(sizes.total_bytes.final);
  expect(tokens).toBeGreaterThan(20);
  expect(place.list()).toEqual(before);
});

test("reads LoCoMo's own format", () => {
  const turn = (dia_id, text) => ({ speaker: "Caller", dia_id, text });
  const conversation = {
    session_1_date_time: "12:05 am on 8 May, 2023",
    session_1: [turn("D1:1", "```\nHello"), turn("D1:2", "I bought a kayak.")],
    session_2_date_time: "1:56 pm on 9 May, 2023",
    session_2: [turn("D2:1", "The kayak leaks.")],
  };
  const place = workspace({ "talk.json": JSON.stringify([{ conversation, qa: [{ question: "kayak", evidence: ["D1:2; D:2:1"], category: 1 }] }]) });
  expect(place.run(["bench", "talk.json"]).stdout).toMatch(/^default +1 +1\.000 +1\.000 .*\n {2}category 1 +1 +1\.000/m);
});

test.each([
  ['{"files":{"memory/../../x.md":"a"},"queries":[]}', "workspace 1: its files must be under memory/"],
  [`${SUITE}\n{"files":{},"queries":[{"gold":[]}]}`, "workspace 2: queries.0.query: "],
  ['{"files":{},"queries":[]}', "it has no labelled question"],
])("refuses %j", (content, message) => {
  expect(workspace({ "suite.jsonl": content }).run(["bench", "suite.jsonl"])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("prints a row for each profile, and draws the same run", () => {
  const place = workspace({ "a&b.jsonl": SUITE, "memory/.meta/profiles/我的 own.yaml": "structure: hybrid\n" });
  const { stdout } = place.run(["bench", "a&b.jsonl", "--profile", "all", "--questions", "1", "--chart", "chart.svg"]);
  expect(stdout.trim().split("\n")).toHaveLength(16);
  expect(stdout).toMatch(/^default +1 +1\.000 .* s +[\d.]+ ms .*B +keyword$/m);
  expect(place.read("chart.svg")).toContain("on a&#38;b.jsonl</text>");
  expect(place.read("chart.svg")).toMatch(/>default<.*width="300".*>1\.000<[^]*>我的 own<.*width="0"/);
});

test("gives the mode of the searches", () => {
  const place = workspace({ "suite.jsonl": SUITE });
  const modeOf = (profile) => place.json(["bench", "suite.jsonl", "--profile", profile, "--model", QUICK_MODEL]).profiles[0].mode;
  expect([modeOf("memgpt"), modeOf("mem0")]).toEqual(["keyword", "hybrid"]);
}, 120_000);

test("a question strengthens what it recalls once", async () => {
  const place = workspace({ "memory/a.md": "Herons wait for fish.\n" });
  const memory = await place.open({ settings: { profile: "memorybank" } });
  await memory.index();
  await askAndScore({ query: "herons", gold: [gold("memory/a.md")] }, "memorybank", memory, false);
  expect(place.read(".storage/memory/profiles/memorybank/uses.txt")).toMatch(/^\w+ 1 \d+\n$/);
});

test.each([
  [["--chat"], "--chat needs a chat model"],
  [["--questions", "0"], "whole number"],
  [["--chart", "suite.jsonl"], "must end in .svg"],
  [["--chart", "missing/chart.svg"], "cannot be written"],
])("refuses %j before any work", (flags, message) => {
  const result = workspace({ "suite.jsonl": SUITE }).run(["bench", "suite.jsonl", ...flags]);
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});
