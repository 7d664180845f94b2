import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { workspace } from "../support/workspace";

const RULES = "memory/.meta/retrieval_rules.yaml";
const FILES = {
  "secret.md": "Not part of memory",
  "memory/insights/key_findings.md": "- A finding",
  "memory/insights/key_figures.md": "- A figure",
  "memory/digest/a.md": "- zebra zebra digest",
  "memory/digest/by_agent/scout.md": "- Seen from afar",
  "memory/knowledge_base/a.md": "zebra in a longer note",
  "memory/raw/a/a.md": "zebra record",
};
const EVERYTHING = ["insights/key_findings.md", "knowledge_base/a.md", "digest/a.md", "raw/a/a.md"];
const onStart = (text: string) => `retrieval_triggers:\n  on_agent_request: { anything: 1 }\n  on_task_start:\n    ${text}\n`;

async function recalled(rules: string | Buffer, query = "zebra") {
  const memory = await workspace({ ...FILES, [RULES]: rules }).open();
  const { sources, warnings = [] } = await memory.context({ query });
  expect((await memory.status()).warnings).toEqual(warnings);
  return { paths: sources.map(({ path }) => path.replace("memory/", "")), warnings: warnings.map(({ message }) => message) };
}

test.each([
  ["", EVERYTHING],
  [onStart("always_load: [insights/key_figures.md]"), ["insights/key_figures.md", ...EVERYTHING.slice(1)]],
  [onStart("always_load: ./Memory\\insights\\key_figures.md"), ["insights/key_figures.md", ...EVERYTHING.slice(1)]],
  [onStart("semantic_search: { search_in: [digest/, knowledge_base/] }"), EVERYTHING.slice(0, 3)],
  [Buffer.from(`\ufeff${onStart("semantic_search: { search_in: [digest/, knowledge_base/], top_k: 1 }")}`, "utf16le"), [EVERYTHING[0], "digest/a.md"]],
])("the rules %j apply", async (rules, paths) => expect(await recalled(rules)).toEqual({ paths, warnings: [] }));

test("cross-references can be turned off", async () => {
  expect((await recalled("", "zebra scout")).paths).toContain("digest/by_agent/scout.md");
  const rules = "retrieval_triggers:\n  cross_reference: { when: never }\n  on_task_start: { semantic_search: { search_in: raw } }";
  expect((await recalled(rules, "zebra scout")).paths).not.toContain("digest/by_agent/scout.md");
});

test.each([
  ["retrieval_triggers: [unclosed", /line 1/],
  ["just words", /keys and values/],
  [onStart("semantic_search: { top_k: many }"), /top_k/],
  [onStart("always_load: [{ a: 1 }]"), /list of paths/],
  [`# ${"x".repeat(70_000)}`, /64 KB/],
])("broken rules %# give a warning and the defaults", async (rules, cause) => {
  const { paths, warnings } = await recalled(rules);
  expect([paths, warnings]).toEqual([EVERYTHING, [expect.stringMatching(cause)]]);
  expect(warnings[0]).toContain("The defaults apply");
});

test("rules cannot load a file outside memory", async () => {
  expect(await recalled(onStart("always_load: [../secret.md, secret.md]"))).toEqual({ paths: EVERYTHING.slice(1), warnings: [expect.stringContaining("outside the memory folder")] });
});

test("a rules file that links out of the workspace is not read", async () => {
  const [outside, { file, open }] = [workspace({ "rules.yaml": onStart("always_load: []") }), workspace({ ...FILES, "memory/.meta/other": "" })];
  symlinkSync(outside.file("rules.yaml"), file(RULES));
  expect(await (await open()).context({ query: "" })).toMatchObject({ text: expect.stringContaining("A finding"), warnings: [{ message: expect.stringContaining("leads out") }] });
});
