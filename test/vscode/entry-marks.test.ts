import { expect, test } from "vitest";
import { actionsOn } from "../../src/api/curation";
import { marksSuffix } from "../../src/vscode/chat/chat-text";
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
  const texts = [row.description, found.description, marksSuffix(entry), lensTitle({ line: 1, notes: [{ entry }] }), hoverText({ entry }, "")];
  for (const text of texts) expect(text?.toLowerCase()).toContain(name);
  expect(row.icon).toBe(icon);
});

test.each([
  [{ local: true }, "pin correct share sharePersonal forget"],
  [{ local: true, supersededBy: "b2" }, "correct forget"],
  [{ supersededBy: "b2", supersededByGuess: true }, "pin correct sharePersonal forget"],
  [{ pinned: true, stale: true }, "confirm unpin correct sharePersonal forget"],
  [{ commit: "abc" }, "correct sharePersonal forget"],
  [{ personal: true, unconfirmed: true }, "confirm correct forget"],
] as const)("an entry with %j allows %s", (fields, actions) => {
  expect(actionsOn(hit(fields)).join(" ")).toBe(actions);
});
