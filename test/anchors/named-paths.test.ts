import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { newLastingId } from "../../src/engine/store/entry-id";
import { workspace } from "../support/workspace";
import { ACQUIRE, NEW_ACQUIRE, OTHER, POOL } from "../support/pool-source";
import { project } from "./project";

test.each([
  "See `src/pool.ts` first.",
  "It is in src/pool.ts.",
  "Thrown at ./src/pool.ts:42:7, always",
  "On Windows src\\pool.ts is slow",
  "See [the pool](../src/pool.ts#L6-L9)",
  "See [the pool](/src/pool.ts)",
  "**src/pool.ts** (and more)",
  "修改了src/pool.ts文件",
  "---\nfiles: [src/pool.ts]\n---\n\nFirst.\n\n# More\n\nSecond.",
])("anchors %j", async (note) => {
  const { linesOn, remove, reasons } = await project({ "memory/2026-02-11.md": `${note}\n` });
  expect(await linesOn()).toEqual(["file"]);
  remove("src/pool.ts");
  expect(await reasons()).toEqual(["src/pool.ts is gone."]);
});

test.each([
  ["my docs/a b.txt", "Read `my docs/a b.txt`"],
  ["my docs/a b.txt", "Read [this](../my%20docs/a%20b.txt)"],
  ["app/[id]/page.tsx", "Read `app/[id]/page.tsx`"],
  ["pkg/__init__.py", "Read pkg/__init__.py now"],
  ["Makefile", "Read the `Makefile`"],
])("anchors to %s", async (file, note) => {
  expect(await (await project({ [file]: POOL, "memory/a.md": note })).linesOn(file)).toEqual(["file"]);
});

test("marks nothing for words that never were a file here, build output, quotations or records", async () => {
  const { remove, reasons } = await project({
    ".gitignore": "generated/\n",
    "generated/api.ts": OTHER,
    "dist/main.js": OTHER,
    "memory/other.md": "Another note.",
    "memory/MEMORY.md": "- Say `path/to/file.ts`, or Node.js and/or lib/old.rb\n- Built: dist/main.js, generated/api.ts\n- https://example.com/src/pool.ts and other/src/pool.ts\n- [x](other.md)\n",
    "memory/quote.md": "---\nfiles: [src/never.ts]\n---\n\nRun:\n\n```sh\ncat src/pool.ts\n```\n",
    "memory/raw/user/log.md": "Edited src/pool.ts",
  });
  expect(await reasons()).toEqual([]);
  for (const path of ["generated", "dist", "src", "memory/other.md"]) remove(path);
  expect(await reasons()).toEqual([]);
});

test("is stale only when the whole file is rewritten, and confirming leaves a person's note alone", async () => {
  const note = "- src/pool.ts must stay small\n- src/pool.ts has no tests\n";
  const { memory, read, write, remove, reasons } = await project({ "memory/MEMORY.md": note });
  await memory.search({ query: "pool" });
  write({ "src/pool.ts": POOL.replace(ACQUIRE, NEW_ACQUIRE) });
  expect(await reasons()).toEqual([]);
  write({ "src/pool.ts": OTHER });
  const [first, second] = await memory.staleNotes();
  expect(first.staleReason).toBe("src/pool.ts was rewritten.");
  await memory.confirm(first.id);
  await memory.forget({ id: second.id });
  expect(await reasons()).toEqual([]);
  remove("src");
  expect(await reasons()).toHaveLength(1);
  await memory.confirm(first.id);
  expect([await reasons(), read("memory/MEMORY.md")]).toEqual([[], note]);
  expect(read("memory/.meta/local/anchors.json")).not.toMatch(/pool|small/);
});

test("watches a path in a note of ours from the start, but not one that was already gone", async () => {
  const { memory, remove, reasons } = await project();
  await memory.remember({ text: "Rounding is in src/cart.ts" });
  remove("src/cart.ts");
  await memory.remember({ text: "We deleted src/cart.ts" });
  expect(await reasons()).toEqual(["src/cart.ts is gone."]);
});

test("knows binary and huge files only by being there, and nothing through a link that leads out", async () => {
  const outside = workspace({ "x.ts": POOL });
  const { file, write, remove, reasons, linesOn } = await project({ "a.png": "\0\0one", "big.txt": "word ".repeat(300_000), "memory/MEMORY.md": "- a.png\n- big.txt\n- link.ts\n" });
  symlinkSync(outside.file("x.ts"), file("link.ts"));
  expect([await linesOn("link.ts"), await reasons()]).toEqual([[], []]);
  write({ "a.png": "\0\0two", "big.txt": OTHER });
  expect(await reasons()).toEqual([]);
  remove("a.png");
  expect(await reasons()).toEqual(["a.png is gone."]);
});

test("writes nothing in a workspace that is not started, and bears a file of its own that is damaged, later or blocked", async () => {
  const idle = workspace({ "memory/about.md": "src/pool.ts", "src/pool.ts": POOL });
  await (await idle.open()).search({ query: "pool" });
  expect(idle.list("memory")).toEqual(["about.md"]);

  const own = "memory/.meta/local/anchors.json";
  for (const files of [{ [own]: '{"rows":{"a":1' }, { [own]: '{"version":9}' }, { [`${own}/in-the-way`]: "" }]) {
    const { linesOn, read } = await project({ "memory/MEMORY.md": "- src/pool.ts", ...files });
    expect(await linesOn()).toEqual(["file"]);
    if (files[own]?.includes("9")) expect(read(own)).toBe(files[own]);
  }
});

test("starts to watch every named file when the notes on any file are asked for", async () => {
  const { linesOn, remove, reasons } = await project({ "memory/MEMORY.md": "- Totals in src/cart.ts are in cents" });
  expect(await linesOn("src/pool.ts")).toEqual([]);
  remove("src/cart.ts");
  expect(await reasons()).toEqual(["src/cart.ts is gone."]);
});

test("keeping a stale lesson confirms it", async () => {
  const id = newLastingId();
  const lesson = `---\nid: ${id}\nkind: gotchas\norigin: agent\nfiles: [src/pool.ts]\n---\n\nWaiters starve under load.\n`;
  const { memory, reasons, write } = await project({ "memory/knowledge_base/gotchas/waiters.md": lesson });
  await memory.index();
  write({ "src/pool.ts": OTHER });
  expect(await reasons()).toHaveLength(1);
  await memory.editLesson({ id, text: "Waiters starve under heavy load." });
  expect(await reasons()).toEqual([]);
});
