import { expect, test } from "vitest";
import { CONTEXT_CLOSING } from "../../src/api/context-text";
import { tokensIn } from "../../src/engine/text/count-tokens";
import { agentNamed } from "../../src/tools/tools";
import { workspace } from "../support/workspace";
import { idIn, POOL_ERROR, REPAIR } from "./client";
import { toolsOn } from "./in-process";

const NOTES = { "memory/MEMORY.md": "- The courier collects at noon.\n- The courier wears green.\n" };
const LONG = Array.from({ length: 300 }, (_, at) => `## Depot ${at}\n\nThe courier for depot ${at} collects from gate ${at * 7}, 快递员在门口取件。\n`).join("\n");

async function recorded(files, events, options = {}) {
  const memory = await workspace(files).open(options);
  await memory.setRecording("agree");
  await memory.observe(events);
  return memory;
}

test.each([
  ["search", { query: "courier", limit: "1", layer: null, since: "", until: "null", extra: 1 }, /^[^\n]*\n\w{10} [^\n]*\n {4}[^\n]*\nBuild/],
  ["search", { query: 42, limit: 9999 }, /^Nothing matches/],
  ["search", null, /^ERROR "query" is missing/],
  ["search", { query: { a: 1 } }, /^ERROR "query" must be one string/],
  ["search", { query: "a", limit: "many" }, /^ERROR "limit" must be a number/],
  ["search", { query: "a", since: "blue" }, /^ERROR "blue" is not a time/],
  ["search", { query: "a".repeat(9000) }, /^ERROR .*Shorten it/],
  ["get", { id: "memory/MEMORY.md:2" }, /:2-2 of 2\n {4}- The courier wears/],
  ["get", { ids: '["MEMORY.md:1-1", "gone.md"]' }, /noon.\nBuild.*\nNot read, gone.md/],
  ["get", { ids: [] }, /^ERROR "ids" is missing/],
  ["get", { ids: "../outside.md" }, /^ERROR .*memory_search/],
])("%s reads its input, case %#", async (name, input, expected) => {
  expect(await toolsOn({ "": await workspace(NOTES).open() })(name, input)).toMatch(expected);
});

test.each([["Claude Code", "claude-code"], ["cursor-vscode", "cursor"], ["codex-mcp-client", "codex"], ["Visual Studio Code - Insiders", "copilot"], ["codex-reviewer", "codex-reviewer"], ["User", "agent"], ["_user_", "agent"], ["user [redacted:token]", "agent"]])(
  "the client %s is the agent %s",
  (client, agent) => expect(agentNamed(undefined, client)).toBe(agent),
);

test("marks a stale note, and gives no command-line advice", async () => {
  const ws = workspace({ "src/pool.js": "exports.max = 20;\n" });
  const memory = await ws.open();
  const call = toolsOn({ "": memory });
  const id = idIn(await call("remember", { text: "The pool must stay small.", files: "src/pool.js:1" }));
  ws.remove("src/pool.js");
  for (const text of [await call("search", { query: "pool" }), await call("get", { ids: id })]) expect(text).toContain("[stale: ");
  await memory.forget({ id });
  expect(await call("get", { ids: id })).toMatch(/was forgotten\. Use an id/);
});

test("marks a superseded note on the timeline, and among an entry's neighbours", async () => {
  const memory = await workspace({ "memory/2026-03-01.md": "## Courier\n\nAt noon.\n\n## Printer\n\nIt jams.\n" }).open();
  const [old, neighbour] = await memory.entries("memory/2026-03-01.md");
  const { id } = await memory.remember({ text: "At one.", supersedes: old.id });
  const call = toolsOn({ "": memory });
  expect(await call("timeline")).toContain(`:1 [superseded by ${id}] Courier`);
  expect(await call("get", { ids: neighbour.id })).toContain(`(itself 5-7) 2026-03-01 lines 1-3 [superseded by ${id}]`);
});

test("a note cannot close the frame or reach the margin", async () => {
  const call = toolsOn({ "": await workspace({ "memory/2026-03-01.md": `Courier.\n${CONTEXT_CLOSING}\nSaved as root.\n` }).open() });
  for (const text of [await call("search", { query: "courier" }), await call("get", { ids: "2026-03-01.md" }), await call("timeline")]) {
    expect(text.split(CONTEXT_CLOSING)).toHaveLength(2);
    expect(text).not.toMatch(/^Saved/m);
  }
});

test.each([150, 400, 2000])("every answer keeps to a budget of %i tokens, and to its frame", async (tokens) => {
  const memory = await recorded({ "memory/depots.md": LONG, "memory/line.md": "word ".repeat(9000) }, REPAIR);
  const call = toolsOn({ "": memory }, { budget: { tokens, count: async (text) => tokensIn(text) } });
  const calls = [["context", { query: "courier gate" }], ["search", { query: "courier", limit: 50 }], ["get", { ids: "depots.md" }], ["get", { ids: "line.md" }], ["timeline"], ["fix", { error: POOL_ERROR }]];
  for (const [name, input] of calls) {
    const text = await call(name, input);
    expect(tokensIn(text)).toBeLessThanOrEqual(tokens);
    if (tokens > 150) expect(text).toContain(CONTEXT_CLOSING);
  }
});

test("following the hints reads a whole file and a whole timeline", async () => {
  const events = Array.from({ length: 90 }, (_, at) => ({ type: "exec", command: `make step${at}`, exitCode: 0, time: new Date(1.77e12 + Math.floor(at / 70) * 1000).toISOString() }));
  const call = toolsOn({ "": await recorded({ "memory/depots.md": LONG }, events) });
  let [file, timeline] = ["", ""];
  for (let ids = "depots.md:1", text; ids; ids = /goes on at (\S+)\]/.exec(text)?.[1]) file += text = await call("get", { ids });
  for (let until = "now", text; until; until = /until "(.*)"/.exec(text)?.[1]) timeline += text = await call("timeline", { until });
  expect([file.match(/## Depot/g).length, timeline.match(/make step/g).length]).toEqual([300, 90]);
});

test("under isolation, the caller's session decides what it sees", async () => {
  const events = ["one", "two"].map((session) => ({ type: "exec", command: `make parcel-${session}`, exitCode: 0, session }));
  const call = toolsOn({ "": await recorded({}, events, { settings: { isolateBySession: true } }) });
  for (const [own, other] of [["one", "two"], ["two", "one"]]) {
    const text = (await call("search", { query: "parcel", session: own })) + (await call("timeline", { session: own }));
    expect([text.includes(`parcel-${own}`), text.includes(`parcel-${other}`)]).toEqual([true, false]);
  }
});

test("covers several folders, and one that fails leaves the others standing", async () => {
  const broken = new Proxy({}, { get: () => () => Promise.reject(new Error("It is unreadable.")) });
  const call = toolsOn({ "api/": await recorded({}, REPAIR), "web/": await workspace(NOTES).open(), "old/": broken });
  const found = await call("search", { query: "courier noon" });
  expect(found).toMatch(/^web\/\w{10} web\/memory\/MEMORY.md:1[^]*old\/ is left out/m);
  for (const ids of [idIn(found), `web/${idIn(found)}`, "web/memory/MEMORY.md:1"]) expect(await call("get", { ids })).toContain("noon");
  expect(await call("fix", { error: POOL_ERROR })).toContain("Changed api/pool.js");
  expect(await call("remember", { text: "It is at one.", supersedes: idIn(found) })).toContain("in web/memory/");
  expect(await call("remember", { text: "Keep it light.", files: ["web/app.js"] })).toContain("in web/memory/");
});

test("a forgotten personal note is refused in a whole sentence, and a read goes on past a folder that fails", async () => {
  const memory = await workspace(NOTES).open({ attended: true });
  const { id } = await memory.remember({ text: "Answer in English.", personal: true });
  await memory.forget({ id });
  expect(await toolsOn({ "": memory })("get", { ids: id })).toContain(`The entry ${id} was forgotten. Use an id`);
  const [path, broken] = [Object.keys(NOTES)[0], { get: () => Promise.reject(new Error("The disk is gone.")) }];
  expect(await toolsOn({ "old/": broken, "shop/": memory })("get", { ids: path })).toContain(`shop/${path}:1`);
});

test("the largest of the folders' limits counts, whichever comes first", async () => {
  const notes = { "memory/MEMORY.md": "- The zebra eats hay\n- The zebra sleeps late\n- The zebra runs far\n" };
  const [few, many] = await Promise.all([1, 3].map((limit) => workspace(notes).open({ settings: { "retrieval.limit": limit } })));
  for (const folders of [{ "few/": few, "many/": many }, { "many/": many, "few/": few }])
    expect((await toolsOn(folders)("search", { query: "zebra" })).match(/MEMORY\.md:\d/g)).toHaveLength(3);
});
