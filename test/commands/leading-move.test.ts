import { expect, test } from "vitest";
import { patchEvents, patchIn } from "../../src/agents/tool-calls/edit-events";
import { inFolder, relativeTo } from "../../src/agents/tool-calls/tool-call";
import { afterLeadingMove } from "../../src/platform/folder-moves";
import { splitCommand } from "../../src/platform/split-command";

test.each([
  ["/c/My app", "/c/My app"],
  ["/work/shop", "/work/shop"],
  ["/work/My\\ Shop", "/work/My Shop"],
  ["'/work/a\\b'", "/work/a\\b"],
  ['"/c/My Shop"', "/c/My Shop"],
  ["C:\\work\\shop", "C:\\work\\shop"],
  ['/d "C:\\My Shop"', "C:\\My Shop"],
  ["/d", "/d"],
  ["C:\\My Shop", "C:\\My Shop"],
  ["\\\\server\\shop", "\\\\server\\shop"],
  ['"C:\\work\\app\\"', "C:\\work\\app\\"],
  ["C:\\work\\app\\", "C:\\work\\app\\"],
  ["C:\\src\\#app", "C:\\src\\#app"],
  ["/d C:\\Program Files (x86)\\app", "C:\\Program Files (x86)\\app"],
  ["C:\\\\My\\ Shop", "C:\\My Shop"],
  ["C:\\work -ErrorAction Stop", "C:\\work"],
  ["-Path C:\\OneDrive - Shop\\ -PassThru", "C:\\OneDrive - Shop\\"],
  ["packages/api", undefined],
  ['"$HOME/shop"', undefined],
])("`cd %s &&` moves to %s", (written, folder) => {
  const command = `cd ${written} && npm test`;
  expect(afterLeadingMove({ command })).toEqual(folder ? { cwd: folder, command: "npm test" } : { command });
});

test.each([
  ["cd C:\\work # go", ["cd", "C:\\work"]],
  ["type \\\\server\\share\\.env", ["type", "\\\\server\\share\\.env"]],
  ["echo \\\\n", ["echo", "\\n"]],
])("the words of `%s`", (line, words) => {
  expect(splitCommand(line)[0].words).toEqual(words);
});

test.each(["/c/My Shop/a.ts", "/cygdrive/c/My Shop/a.ts", "/mnt/c/My Shop/a.ts", "/c:/My Shop/a.ts"])("in a session on Windows, %s is in C:\\My Shop", (path) => {
  expect([inFolder("C:\\My Shop", path), relativeTo("c:\\my shop", path)]).toEqual(["C:\\My Shop\\a.ts", "a.ts"]);
  expect(inFolder("/work", path)).toBe(path);
});

test.each([
  ['"my api"', "/work/my api/a.ts"],
  ["~/shop", "/work/a.ts"],
  ["$PWD", "/work/a.ts"],
])("a patch that is applied after `cd %s` edits %s", (folder, path) => {
  const command = `cd ${folder} && apply_patch <<EOF\n*** Begin Patch\n*** Delete File: a.ts\n*** End Patch\nEOF`;
  const call = { name: "shell", input: { command }, output: "", result: {}, cwd: "/work" };
  expect(patchEvents(patchIn(call.input) ?? "", call)).toEqual([{ type: "delete_file", path }]);
});
