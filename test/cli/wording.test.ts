import { expect, test } from "vitest";
import { describeRefused } from "../../src/api/learning-text";
import { wordingOf } from "../../src/api/why-text";

test("a refused lesson is shown whole", () => {
  const text = "word ".repeat(50);
  expect(describeRefused({ text, reason: "No source says so." })).toContain(text);
});

test.each([["supersededBy", true], ["disputedBy", true], ["revertedBy", true], ["author", false]])("a commit with %s is in doubt: %s", (field, isDoubted) => {
  expect(wordingOf({ kind: "commit", text: "Use Redis", commit: "a".repeat(40), lines: [], [field]: "b".repeat(40) })).toMatchObject({ isDoubted });
});
