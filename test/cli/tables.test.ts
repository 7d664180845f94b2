import { expect, test } from "vitest";
import { formatResult } from "../../src/cli/format-hits";
import { workspace } from "../support/workspace";

const HEADER = "| Service | Owner | Remark |\n|---|---|---|";
const NAMED = { 3: "heron", 5: "herons", 70: "osprey" };
const rows = (length) => Array.from({ length }, (_, at) => `| unit${at} | ${NAMED[at] ?? "platform"} | deployed weekly |`).join("\n");

async function printed(text, query) {
  const memory = await workspace({ "memory/services.md": `# Services\n\n${text}\n` }).open();
  return formatResult(await memory.search({ query, limit: 1 }));
}

test("a hit in a long table prints the header and the rows that match", async () => {
  const [first, later] = [await printed(`Ask first.\n\n${HEADER}\n${rows(30)}`, "heron deployed"), await printed(`${HEADER}\n${rows(100)}`, "osprey")];
  expect([first, later].map((text) => text.match(/unit\d+/g))).toEqual([["unit3", "unit5"], ["unit70"]]);
  expect(first).toMatch(/Ask first[^]*\| Service \| Owner[^]*… 28 more rows/);
  expect(later).toContain("Service | Owner | Remark");
});

test.each([
  ["a short table", `${HEADER}\n${rows(6)}`, "heron", 6],
  ["a table that matches by its heading", `${HEADER}\n${rows(20)}`, "services", 20],
  ["what is no table", rows(20), "heron", 20],
])("%s is printed whole", async (_, text, query, length) => {
  expect((await printed(text, query)).match(/unit\d+/g)).toHaveLength(length);
});
