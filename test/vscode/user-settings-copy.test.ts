import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { afterAll, expect, test } from "vitest";
import { copyUserSettings } from "../../src/workspace/settings-json";

const scratch = mkdtempSync(join(tmpdir(), "memory-settings-"));
afterAll(() => rmSync(scratch, { recursive: true }));

test("creates the file only when there is something to copy", async () => {
  const file = join(scratch, "new", "settings.json");
  await copyUserSettings(file, {}, []);
  expect(existsSync(file)).toBe(false);
  await copyUserSettings(file, { "retrieval.limit": 4 }, []);
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual({ "memory.retrieval.limit": 4 });
});

test("removes what it copied before, and keeps what a person wrote", async () => {
  const file = join(scratch, "settings.json");
  writeFileSync(file, '{\n  // mine\n  "memory.profile": "nanobot",\n  "memory.folder": "notes"\n}\n');
  await copyUserSettings(file, { embeddingModel: "none" }, ["folder"]);
  const text = readFileSync(file, "utf8");
  expect(parse(text)).toEqual({ "memory.profile": "nanobot", "memory.embeddingModel": "none" });
  expect(text).toContain("// mine");
});
