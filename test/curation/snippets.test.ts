import { expect, test } from "vitest";
import { notes, workspace } from "../support/workspace";

const FILLER = "Some words that say nothing at all. ".repeat(6);
const LINKED = `${FILLER}See [the long guide to tuning](https://example.com/docs/redis/setup?x=1) before resizing. ${FILLER}`;

async function hit(text, query) {
  return (await (await workspace(notes(text)).open()).search({ query })).hits[0];
}

test("a snippet shows a link as its words", async () => {
  const { snippet } = await hit(LINKED, "resizing");
  expect(snippet).toContain("guide to tuning before resizing");
  expect(snippet).not.toMatch(/[[\]]|example/);
});

test("a match in an address shows the address, and names only the segment", async () => {
  expect(await hit(LINKED, "redis")).toMatchObject({
    snippet: expect.stringContaining("tuning (https://example.com/docs/redis/setup?x=1)"),
    matchedWords: ["redis"],
  });
});

test("code that looks like a link stays whole", async () => {
  const text = "Dispatch with handlers[kind](event.data) or [first](second).";
  expect((await hit(text, "dispatch")).snippet).toBe(text);
});
