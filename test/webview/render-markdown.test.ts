import type { ComponentChild, VNode } from "preact";
import { expect, test } from "vitest";
import { highlightsIn } from "../../src/api/highlights";
import { renderCodeSpans, renderMarkdown } from "../../src/webview/parts/render-markdown";

/** Elements as `tag(children)`, with a link's address after `@`. */
function outline(node: ComponentChild): string {
  if (Array.isArray(node)) return node.map(outline).join("");
  if (typeof node !== "object" || !node) return node ? String(node) : "";
  const { type, props } = node as VNode<{ href?: string; children?: ComponentChild }>;
  return `${type as string}${props.href ? `@${props.href}` : ""}(${outline(props.children)})`;
}

test.each([
  ["**a** `b`", "p(strong(a) code(b))"],
  ["- [x] a\n- [ ] b", "ul(li(span() a)li(span() b))"],
  ["<b onclick=x>a</b>", "p(<b onclick=x>a</b>)"],
  ["![a](https://example.com/a.png)", "p(span([image: a]))"],
  ["[a](https://example.com)", "p(a@https://example.com(a))"],
  ["[a](../raw/b.md#L3)", "p(a@#(a))"],
  ["```diff\n-a\n+b\n```", "pre(div(-a)div(+b))"],
])("renders %j", (text, expected) => {
  expect(outline(renderMarkdown(text, { follow: () => {} }))).toBe(expected);
});

test.each(["command:a.b", "COMMAND:a.b", "command&#58;a.b", "javascript:void(0)", "file:///a", "vscode://a/b", "data:text/html,a", "//example.com/a"])(
  "a link to %s is only its label",
  (target) => expect(outline(renderMarkdown(`[a](${target})`, { follow: () => {} }))).toBe("p(a)"),
);

test("highlights words in prose and in code", () => {
  expect(outline(renderMarkdown("Pool `pool`", { words: ["pool"] }))).toBe("p(mark(Pool) code(mark(pool)))");
});

test("a quoted line keeps everything but its code spans as written", () => {
  expect(outline(renderCodeSpans("`pytest` failed: C:\\_a\\__init__.py &amp; [a](b)"))).toBe("code(pytest) failed: C:\\_a\\__init__.py &amp; [a](b)");
});

test.each([
  ["spool pools pool", ["pool"], ["pool"]],
  ["maxPoolSize MAX_POOL", ["pool"], ["Pool", "POOL"]],
  ["a+b (c)", ["a+b", "(c)", ""], ["a+b", "(c)"]],
  ["连接池太小", ["连接"], ["连接"]],
])("finds the words in %j", (text, words, expected) => {
  expect(highlightsIn(text, words).map((span) => text.slice(...span))).toEqual(expected);
});
