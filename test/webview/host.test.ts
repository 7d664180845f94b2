import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { hitCard } from "../../src/vscode/panel/cards";
import { checkRequest } from "../../src/vscode/panel/check-request";
import { existsInside, lineOfHeading, linkTarget } from "../../src/vscode/panel/link-target";
import { whyItMatched } from "../../src/webview/search/why";
import { hit } from "../vscode/samples";

test.each([
  ["erase", {}, 'no call "erase"'],
  ["constructor", {}, 'no call "constructor"'],
  ["open", { folder: "a", path: "b", line: 0 }, '"line"'],
  ["act", { folder: "a", id: "b", action: "erase" }, '"action"'],
  ["results", null, '"query"'],
])("refuses the call %s with %j", (name, request, message) => {
  expect(() => checkRequest(name, request)).toThrow(message);
});

test("passes on only the fields that a call lists", () => {
  expect(checkRequest("context", { folder: "a", query: "b", now: "2020" })).toStrictEqual({ folder: "a", query: "b" });
});

test.each([
  ["../raw/a%20b.md#L7-L9", { path: "memory/raw/a b.md", line: 7 }],
  ["/src/pool.js", { path: "src/pool.js", line: 1 }],
  ["..%5C..%5C..%5Ca.md", { path: "../a.md", line: 1 }],
  ["100%.md", { path: "memory/digest/100%.md", line: 1 }],
  ["#next-steps", { path: "memory/digest/a.md", line: 1, heading: "next-steps" }],
])("resolves the link %s", (link, target) => {
  expect(linkTarget("memory/digest/a.md", link)).toEqual(target);
});

test("finds a heading by its fragment", () => {
  expect(["next-steps", "gone"].map((name) => lineOfHeading("Next steps\r\n\r\n## Next steps!\r\n", name))).toEqual([3, 1]);
});

test("a file is outside the folder by `..` or by a symbolic link", async () => {
  const parent = mkdtempSync(join(tmpdir(), "memory-panel-"));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  mkdirSync(join(parent, "shop"));
  for (const file of ["out.md", "shop/..in.md"]) writeFileSync(join(parent, file), "");
  symlinkSync(join(parent, "out.md"), join(parent, "shop/link.md"));
  const answers = ["..in.md", "../out.md", "link.md", "gone.md"].map((path) => existsInside(join(parent, "shop"), path));
  expect(await Promise.all(answers)).toEqual([true, false, false, false]);
});

test.each([
  [{ layer: "raw", title: "Command failed · 2026-03-05 10:00:00 +00:00" }, { name: "Command failed", detail: "reference" }],
  [{ title: "", path: "memory/knowledge_base/tech_history/a-b.md", document: "knowledge", name: "We left `npm`" as const }, { name: "Saved note", detail: "full" }],
  [{ title: "", noteKind: "decisions", document: "knowledge", name: "We left `npm`" as const }, { name: "Decisions" }],
  [{ snippet: "Run `pnpm` **now**", highlights: [[5, 9]] as [number, number][] }, { snippet: "Run pnpm now", words: ["pnpm"] }],
] as const)("makes a card of %j", (fields, card) => {
  expect(hitCard({ name: "shop", path: "shop" }, hit({ matchedWords: [], ...fields }))).toMatchObject(card);
});

test("says why an entry matched", () => {
  expect(whyItMatched({ matchedBy: ["keyword", "meaning"], matchedWords: [..."abcdef"] })).toBe("Matched on “a”, “b”, “c”, “d”, 2 more and by meaning");
  expect(whyItMatched({ matchedBy: ["meaning"], matchedWords: [], weak: true })).toBe("Weak match by meaning");
  expect(whyItMatched({ matchedBy: ["keyword"], matchedWords: ["a"], supersedes: "b" })).toBe("Replaces an entry that matched on “a”");
});
