import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { hoverText, lensTitle, notesAt, spotsOf } from "../../src/vscode/code/note-text";
import { symbolAt } from "../../src/vscode/code/symbols";

const symbol = (name, startLine, endLine, kind = "", children = []) => ({ name, startLine, endLine, children, isCallable: kind === "function", isVariable: kind === "variable" });
const SYMBOLS = [
  symbol("Pool", 3, 30, "", [symbol("acquire(int)", 6, 13, "function", [symbol("deadline", 7, 7, "variable")]), symbol("release", 15, 19, "function")]),
  symbol('test("drains") callback', 32, 36, "function"),
  symbol("(*Lake).Fill", 40, 44, "function"),
  symbol("handler", 50, 55, "variable", [symbol("body", 51, 51, "variable")]),
];

test.each([
  [7, 7, "Pool.acquire"],
  [5, 13, "Pool.acquire"],
  [6, 19, "Pool"],
  [3, 30, "Pool"],
  [1, 1, undefined],
  [33, 33, undefined],
  [41, 42, "Lake.Fill"],
  [51, 51, "handler"],
])("lines %i to %i belong to %s", (startLine, endLine, name) => {
  expect(symbolAt(SYMBOLS, { startLine, endLine })?.name).toBe(name);
});

const note = (text, lines?, more = {}) => ({ entry: { id: "a1", path: "memory/a.md", title: "", startLine: 1, undated: true, text, ...more }, lines: lines && { startLine: lines[0], endLine: lines[1] } });

test("puts notes on one symbol in one lens, the stale first, without the code that they quote", () => {
  const spots = spotsOf([note("On the file"), note("Fair\n\n```js\nx\n```", [7, 8]), note("Old", [10, 11], { stale: true }), note("Loose", [60, 60])], SYMBOLS);
  expect(spots.map((spot) => `${spot.line} ${lensTitle(spot).replace("\u00a0", " ")}`)).toEqual(["6 $(warning) 2 notes, 1 stale: Old", "60 $(note) Loose", "1 $(note) On the file"]);
  expect([6, 8, 9].map((line) => notesAt(spots, line).length)).toEqual([2, 1, 0]);
});

test("a fix's note goes by its heading, after a note on the lines themselves", () => {
  const fix = note("`npm test` failed ([failure](a.md)):\n\n```text\nENOENT\n```\n\nThen it passed.", undefined, { title: "Fix for ENOENT", provenFix: true });
  const titles = [[fix], [fix, note("Prices are in cents", [1, 2])]].map((notes) => lensTitle(spotsOf(notes, [])[0]).replace("\u00a0", " "));
  expect(titles).toEqual(["$(note) Fix for ENOENT", "$(note) 2 notes: Prices are in cents"]);
});

test("a hover has no link, image or HTML but its own", () => {
  const hostile = "[a](command:x) ![b](https://example.com/b.png) <img src=x> <command:y> https://example.com [c]\n\n[c]: command:z";
  const html = new MarkdownIt({ html: true }).render(hoverText({ ...note(hostile, undefined, { stale: true, staleReason: hostile }), symbol: hostile }, "file:///a (b)"));
  expect(html.match(/<(a|img) \S+?[?>]/g)).toEqual(Array(4).fill('<a href="command:memory.actOnNote?'));
});
