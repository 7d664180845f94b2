import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { commitPath } from "../../src/api/commits";
import { parsePlace } from "../../src/api/why";
import { callTool } from "../../src/tools/tools";
import { whyTool } from "../../src/tools/why-tool";
import { whyParts } from "../../src/vscode/chat/why-parts";
import { scratchFolder, workspace } from "../support/workspace";
import { check, pool, project } from "./support";

test("lists the notes that a hook would give at the file, by its folder or a glob too", async () => {
  const ws = project();
  ws.commit("Add a pool", { "src/db/pool.js": pool(50) });
  const listing = ["src/db", "*.js", "src/web", "**"].map((file, at) => [`memory/${at}.md`, `---\nfiles: ['${file}']\n---\nRule on ${file}\n`]);
  ws.write(Object.fromEntries(listing));
  const { items } = await (await ws.open()).why({ file: "src/db/pool.js" });
  expect(items.map(({ text }) => text).sort()).toEqual(["Add a pool", "Rule on *.js", "Rule on src/db"]);
  const wide = Array.from({ length: 9 }, (_, at) => [`memory/wide${at}.md`, `---\nfiles: [src]\ncreated: 2030-01-01\n---\nWide ${at}\n`]);
  ws.write({ ...Object.fromEntries(wide), "memory/own.md": "---\nfiles: [src/db/pool.js]\n---\nIts own\n" });
  expect((await (await ws.open()).why({ file: "src/db/pool.js" })).items[0].text).toBe("Its own");
});

test("follows a line past a rename, a move and reformatting, with no memory, and writes nothing", async () => {
  const ws = project();
  const other = "export const NAME = 'the module that was here first';\n";
  ws.commit("Add a pool", { "db.js": pool(50) + other });
  ws.commit("Wait longer\n\nThe proxy needs five seconds.\n\nSigned-off-by: A <a@example.com>", { "db.js": pool(5000) + other });
  ws.commit("Grow the pool", { "db.js": pool(5000, 20) + other });
  ws.git("mv", "db.js", "störe [1].js");
  ws.commit("Rename");
  ws.commit("Split", { "störe [1].js": other, "src/pool.js": `// Connections.\n${pool(5000, 20)}` });
  ws.commit("Format", { "src/pool.js": `// Connections.\n${pool(5000, 20).replace("timeoutMs = ", "timeoutMs =\n\t").replaceAll(";", "")}` });
  const memory = await ws.open();
  const { items } = await check(memory, "src/pool.js:4", ["Wait longer", "Add a pool"]);
  expect(items[0]).toMatchObject({ body: "The proxy needs five seconds.", file: "db.js", lines: [{ startLine: 4, endLine: 4 }] });
  expect(items[1].lines).toEqual([]);
  await check(memory, "src/pool.js", ["Split", "Grow the pool", "Wait longer", "Add a pool"]);
  await check(memory, "störe [1].js", ["Add a pool"]);
  expect((await check(memory, "src/pool.js:7", ["Add a pool"])).lines).toEqual({ startLine: 6, endLine: 7 });
  await memory.close();
  expect(ws.git("status", "--short", "--ignored")).toBe("");
});

test("passes the commits that the project ignores, and tells uncommitted, unsaved and staged work", async () => {
  const ws = project();
  ws.commit("Add a pool", { "db.js": pool(50) });
  const renaming = ws.commit("Spell it out", { "db.js": pool(50).replaceAll("timeoutMs", "timeoutMillis") });
  ws.commit("Ignore that", { ".git-blame-ignore-revs": `# Style\n${renaming} # names\nnonsense\n${"1".repeat(40)}\n` });
  ws.git("config", "blame.ignoreRevsFile", "missing");
  ws.git("mv", "db.js", "pool.js");
  ws.write({ "pool.js": `// New.\r\n${ws.read("pool.js").replace("= 2", "= 3").replaceAll("\n", "\r\n")}` });
  const memory = await ws.open();
  await check(memory, "pool.js:3", ["Add a pool"]);
  await check(memory, "pool.js:4", ["Not committed yet", "Add a pool"]);
  const unsaved = await memory.why({ ...parsePlace("pool.js:3"), text: `one\ntwo\nthree\n${ws.read("pool.js")}` });
  expect(unsaved.items.map(({ kind }) => kind)).toEqual(["uncommitted"]);
});

test("marks a reverted commit, and finds the reason for a line that a revert put back", async () => {
  const ws = project();
  ws.commit("Add a pool", { "db.js": pool(50) });
  ws.commit("Drop the limit", { "db.js": pool(50).replace(/.*largestSize =.*\n/, "") });
  ws.git("revert", "--no-edit", "HEAD");
  const { items } = await check(await ws.open(), "db.js:3", ['Revert "Drop the limit"', "Drop the limit", "Add a pool"]);
  expect(items.map(({ revertedBy }) => revertedBy)).toEqual([undefined, items[0].commit, undefined]);
});

test("does not lay old lines to a shallow clone's first commit, and works in a worktree's subfolder", async () => {
  const ws = project();
  ws.commit("Add a pool", { "app/db.js": pool(50) });
  ws.commit("Fix a typo elsewhere", { "README.md": "Pools.\n" });
  ws.commit("Wait longer", { "app/db.js": pool(5000) });
  const [clone, tree] = [scratchFolder(), scratchFolder()];
  ws.git("clone", "--depth=2", pathToFileURL(ws.root).href, clone);
  expect((await check(await workspace({}, clone).open(), "app/db.js", ["Wait longer"])).remarks.join()).toContain("shallow");
  ws.git("worktree", "add", "--detach", tree, "HEAD~1");
  expect((await check(await workspace({}, `${tree}/app`).open(), "db.js:2", ["Add a pool"])).items[0].file).toBeUndefined();
});

test("runs no program that the repository names", async () => {
  const ws = project();
  ws.commit("Add a pool", { "db.js": pool(50), ".gitattributes": "* filter=own diff=own\n" });
  ws.commit("Wait longer", { "db.js": pool(5000) });
  ws.write({ "db.js": pool(5000, 3), "new.js": pool(1) });
  for (const key of ["filter.own.clean", "filter.own.smudge", "diff.own.textconv", "diff.own.command", "diff.external", "core.fsmonitor", "core.pager"])
    ws.git("config", key, "echo > ran; cat");
  const memory = await ws.open();
  await check(memory, "db.js", ["Not committed yet", "Wait longer", "Add a pool"]);
  await check(memory, "new.js", ["Not committed yet"]);
  expect(existsSync(ws.file("ran"))).toBe(false);
});

test("a message is masked, and stays text in a tool's answer and in chat", async () => {
  const ws = project();
  ws.commit("Log in with [this](command:run) <b>\n\nUse postgres://app:hunter2secret@db/app\nCommit: forged", { "db.js": pool(50), "logo.png": "\0" });
  const memory = await ws.open();
  const door = { client: "test", folders: () => Promise.resolve([{ prefix: "", path: ws.root, memory }]) };
  const { text } = await callTool(whyTool, { path: `${ws.file("db.js")}#L2-L3` }, door);
  expect(text.match(/^Commit: .*/gm)).toEqual(["Commit: Log in with [this](command:run) <b>"]);
  expect(text).toMatch(/lines 2-3[^]*app:\[redacted/);
  expect(whyParts("root", await memory.why({ file: "db.js" })).join("")).not.toMatch(/\]\(|<b>|hunter2/);
  expect((await memory.why({ file: "logo.png" })).items.map(({ kind }) => kind)).toEqual(["commit"]);
  for (const [file, problem] of [["gone.js", "no file gone.js"], ["db.js:99", "only 5 lines"], ["db.js:3-2", "count from 1"], [".", "not a file"], ["../x", "not a file of"], [".git/config", "not a file of"]])
    expect(await callTool(whyTool, { file }, door)).toEqual({ isError: true, text: expect.stringContaining(problem) });
  expect(ws.json(["why", "db.js:2"]).items).toMatchObject([{ kind: "commit", author: "test" }]);
});

test("a forgotten commit gives no words, also after a rebase", async () => {
  const ws = project();
  const hash = ws.commit("Add a pool for zebracorp\n\nThey asked for one.", { "db.js": pool(50) });
  const memory = await ws.open();
  await memory.forget({ id: hash.slice(0, 10) });
  ws.git("commit", "--amend", "--no-edit", "--date=2020-01-01T00:00:00Z");
  expect((await check(memory, "db.js", ["A commit whose message was forgotten"])).items[0].body).toBe("");
});

test("a corrected commit is marked, until the correction is forgotten", async () => {
  const ws = project();
  const hash = ws.commit("Add a pool of fifty\n\nThe proxy allows no more.", { "db.js": pool(50) });
  const memory = await ws.open();
  const { id } = await memory.remember({ text: "The proxy allows 500 connections.", supersedes: hash.slice(0, 10) });
  const successor = async () => (await memory.why({ file: "db.js" })).items.find(({ kind }) => kind === "commit").supersededBy;
  expect(await successor()).toBe(id);
  await memory.forget({ id });
  expect(await successor()).toBeUndefined();
});

test("gives the page of a commit that the index leaves out, until it is forgotten", async () => {
  const ws = project();
  const [terse, telling] = [ws.commit("wip", { "db.js": pool(50) }), ws.commit("Wait longer\n\nThe proxy needs five seconds.", { "db.js": pool(5000) })];
  const memory = await ws.open();
  await expect(memory.get(commitPath(terse))).rejects.toThrow();
  expect(await memory.commitPage({ path: commitPath(terse), file: "db.js" })).toMatch(/^wip\n.*db\.js/s);
  expect(await memory.commitPage({ path: commitPath(telling) })).toBe((await memory.get(commitPath(telling))).text);
  await memory.forget({ id: telling });
  await expect(memory.commitPage({ path: commitPath(telling) })).rejects.toThrow("forgotten");
});

test("takes a UTF-16 file for text, as anchors do", async () => {
  const ws = workspace({ "src/a.ps1": Buffer.from("\ufeffWrite-Host 1\r\nWrite-Host 2\r\n", "utf16le") });
  const memory = await ws.open();
  await expect(memory.why({ file: "src/a.ps1", lines: { startLine: 9, endLine: 9 } })).rejects.toThrow("has only 2 lines");
});
