import { expect, onTestFinished, test, vi } from "vitest";
import { AnalysisCache } from "../../src/engine/analysis/analysis-cache";
import { edit, fail, pass, recording, START, timed } from "../support/events";

test("a context gives the proven cure of a failure, without an edit that was taken back, until it is marked wrong", async () => {
  const { memory } = await recording([]);
  const events = [
    fail("npm test", "TypeError: zebracount is not a function\n    at src/herd.ts:1:1"),
    edit("src/guess.ts", "const a = 1;", "const a = 2;"),
    edit("src/guess.ts", "const a = 2;", "const a = 1;"),
    edit("src/herd.ts", "export const b = 1;", "export const b = () => 1;"),
    pass("npm test"),
  ];
  await memory.observe(events.map((event, at) => ({ ...event, agent: "codex", session: "a", time: `2026-02-01T10:0${at}:00Z` })));
  const { text } = await memory.context({ query: "zebracount" });
  expect(text).toContain("() => 1");
  expect(text).not.toContain("guess.ts");
  await memory.markFix({ id: (await memory.fix("TypeError: zebracount is not a function")).fixes[0].id, wrong: true });
  expect((await memory.context({ query: "zebracount" })).text).not.toContain("() => 1");
});

test("before any digest, a context reads only the records near its failure", async () => {
  const { memory } = await recording([]);
  const story = [fail("npm test", "TypeError: zebracount is not a function\n    at src/herd.ts:1:1"), edit("src/herd.ts", "let zebracount;\n", "let zebracount = () => 1;\n"), pass("npm test")];
  const sessions = [story, ...Array.from({ length: 12 }, () => [pass("make")])];
  await memory.observe(sessions.flatMap((own, at) => timed(own, START + at * 600_000).map((event) => ({ ...event, session: `s${at}` }))));
  const read = vi.spyOn(AnalysisCache.prototype, "readWhole");
  onTestFinished(() => read.mockRestore());
  expect((await memory.context({ query: "zebracount" })).text).toContain("() => 1");
  expect(new Set(read.mock.calls.flat()).size).toBe(9);
});
