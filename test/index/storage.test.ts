import { mkdirSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { INDEX_FORMAT, Storage } from "../../src/engine/index/storage";
import { Layout } from "../../src/engine/store/layout";
import { workspace } from "../support/workspace";

test.each(["before", "during"])("what is saved stays out of git when git clean runs %s a write, with the lock already held", async (moment) => {
  const place = workspace();
  place.git("init");
  const storage = new Storage(new Layout(place.root, "memory"));
  const saved = await storage.withLock("vectors", () => {
    if (moment === "before") place.git("clean", "-fdx");
    return storage.attempt("vectors", () => {
      if (moment === "during") place.git("clean", "-fdx");
      mkdirSync(storage.file("vectors"), { recursive: true });
      writeFileSync(storage.file("vectors", "english.bin"), "recorded work");
    });
  });

  expect(saved).toBe(true);
  expect(place.git("status", "--porcelain")).toBe("");
  expect(JSON.parse(place.read(".storage/memory/format.json"))).toEqual({ version: INDEX_FORMAT });
});

test("dropping a file does not make the folder", () => {
  const place = workspace();
  expect(new Storage(new Layout(place.root, "memory")).attempt("profile", () => {})).toBe(true);
  expect(place.list()).toEqual([]);
});

test("a later release's folder is neither read nor taken for writable", () => {
  const place = workspace({ ".storage/memory/playbook.json": "{}" });
  const storage = new Storage(new Layout(place.root, "memory"));
  const state = () => [storage.read(["playbook.json"], () => "read"), storage.isWritable()];
  expect(state()).toEqual(["read", true]);
  writeFileSync(storage.file("format.json"), Buffer.from(`\ufeff{ "by": "later", "version": ${INDEX_FORMAT + 1} }`, "utf16le"));
  expect(state()).toEqual([undefined, false]);
});

test("an erasure drops the drafts of killed writers, in any folder", () => {
  const drafts = [".00000000-1-00000000.new", "vectors/english.bin.new", "profiles/tim/.00000000-1-00000000.new"];
  const place = workspace(Object.fromEntries([...drafts, "vectors/english.bin"].map((name) => [`.storage/memory/${name}`, "text"])));
  new Storage(new Layout(place.root, "memory")).dropDrafts();
  expect(place.list().filter((path) => /\.(new|bin)$/.test(path))).toEqual([".storage/memory/vectors/english.bin"]);
});
