import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { POOL_STORY, recording } from "../support/events";
import { workspace } from "../support/workspace";

// The bundle for `search` leaves out what only other commands import. Search survives most failures, so its answer would not show that one was reached.
const ENV = { NODE_DEBUG: "module" };
const leftOut = ({ stderr }) => Array.from(stderr.matchAll(/Module\._load REQUEST (\.\.?\/[\w./-]*?[\w-]+)(?<!\.cjs|\.js|\.json) parent: (?:\.|.*dist.*)$/gm), ([, path]) => path);

function expectWhole(place, args, input = "") {
  const result = place.run(["search", ...args], { input, env: ENV });
  expect([result.status, leftOut(result)], args.join(" ")).toEqual([0, []]);
  return result;
}

test("another command does reach what the bundle leaves out", () => {
  const result = spawnSync(process.execPath, ["-e", `process.argv = ["", "", "timeline"]; require(${JSON.stringify(resolve("dist/search-cached.cjs"))})`], { cwd: workspace().root, encoding: "utf8", env: { ...process.env, ...ENV } });
  expect(leftOut(result)).toEqual(["./archivist/timeline"]);
});

test("no search does, whatever its flags and the state of the memory", async () => {
  const place = await recording([...POOL_STORY, { type: "session_end" }], { files: { "src/pool.ts": "export const max = 20;\n", "memory/MEMORY.md": "- The pool is small.\n- We use npm.\n" } });
  place.git("init");
  const { id } = await place.memory.remember({ text: "The pool holds twenty.", files: ["src/pool.ts"] });
  await place.memory.remember({ text: "The pool holds thirty.", supersedes: id });
  await place.memory.forget({ id: (await place.memory.search({ query: "small" })).hits[0].id });
  await place.memory.close();
  place.remove("src/pool.ts");
  place.remove(".storage");
  place.write({ ".vscode/settings.json": '{ "memory.llm.provider": "openai", "memory.include": ["docs/*.md"] }', "memory/later.md": "We moved from npm to pnpm.\n" });

  expect(expectWhole(place, ["pool", "npm", "--explain"]).stdout).toContain("thirty");
  expectWhole(place, ["what happened last week", "--since", "last year", "--layer", "raw", "--agent", "user", "--json"]);
  expectWhole(place, ["--batch"], '{"query":"pool"}\n{"query":"okapi"}\n');
  for (const profile of ["memorybank", "hipporag2"]) expectWhole(place, ["-", "--profile", profile], "pool timeout");
  place.git("clean", "-fdx");
  expect(expectWhole(place, ["pool"]).stderr).toContain("vanished");
});
