import fc from "fast-check";
import { expect, test } from "vitest";
import { hasPinMark } from "../../src/api/entry";
import { sidesIn } from "../../src/api/citations";
import { inline, openingBlockOf, unescaped, withoutBold, withoutFences, withoutLinks, withoutTicks } from "../../src/platform/markdown";
import { oneLine, roughWordsIn } from "../../src/platform/strings";

test("`unescaped` undoes `inline`", () => {
  const marks = fc.string({ unit: fc.constantFrom(..."[]()<>!*_`~#&\\-+=.1a ") });
  fc.assert(
    fc.property(marks, (text) => unescaped(inline(text)) === oneLine(text)),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  [unescaped, "\\-x in C:\\.config, `a\\_b`", "-x in C:\\.config, `a\\_b`"],
  [withoutLinks, 'handlers[kind](event), [a\\]b](x.md#L1), see[1](a/b.md), [c](d.md "t")', "handlers[kind](event), a\\]b, see1, c"],
  [withoutLinks, "[a + b](x), see [0](Foo) and [1](a.md)", "[a + b](x), see [0](Foo) and 1"],
  [withoutLinks, "See [the licence](LICENSE) and [our docs](docs)", "See the licence and our docs"],
  [withoutFences, "~~~ Running migrations\n~~~ sh", "~~~ Running migrations\n"],
  [withoutBold, "**/*.ts and **/*.js, f(**a, **b), **not *this* one**", "**/*.ts and **/*.js, f(**a, **b), not *this* one"],
  [withoutTicks, "``a`b``, `cut sh", "a`b, cut sh"],
  [withoutTicks, "the ` key", "the ` key"],
  [withoutFences, "```c++\na\n  ```\n~~~\nb\n~~~\n```c``` stays", "\na\n\n\nb\n\n```c``` stays"],
])("%o reads %j", (read, text, words) => {
  expect(read(text)).toBe(words);
});

test.each([
  ["````text\n```\na\n```\n````\nb", { language: "text", code: "```\na\n```", rest: "\nb" }],
  ["```\n```", { language: "", code: "", rest: "" }],
  ["~~~sh\nnever closed", { language: "sh", code: "never closed", rest: "" }],
  ["```a```", undefined],
])("the block that opens %j", (text, block) => {
  expect(openingBlockOf(text)).toEqual(block);
});

test("a remark under a contradiction is no third side", () => {
  const sides = ["A ([a](a.md#L1))", "B ([b](b.md#L2))"];
  expect(sidesIn({ document: "contradictions", text: `- [ ] Which?\n  - ${sides[0]}\n  - ${sides[1]}\n  - Ask first` })).toEqual(sides);
});

test("a quoted pin mark pins nothing", () => {
  expect(["- A <!-- pinned -->\n  - b", "Add <!-- pinned --> to it"].map(hasPinMark)).toEqual([true, false]);
});

test("a Thai sentence is more than one word", () => {
  expect(roughWordsIn("ทดสอบระบบ").length).toBeGreaterThan(2);
});
