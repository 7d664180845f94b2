import { expect, test } from "vitest";
import { mergeDiffs } from "../../src/engine/records/diffs";

test.each([
  ["a line rewritten among others", "@@ -1 +1 @@\n a\n-b\n+c\n+d\n e", "@@ -2 +2 @@\n c\n-d\n+x\n e\n f", "@@ -1 +1 @@\n a\n-b\n+c\n+x\n e\n f"],
  ["the same line in another place", "@@ -1 +1 @@\n a\n+return\n b", "@@ -9 +9 @@\n y\n-return\n z", "@@ -1 +1 @@\n a\n+return\n b\n@@ -9 +9 @@\n y\n-return\n z"],
  ["a brace in another place", "@@ -1 +1 @@\n+if (a) {\n+}", "@@ -9 +9 @@\n-}\n-b", "@@ -1 +1 @@\n+if (a) {\n+}\n@@ -9 +9 @@\n-}\n-b"],
  ["a piece of a line", "@@ @@\n-sum\n+sum * qty", "@@ @@\n-* qty\n+* item.qty", "@@ @@\n-sum\n+sum * item.qty"],
  ["a piece of a line, under a header that names its function", "@@ @@\n-sum\n+sum * qty", "@@ def sha256():\n-* qty\n+* item.qty", "@@ @@\n-sum\n+sum * item.qty"],
  ["a deletion undone", "@@ -1 +1 @@\n-a", "@@ -1 +1 @@\n+a", ""],
  ["lines that do not fit", "@@ -1 +1 @@\n+a\n+b\n+c", "@@ -1 +1 @@\n-a\n-c", undefined],
])("%s", (_name, first, second, expected) => {
  expect(mergeDiffs(first, second)).toBe(expected);
});
