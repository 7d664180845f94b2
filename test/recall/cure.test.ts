import { expect, test } from "vitest";
import { edit, fail, pass, recording } from "../support/events";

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
