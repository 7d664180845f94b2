import { expect, test } from "vitest";
import { describeRefused } from "../../src/api/learning-text";
import { mayBeElsewhere } from "../../src/api/search-text";
import { wordingOfWhy } from "../../src/api/why-text";
import { notes, workspace } from "../support/workspace";

test.each([[{}, true], [{ layer: "note" }, false], [{ since: "2001-01-01" }, false]])("after a miss under %j, another folder may help: %s", async (filters, helps) => {
  const memory = await workspace(notes("The pool has 20 connections.")).open();
  expect(mayBeElsewhere([await memory.search({ query: "zebra", ...filters })])).toBe(helps);
});

test("a refused lesson is shown whole", () => {
  const text = "word ".repeat(50);
  expect(describeRefused({ text, reason: "No source says so." })).toContain(text);
});

test.each([["supersededBy", true], ["disputedBy", true], ["revertedBy", true], ["author", false]])("a commit with %s is in doubt: %s", (field, isDoubted) => {
  expect(wordingOfWhy({ kind: "commit", text: "Use Redis", commit: "a".repeat(40), lines: [], [field]: "b".repeat(40) })).toMatchObject({ isDoubted });
});
