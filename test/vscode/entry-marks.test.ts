import { expect, test } from "vitest";
import { marksOf } from "../../src/vscode/chat/chat-text";
import { hoverText, lensTitle } from "../../src/vscode/code/note-text";
import { searchRows } from "../../src/vscode/search/search-rows";
import { entryNode } from "../../src/vscode/sidebar/entry-nodes";
import { hit, result, root } from "./samples";

test.each([
  ["superseded", { supersededBy: "b2" }, "archive"],
  ["disputed", { disputedBy: "b2" }, "git-compare"],
  ["stale", { stale: true }, "warning"],
  ["pinned", { pinned: true }, "pinned"],
] as const)("every view says that an entry is %s", (name, fields, icon) => {
  const [shop, entry] = [root("shop"), hit(fields)];
  const row = entryNode({ ...shop, memory: { call: () => Promise.reject(new Error("A row needs no call.")) } }, entry);
  const [found] = searchRows({ answers: [{ root: shop, result: result() }], found: [{ root: shop, hit: entry }], more: false });
  const texts = [row.description, found.description, marksOf(entry), lensTitle({ line: 1, notes: [{ entry }] }), hoverText({ entry }, "")];
  for (const text of texts) expect(text?.toLowerCase()).toContain(name);
  expect(row.icon).toBe(icon);
  expect(row.traits).toContain(name);
});
