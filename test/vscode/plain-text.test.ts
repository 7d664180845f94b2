import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { fenced } from "../../src/platform/markdown";
import { clip, oneLine } from "../../src/platform/strings";
import { selectionNote } from "../../src/vscode/commands/selection-note";
import { escapeMarkdown, inert } from "../../src/vscode/text/plain-text";

const markdown = new MarkdownIt({ html: true, linkify: true });
const marks = fc.string({ unit: fc.constantFrom(..."[]()<>!*_`~#&$\\:a \n", "```", "](command:x)", "<b>", "&amp;", "$(bug)") });

test("inert text holds no icon or link, and looks the same", () => {
  fc.assert(
    fc.property(marks, (text) => {
      expect(inert(text)).not.toMatch(/[$\]]\(/);
      expect(inert(text).replaceAll("\u200b", "")).toBe(text);
    }),
  );
});

test("escaped Markdown renders as its own text", () => {
  fc.assert(
    fc.property(marks.map(oneLine), (text) => {
      expect(markdown.renderInline(escapeMarkdown(text))).toBe(markdown.utils.escapeHtml(inert(text)));
    }),
  );
});

test("nothing closes a fence early", () => {
  fc.assert(
    fc.property(marks, (text) => {
      expect(markdown.parse(fenced(text), {})).toMatchObject([{ type: "fence", content: `${text}\n` }]);
    }),
  );
});

test("clipping splits no emoji", () => {
  expect(clip("ab😀cd", 4)).toBe("ab…");
});

test("a selection is saved as code or as prose", () => {
  expect(selectionNote(" Why ", "\r\n  run();\r\n", "typescript")).toBe("Why\n\n```typescript\n  run();\n```");
  expect(selectionNote("", "Use *pnpm*.", "markdown")).toBe("Use *pnpm*.");
});
