import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { ImageGuard } from "../../src/vscode/chat/image-guard";

const markdown = new MarkdownIt({ html: true, linkify: true });

function guarded(pieces: Iterable<string>): string {
  const guard = new ImageGuard();
  return [...pieces].map((piece) => guard.push(piece)).join("") + guard.end();
}

function codeIn(text: string): string[] {
  const tokens = markdown.parse(text, {}).flatMap((token) => token.children ?? token);
  return tokens.filter(({ type }) => /^(fence|code_)/.test(type)).map(({ content }) => content.replace(/\n$/, ""));
}

test.each([
  "Use `vec![1, 2]`, or `vec![` alone.",
  "```rust\nlet a = vec![0; 4];\n\n#![allow(unused)]\n![a](b)\n```\nDone.",
  "1. First:\n   ```rust\n   let a = vec![\n       1];\n   ```\n2. Then `x[0]: int`.",
  "> ~~~\n> vec![a](b)\n> ~~~",
  "Like so:\n\n    vec![1]\n\n    vec![2]\n\nDone.",
  "Write ``![a`](b)`` or `![c](d)` for an image.",
  "````md\n```\n![a](b)\n```\n````",
  "```\nleft open: vec![",
])("keeps the code of %j exact", (reply) => {
  expect(codeIn(guarded(reply))).toEqual(codeIn(reply));
  expect(markdown.render(guarded(reply))).not.toContain("<img");
});

test("leaves ordinary Markdown alone, and gives it out before its line ends", () => {
  const reply = "# Pool\n\n- **Twenty** connections [1], see [the note](a.md).\n- [x] `a < b` costs $5!\n\n[2] says | so |\n";
  expect(guarded(reply)).toBe(reply);
  expect(new ImageGuard().push("The pool has `max` set to `2")).toBe("The pool has `max` set to ");
});

test.each([
  "![a](b)",
  "![a]\n\n[a]: b",
  "` ![a](b)",
  "\\`![a](b)`",
  "- ```\n![a](b)",
  "<div>\n```\n\n![a](b)\n```",
  "| a | b |\n|-|-|\n| `x | ![a](b)` |",
  "| a | b |\n|-|-|\n| `x | ![a` ](b) |",
])("shows no image for %j", (reply) => {
  expect(markdown.render(reply)).toContain("<img");
  expect(markdown.render(guarded(reply))).not.toContain("<img");
});

test("gives the same text however the reply is cut, and no image at any point", () => {
  const marks = ["![a](b)", "![a]", "[a]: b", "!", "[", "]", "(b)", ":", "`", "`", "``", "```", "~~~", "~", "\\", "\n", "\n", "\n\n", "\r", " ", "    ", "\t", "- ", "> ", "1. ", "<div>", "|", "\n|-|-|\n", "$", "a", "http://a.example/", "😀"];
  const pieces = fc.array(fc.constantFrom(...marks), { maxLength: 24, size: "max" });
  fc.assert(
    fc.property(pieces, (cut) => {
      const whole = guarded([cut.join("")]);
      expect([guarded(cut), guarded(cut.join("").split(""))]).toEqual([whole, whole]);
      for (let end = 1; end <= whole.length; end++) expect(markdown.render(whole.slice(0, end))).not.toContain("<img");
    }),
    { numRuns: 500 },
  );
});
