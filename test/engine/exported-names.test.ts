import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { groupBy } from "../../src/platform/grouping";

const EXPORTED = /^export (?:async )?(?:function\*?|const|class|interface|type) (\w+)/gm;

test("no two source files export one name, so that a search for it finds one thing", () => {
  const files = readdirSync("src", { recursive: true }).filter((file) => /\.tsx?$/.test(file));
  const exported = files.flatMap((file) => Array.from(readFileSync(join("src", file), "utf8").matchAll(EXPORTED), ([, name]) => ({ name, file })));
  expect(exported).toContainEqual({ name: "openMemory", file: join("engine", "memory.ts") });
  expect([...groupBy(exported, ({ name }) => name).values()].filter((same) => same.some(({ file }) => file !== same[0].file))).toEqual([]);
});
