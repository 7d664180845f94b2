import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { CodeText } from "../../src/engine/anchors/code-text";
import { definitionsIn } from "../../src/engine/anchors/definitions";
import { workspace } from "../support/workspace";
import { ACQUIRE, NEW_ACQUIRE, OTHER, POOL } from "../support/pool-source";
import { project } from "./project";

test.each([
  ["nothing changes", POOL, "6-12"],
  ["lines move", `// one\n// two\n${POOL}`, "8-14"],
  ["line endings change", POOL.replaceAll("\n", "\r\n"), "6-12"],
  ["it is saved as UTF-16", Buffer.from(`\ufeff${POOL}`, "utf16le"), "6-12"],
  ["it is reformatted", POOL.replaceAll('"', "'").replaceAll(";", "").replaceAll("  ", "\t").replace("(timeoutMs = 5000)", "(\ntimeoutMs=5000,\n)"), "6-14"],
  ["it is edited a little", POOL.replace("5000", "9000").replace("    while", "    this.metrics.count('acquire');\n    while"), "6-13"],
  ["a variable is renamed", POOL.replaceAll("deadline", "until"), "6-12"],
  ["its symbol is renamed", POOL.replace("acquire", "borrow"), "6-12"],
  ["all around it is rewritten", `${OTHER}class Lake {\n${ACQUIRE}}\n`, "5-11"],
])("finds its code when %s", async (_, text, lines) => {
  const { anchor, write, linesOn, reasons } = await project();
  await anchor();
  write({ "src/pool.ts": text });
  expect([await linesOn(), await reasons()]).toEqual([[lines], []]);
});

test.each([
  ["rewritten", POOL.replace(ACQUIRE, NEW_ACQUIRE), "Pool.acquire in src/pool.ts was rewritten.", "6-9"],
  ["deleted", POOL.replace(ACQUIRE, ""), "Pool.acquire is gone from src/pool.ts.", "file"],
  ["deleted but still called", `${POOL.replace(ACQUIRE, "")}await pool.acquire();\n`, "Pool.acquire is gone from src/pool.ts.", "file"],
])("is stale when its symbol is %s, until confirmed", async (_, text, reason, lines) => {
  const { memory, anchor, write, linesOn, reasons } = await project();
  const { id } = await anchor();
  write({ "src/pool.ts": text });
  expect((await memory.search({ query: "starve" })).hits[0]).toMatchObject({ stale: true, staleReason: reason });
  expect(await linesOn()).toEqual([lines]);
  await memory.confirm(id);
  expect(await reasons()).toEqual([]);
  write({ "src/pool.ts": OTHER });
  expect(await reasons()).toHaveLength(1);
});

test("keeps no code in the note, and decides the same in another clone", async () => {
  const { anchor, read, file } = await project();
  const { path } = await anchor();
  expect(read(path)).toMatch(/files:\n {2}- src\/pool.ts\nanchors:\n {2}- file: src\/pool.ts\n {4}symbol: Pool.acquire\n {4}lines: 6-13\n/);
  expect(read(path)).not.toMatch(/deadline|timeout/);
  const clone = workspace({ "src/pool.ts": POOL.replace(ACQUIRE, NEW_ACQUIRE) });
  cpSync(file("memory"), clone.file("memory"), { recursive: true });
  expect(await (await clone.open()).staleNotes()).toHaveLength(1);
});

test("tells its lines from a copy in another function", async () => {
  const twin = (name) => `function ${name}(id) {\n  const row = db.prepare(query).get(id);\n  return row ?? null;\n}\n`;
  const { anchor, write, linesOn, reasons } = await project({ "src/pool.ts": twin("user") + twin("order") });
  await anchor({ symbol: "order", startLine: 6, endLine: 7 });
  write({ "src/pool.ts": twin("order") + twin("user") });
  expect(await linesOn()).toEqual(["2-3"]);
  write({ "src/pool.ts": twin("user") });
  expect(await reasons()).toEqual(["order is gone from src/pool.ts."]);
});

test("finds its own symbol, and needs none", async () => {
  const { anchor, write, linesOn, reasons } = await project();
  await anchor({ symbol: undefined, startLine: 9, endLine: 9 });
  await anchor({ symbol: undefined, startLine: 1, endLine: 1 });
  expect(await linesOn("src/pool.ts", `\n\n${POOL}`)).toEqual(["3-3", "11-11"]);
  write({ "src/pool.ts": POOL.replace(ACQUIRE, NEW_ACQUIRE).replace(/.*/, "") });
  expect((await reasons()).sort()).toEqual(["Pool.acquire in src/pool.ts was rewritten.", "The code that it is about in src/pool.ts was rewritten or removed."]);
});

test.each([
  ["class Pool:\n    @retry\n    async def take(\n        self,\n    ):\n        if full(x):\n            pass\n", ["Pool 1-7", "Pool.take 3-7"]],
  ["func (p *Pool) Take(n int) error {\n\tif bad(n) {\n\t}\n}\n", ["Pool.Take 1-4"]],
  ["impl<T> Drop for Pool<T> {\n    pub(crate) fn take(&self) {\n    }\n}\n", ["Pool 1-4", "Pool.take 2-3"]],
  ["public class Pool\n{\n    public List<int> Take(int n)\n    {\n        lock(this) {\n        }\n    }\n}\n", ["Pool 1-8", "Pool.Take 3-7"]],
  ["static int *Pool::take(void) {\n}\nrun(1);\n", ["Pool.take 1-2"]],
  ["describe('x', () => {\n  it('y', function () {\n  });\n});\nexport const take = async (n) => {\n};\n", ["take 5-6"]],
  ["module Pool\n  def self.take?\n  end\nend\n", ["Pool 1-4", "Pool.take 2-3"]],
  ["This is a\nclass of faults, and the\nfunction that has them (see below).\n", []],
])("reads the definitions of %j", (text, expected) => {
  expect(definitionsIn(new CodeText(text)).map(({ symbol, startLine, endLine }) => `${symbol} ${startLine}-${endLine}`)).toEqual(expected);
});

const BORROW = POOL.replace(ACQUIRE, NEW_ACQUIRE.replace("acquire", "borrow"));

test("follows a function that is renamed and later rewritten", async () => {
  const { memory, anchor, write, read, linesOn, reasons } = await project();
  const { id, path } = await anchor();
  write({ "src/pool.ts": POOL.replace("acquire", "borrow") });
  expect(await reasons()).toEqual([]);
  write({ "src/pool.ts": OTHER + BORROW });
  expect([await reasons(), await linesOn()]).toEqual([["Pool.borrow in src/pool.ts was rewritten."], ["9-12"]]);
  await memory.confirm(id);
  expect(read(path)).toContain("symbol: Pool.borrow\n    lines: 9-12");
});

test("only guesses where a function is that was renamed and rewritten at once, until it is told", async () => {
  const { memory, anchor, write, run, linesOn, reasons } = await project();
  const { id } = await anchor();
  write({ "src/pool.ts": OTHER + BORROW });
  expect(await reasons()).toEqual(["Pool.acquire is gone from src/pool.ts, and Pool.borrow stands in its place."]);
  expect(await memory.notesOn({ file: "src/pool.ts" })).toMatchObject([{ lines: undefined, lostNear: 9 }]);
  expect((await memory.lostPlace(id))?.choices[0]).toEqual({ file: "src/pool.ts", symbol: "Pool.borrow", startLine: 9, endLine: 12 });
  expect(await memory.confirm(id)).toMatchObject({ unplaced: true });
  write({ "src/pool.ts": `\n${OTHER}${BORROW}` });
  expect([await reasons(), await linesOn()]).toEqual([[], ["file"]]);
  expect(await linesOn("src/pool.ts", POOL)).toEqual(["6-12"]);
  await expect(memory.confirm(id, { file: "src/cart.ts" })).rejects.toThrow("no anchor in src/cart.ts");
  expect(run(["confirm", id, "--file", "src/pool.ts:10-13"]).stdout).not.toContain("not found");
  expect(await memory.notesOn({ file: "src/pool.ts" })).toMatchObject([{ symbol: "Pool.borrow", lines: { startLine: 10 } }]);
});

test.each([
  ["another class's method", "Pool.acquire", `class Lock {\n${NEW_ACQUIRE}}\n`],
  ["a function beside its class", "Pool.acquire", "function acquire() {\n}\n"],
  ["a local variable", "acquire", "function other() {\n  const acquire = 1;\n}\n"],
])("does not take %s for its deleted function", async (_, symbol, namesake) => {
  const { anchor, write, linesOn, reasons } = await project();
  await anchor({ symbol });
  write({ "src/pool.ts": POOL.replace(ACQUIRE, "") + namesake });
  expect([await reasons(), await linesOn()]).toEqual([[`${symbol} is gone from src/pool.ts.`], ["file"]]);
});

test("is fresh while its code is still unsaved", async () => {
  const { anchor, write, linesOn, reasons } = await project();
  const text = POOL.replace(ACQUIRE, NEW_ACQUIRE);
  await anchor({ text, endLine: 9 });
  expect([await reasons(), await linesOn("src/pool.ts", text)]).toEqual([[], ["6-8"]]);
  write({ "src/pool.ts": text });
  expect(await reasons()).toEqual([]);
});

test("hands its place to a correction, which is fresh", async () => {
  const { memory, anchor, write, move, reasons } = await project();
  const { id } = await anchor();
  move("src/pool.ts", "src/lake.ts");
  await memory.renamed([{ from: "src/pool.ts", to: "src/lake.ts" }]);
  write({ "src/lake.ts": POOL.replace(ACQUIRE, NEW_ACQUIRE) });
  await memory.remember({ text: "The semaphore is fair.", supersedes: id });
  expect(await reasons()).toEqual([]);
  expect(await memory.notesOn({ file: "src/lake.ts" })).toMatchObject([{ entry: { text: "The semaphore is fair.", files: ["src/lake.ts"] }, symbol: "Pool.acquire", lines: { startLine: 6 } }]);
});

test("confirming keeps the rest of the note, and a damaged anchor marks nothing", async () => {
  const { memory, anchor, read, write, remove, reasons } = await project();
  const { id, path } = await anchor();
  write({ [path]: read(path).replace("files:", "# mine\nowner: payments\nfiles:").replaceAll("\n", "\r\n") });
  const before = read(path);
  remove("src/pool.ts");
  await memory.confirm(id);
  expect(read(path)).toBe(before.replace(/anchors:[^]*?(?=---)/, "anchors:\r\n  - file: src/pool.ts\r\n"));
  write({ [path]: before.replace(/(code|contents): 1/g, "$1: 7") });
  expect(await reasons()).toEqual([]);
});

test("leaves no fingerprint of a secret file", async () => {
  const { anchor, read, linesOn } = await project({ ".env": "A=1\nPIN=1234\n" });
  const { path } = await anchor({ file: ".env", symbol: undefined, startLine: 2, endLine: 2 });
  expect(read(path)).not.toMatch(/code:|contents:/);
  expect(await linesOn(".env")).toEqual(["2-2"]);
});

test.each([
  [{ file: "src/none.ts" }, "is not a file"],
  [{ file: "../outside.ts" }, "outside the workspace"],
  [{ startLine: 900, endLine: 901 }, "has no line 900"],
  [{ startLine: 9, endLine: 2 }, "count from 1"],
  [{ symbol: "Pool.aquire" }, 'does not hold the symbol "Pool.aquire"'],
])("refuses %j", async (place, message) => {
  await expect((await project()).anchor(place)).rejects.toThrow(message);
});

test("anchors, lists and confirms on the command line", async () => {
  const { json, run, write, file } = await project();
  const { id } = json(["remember", "Waiters starve", "--file", "pool.ts:6-13", "--symbol", "acquire"], { cwd: file("src") });
  write({ "src/pool.ts": POOL.replace(ACQUIRE, NEW_ACQUIRE) });
  expect(run(["confirm"]).stdout).toMatch(new RegExp(`^${id} .* acquire in src/pool.ts was rewritten.`));
  expect(run(["confirm", id]).stdout).toContain(`Confirmed ${id}`);
  expect(json(["confirm"])).toEqual({ stale: [] });
  expect(run(["remember", "x", "--symbol", "acquire"])).toMatchObject({ status: 2, stderr: expect.stringContaining("needs its lines") });
  expect(run(["confirm", "nosuchid00"]).status).toBe(1);
});

test("stays at its own line among hundreds of equal ones", async () => {
  const { anchor, linesOn } = await project({ "src/pool.ts": "total += step * 2;\n".repeat(900) });
  await anchor({ symbol: undefined, startLine: 700, endLine: 700 });
  expect(await linesOn()).toEqual(["700-700"]);
});

test.each([
  ["Lake.acquire", "Lake.acquire"],
  ["Pool.aquire", "Pool.acquire"],
])("a language server's name %s gives the symbol %s", async (likelySymbol, symbol) => {
  const { anchor, read } = await project();
  expect(read((await anchor({ symbol: undefined, likelySymbol, endLine: 12 })).path)).toContain(`symbol: ${symbol}`);
});
