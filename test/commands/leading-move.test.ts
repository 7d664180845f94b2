import { expect, test } from "vitest";
import { patchEvents, patchIn } from "../../src/agents/tool-calls/edit-events";
import { inFolder, relativeTo } from "../../src/agents/tool-calls/tool-call";
import { leadingMove } from "../../src/platform/folder-moves";

test.each([
  ["/work/shop", "/work/shop"],
  ["/work/My\\ Shop", "/work/My Shop"],
  ["'/work/a\\b'", "/work/a\\b"],
  ['"/c/My Shop"', "/c/My Shop"],
  ["C:\\work\\shop", "C:\\work\\shop"],
  ['/d "C:\\My Shop"', "C:\\My Shop"],
  ["/d", "/d"],
  ["C:\\My Shop", "C:\\My Shop"],
  ["\\\\server\\shop", "\\\\server\\shop"],
  ["packages/api", undefined],
  ['"$HOME/shop"', undefined],
])("`cd %s &&` moves to %s", (written, folder) => {
  expect(leadingMove(`cd ${written} && npm test`)).toEqual(folder && { folder, command: "npm test" });
});

test.each(["/c/My Shop/a.ts", "/cygdrive/c/My Shop/a.ts", "/mnt/c/My Shop/a.ts", "/c:/My Shop/a.ts"])("in a session on Windows, %s is in C:\\My Shop", (path) => {
  expect([inFolder("C:\\My Shop", path), relativeTo("c:\\my shop", path)]).toEqual(["C:\\My Shop\\a.ts", "a.ts"]);
  expect(inFolder("/work", path)).toBe(path);
});

test("a patch that is applied after a move edits files in that folder", () => {
  const command = 'cd "my api" && apply_patch <<EOF\n*** Begin Patch\n*** Delete File: a.ts\n*** End Patch\nEOF';
  const call = { name: "shell", input: { command }, output: "", result: {}, cwd: "/work" };
  expect(patchEvents(patchIn(call.input) ?? "", call)).toEqual([{ type: "delete_file", path: "/work/my api/a.ts" }]);
});
