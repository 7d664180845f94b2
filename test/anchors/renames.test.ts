import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, workspace } from "../support/workspace";
import { ACQUIRE, NEW_ACQUIRE, OTHER, POOL } from "../support/pool-source";
import { project } from "./project";

async function withNotes(files = {}) {
  const place = await project({ "memory/MEMORY.md": "- src/pool.ts has no tests\n", ...files });
  const note = await place.anchor();
  await place.reasons();
  return { ...place, note };
}

test.each([
  ["src/pool.ts", "src/lake.ts", "src/lake.ts"],
  ["src/pool.ts", "src/pool.mjs", "src/pool.mjs"],
  ["src", "packages/db/src", "packages/db/src/pool.ts"],
])("follows %s to %s without being told", async (from, to, file) => {
  const { memory, move, write, read, note, linesOn, reasons } = await withNotes();
  const before = read(note.path);
  move(from, to);
  write({ [file]: POOL.replace("./driver", "../driver") });
  expect([await linesOn(file), await reasons(), read(note.path)]).toEqual([["file", "6-12"], [], before]);
  expect((await memory.notesOn({ file }))[0].earlierName).toBe("src/pool.ts");
  await memory.confirm(note.id);
  expect(read(note.path)).not.toContain(" src/pool.ts");
  expect(await linesOn(file)).toEqual(["file", "6-12"]);
});

test("follows renames that it is told of, one after another, also when the old name is used again", async () => {
  const { memory, move, write, linesOn, reasons } = await withNotes();
  for (const [from, to] of [["src/pool.ts", "src/lake.txt"], ["src", "lib"]]) {
    move(from, to);
    await memory.renamed([{ from, to }]);
  }
  write({ "src/pool.ts": 'export * from "../lib/lake";\n' });
  expect([await linesOn("lib/lake.txt"), await linesOn(), await reasons()]).toEqual([["file", "6-12"], [], []]);
});

test("follows a file that had drifted far from its baseline", async () => {
  const { move, write, linesOn, reasons } = await withNotes();
  write({ "src/pool.ts": POOL.replace(ACQUIRE, NEW_ACQUIRE) });
  await reasons();
  move("src/pool.ts", "src/lake.ts");
  expect([await linesOn("src/lake.ts"), await reasons()]).toEqual([["file", "6-9"], ["Pool.acquire in src/lake.ts was rewritten."]]);
});

test.each([
  ["build output", { "dist/pool.ts": POOL, "node_modules/a/pool.ts": POOL }],
  ["another checkout", { "copy/.git": "", "copy/pool.ts": POOL }],
  ["one of two equal copies", { "a/one.ts": POOL, "a/two.ts": POOL }],
  ["another file of the same name", { "lib/pool.ts": OTHER }],
])("does not take %s for the file", async (_, files) => {
  const { remove, reasons } = await withNotes(files);
  remove("src/pool.ts");
  expect(await reasons()).toEqual(["src/pool.ts is gone.", "src/pool.ts is gone."]);
});

test("is fresh again when the branch is switched back, and a worktree keeps its own view", async () => {
  const { git, linesOn, reasons } = await withNotes({ ".gitignore": ".storage\n" });
  const commit = (...change) => [change, ["add", "."], ["commit", "-m", "change"]].forEach((args) => git(...args));
  commit("init", "-b", "main");
  git("switch", "-c", "moved");
  commit("mv", "src/pool.ts", "src/lake.ts");
  expect(await linesOn("src/lake.ts")).toHaveLength(2);
  git("switch", "-c", "gone");
  commit("rm", "src/lake.ts");
  expect(await reasons()).toHaveLength(2);
  git("switch", "main");
  expect([await reasons(), await linesOn()]).toEqual([[], ["file", "6-12"]]);

  const linked = join(scratchFolder(), "linked");
  git("worktree", "add", linked, "gone");
  expect(await (await workspace({}, linked).open()).staleNotes()).toMatchObject([{ text: "Waiters starve under load." }]);
  expect(await reasons()).toEqual([]);
});

test("follows a top folder that is renamed before its notes were ever looked at", async () => {
  const { memory, move, linesOn } = await project({ "memory/MEMORY.md": "- src/pool.ts has no tests" });
  move("src", "lib");
  await memory.renamed([{ from: "src", to: "lib" }]);
  expect(await linesOn("lib/pool.ts")).toEqual(["file"]);
});
