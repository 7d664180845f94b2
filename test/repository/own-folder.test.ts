import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test, vi } from "vitest";
import { resolveSettings, settingsLayers } from "../../src/api/settings-layers";
import { stopIgnoring } from "../../src/engine/store/own-ignore";
import { repository, texts, workspace } from "../support/workspace";

const SOURCE = { "memory/arena.c": "int a;\n", "memory/raw/page.c": "int p;\n", "memory/raw/README.md": "Pages, and the kestrel allocator.\n" };
const hook = (place, prompt, cwd = place.root) => place.run(["hook", "claude-code"], { input: JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "s", cwd, prompt }) });

test.each([
  ["source code", SOURCE, ".workspace-memory"],
  ["a package with its manual", { "memory/__init__.py": "", "memory/store.py": "", "memory/memory.md": "# Store\n" }, ".workspace-memory"],
  ["a site's pages", { "memory/raw/intro.md": "# Raw pointers\n" }, ".workspace-memory"],
  ["another tool's data", { "memory/graph.json": "{}" }, ".workspace-memory"],
  ["a program of that name", { memory: "#!/bin/sh\n" }, ".workspace-memory"],
  ["plain notes", { "memory/deploys.md": "Tuesdays.\n", "memory/chart.png": "" }, "memory"],
  ["daily notes and a script", { "memory/2026-01-01.md": "a", "memory/2026-01-02.md": "b", "memory/sync.sh": "" }, "memory"],
  ["agents' committed records", { "memory/raw/scout/20260101_090000_a.md": "# Task\n" }, "memory"],
  ["nothing yet", { "memory/.gitkeep": "" }, "memory"],
])("beside %s, the memory goes in the right folder", (_, files, path) => {
  const place = repository(files);
  expect(place.json(["init"]).path).toBe(path);
  expect(place.json(["status"])).toMatchObject({ folder: path, warnings: [] });
});

test("a project's own memory/ stays its own, and every front end finds the other folder", async () => {
  const place = repository(SOURCE);
  expect(place.run(["search", "a"]).stderr).toContain("kept in .workspace-memory/");
  expect(place.run(["setup", "claude-code"]).stdout).toMatch(/\.workspace-memory\/.*memory\/ is the project's own/);
  hook(place, "Rename the kestrel allocator", place.file("memory/raw"));
  place.write({ "memory/raw/new.c": "int n;\n" });
  expect(place.git("status", "--porcelain", "-uall", "memory", ".workspace-memory")).toBe("?? memory/raw/new.c\n");
  expect(place.json(["observe"], { input: JSON.stringify({ type: "edit_file", path: "memory/arena.c", diff: "@@\n-a\n+b" }) }).recorded).toBe(1);
  expect(place.json(["search", "kestrel"], { cwd: place.file("memory") }).hits.map(({ path }) => path)).toEqual([expect.stringMatching(/^\.workspace-memory\/raw/)]);
  place.json(["erase", "--matching", "kestrel", "--yes"]);
  expect(place.git("diff")).toBe("");

  place.git("rm", "-rf", "memory");
  const memory = await place.open({ watch: true });
  place.write({ ".workspace-memory/plan.md": "Move the heron queue.\n" });
  await vi.waitFor(async () => expect(await texts(memory, "heron", { typing: true })).toHaveLength(1), 20_000);
});

test("a workspace's settings cannot point the memory at its source", () => {
  const place = repository({ "src/raw/a.c": "", ".vscode/settings.json": '{"memory.folder":"src"}' });
  expect(place.json(["init"]).path).toBe(".workspace-memory");
});

test("source that is put among the records later is reported, and repair gives it back to git", () => {
  const place = repository();
  place.json(["init"]);
  hook(place, "Add a buffer");
  place.write({ "memory/raw/buf.c": "int b;\n", "memory/raw/.gitignore": "*\r\n", "memory/2026_02_11.md": "A day\n", "memory/memory.md": "A fact\n" });
  expect(place.json(["status"]).mixedWithProject).toBe(true);
  place.json(["repair"]);
  expect(place.git("status", "--porcelain", "-uall")).toBe("?? .workspace-memory/2026_02_11.md\n?? .workspace-memory/memory.md\n?? memory/raw/buf.c\n");
});

test("a folder that arrives while we run is not taken over", async () => {
  const place = repository();
  const memory = await place.open();
  place.write(SOURCE);
  await expect(memory.init()).rejects.toThrow("now in .workspace-memory/");
});

test("a memory that release 0.1.0 started among the source is reported, and repair moves it out whole", () => {
  const place = repository({ ...SOURCE, "memory/insights/.gitignore": "*.o\n" });
  const fixture = workspace({}, resolve("test/fixtures/stored-0.1.0/workspace"));
  const stored = fixture.list().filter((path) => !path.startsWith("dot.storage") && statSync(fixture.file(path)).isFile());
  place.write(Object.fromEntries(stored.map((path) => [path.replaceAll("dot.", "."), readFileSync(fixture.file(path))])));
  place.write({ "memory/raw/hidden.c": "int h;\n", "memory/insights/.gitignore": "*.o\n\n*\n" });
  const before = place.json(["status"]);
  expect(before.warnings).toEqual([{ path: "memory", message: expect.stringContaining("`memory repair`") }]);
  expect(place.run(["erase", "--matching", "kestrel", "--yes"])).toMatchObject({ status: 2, stderr: expect.stringContaining("memory repair") });

  expect(place.json(["repair"]).moved).toMatchObject({ from: "memory", to: ".workspace-memory" });
  expect(place.git("status", "--porcelain", "-uall", "memory")).toBe("?? memory/raw/hidden.c\n");
  expect(place.json(["status"])).toMatchObject({ folder: ".workspace-memory", warnings: [], entries: before.entries - 1, forgotten: before.forgotten });
  expect(place.json(["search", "courier"]).hits).toEqual([]);
  expect(place.json(["fix", "Error: pool timeout after 5000 ms\n    at acquire (src/pool.js:2:3)"]).fixes).toMatchObject([{ source: expect.stringMatching(/^\.workspace-memory/) }]);
  expect(place.json(["fix", "Error: missing theme folder"]).fixes).toEqual([]);
  expect(place.json(["repair"])).toEqual({});
});

test.each([".git", "git~1", ".git."])("%s, which a disk may take for git's folder, cannot hold the memory", (folder) => {
  expect(resolveSettings(settingsLayers({ workspace: { folder } }, {})).settings.folder).toBe("memory");
});

test.each(["# datasets\n*", "*", "# d\r\n*\r\n"])("repair leaves the project's own rule in %j", (text) => {
  const place = workspace({ own: text, added: `${text}\n*\n` });
  for (const name of ["own", "added"]) stopIgnoring(place.file(name));
  expect([place.read("own"), place.read("added")]).toEqual([text, text]);
});
