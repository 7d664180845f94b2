import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { workspace } from "../support/workspace";

const gold = (path) => ({ path, start: 1, end: 9 });
const SUITE = JSON.stringify({
  files: { "memory/a.md": "---\ntags: zebra\n---\nStripes confuse flies.\n", "memory/b.md": "Herons wait for fish.\n" },
  queries: [
    { query: "zebra", group: "tag", gold: [gold("memory/a.md")] },
    { query: "herons", group: "word", gold: [gold("memory/b.md"), gold("memory/a.md")] },
    { query: "unlabelled", gold: [] },
  ],
});

test("scores every profile on a suite, a workspace's own too, and leaves the workspace alone", () => {
  const place = workspace({ "suite.jsonl.gz": gzipSync(`${SUITE}\r\n\r\n${SUITE}\n`), "memory/.meta/profiles/mine.yaml": "structure: hybrid\n" });
  const before = place.list();
  const { profiles } = place.json(["bench", "suite.jsonl.gz", "--profile", "all"]);
  expect(profiles).toMatchObject([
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
  ["", "it has no labelled question"],
])("refuses %j", (content, message) => {
  expect(workspace({ "suite.jsonl": content }).run(["bench", "suite.jsonl"])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
