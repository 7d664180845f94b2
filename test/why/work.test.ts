import { expect, test } from "vitest";
import { changedLines } from "../../src/platform/diff-format";
import { whyRows } from "../../src/vscode/code/why-rows";
import { edit, POOL_STORY, recording, say, timed } from "../support/events";
import { check, pool, project } from "./support";

const change = (before, after, path = "db.js") => ({ type: "edit_file", path, before, after });
const committed = (commit) => ({ type: "git", operation: "commit", commit, paths: ["db.js"] });

/** Every session is an hour after the last, and all are before now. */
const startOf = (hour) => Date.now() - 86_400_000 + hour * 3_600_000;

async function recorded(ws) {
  const memory = await ws.open();
  await memory.setRecording("agree");
  ws.git("add", ".");
  let hour = 0;
  const session = (...events) =>
    memory.observe(timed(events, startOf(++hour)).map((event) => ({ ...event, agent: "claude", session: `s${hour}` })));
  return { memory, session };
}

test("gives each line of a squashed commit its own request and reply, and none to a line written by hand", async () => {
  const ws = project();
  ws.commit("Add a pool", { "db.js": pool(50) });
  const { memory, session } = await recorded(ws);
  await session(
    say("user", "Checkout times out under load. Find out why."),
    say("assistant", "The proxy is slow. Shall I wait longer?"),
    say("user", "Yes, go ahead"),
    change(pool(50), pool(5000)),
    say("assistant", "It now waits five seconds."),
    say("user", "Make the pool larger"),
    change(pool(5000), pool(5000, 20)),
    committed("1234567"),
  );
  await session(say("user", "Try a pool of ninety"), change(pool(5000, 20), pool(5000, 90)));
  ws.commit("Tune the pool", { "db.js": `${pool(5000, 20)}closeOnExit();\n` });
  const { items } = await check(memory, "db.js:2", ["Tune the pool", "  Checkout times out under load. Find out why. (text)", "Add a pool"]);
  expect(items[1]).toMatchObject({ followUp: "Yes, go ahead", reply: "It now waits five seconds.", commit: items[0].commit, agent: "claude" });
  await check(memory, "db.js:3", ["Tune the pool", "  Make the pool larger (text)", "Add a pool"]);
  await check(memory, "db.js:6", ["Tune the pool"]);
  expect((await memory.why({ file: "db.js" })).items.at(-1)).toMatchObject({ text: "Try a pool of ninety", linkedBy: "file" });

  ws.commit("Shrink it by hand", { "db.js": pool(5000, 4) });
  ws.write({ "db.js": pool(5000, 20) });
  await check(memory, "db.js:3", ["Not committed yet", "Shrink it by hand", "Tune the pool", "  Make the pool larger (text)", "Add a pool"]);
});

test("links by the recorded hash where no diff holds the line, unless two requests could have led to it", async () => {
  const ws = project();
  const long = Array.from({ length: 80 }, (_, at) => `step(${at});\n`).join("");
  const { memory, session } = await recorded(ws);
  const during = (hour) => `--date=${new Date(startOf(hour)).toISOString()}`;
  const first = ws.commit("Add the steps", { "db.js": long }, during(1));
  const second = ws.commit("Add a retry", { "db.js": `${long}retry();\n` }, during(2));
  const third = ws.commit("Add a log", { "db.js": `${long}retry();\nlog();\n` }, during(3));
  await session(say("user", "Write the migration steps"), change("", long), say("user", "Commit the work"), committed(first));
  await session(say("user", "Retry the migration once"), committed(second));
  await session(say("user", "Explain the migration"), say("user", "Commit the work"), committed(third));
  await check(memory, "db.js:70", ["Add the steps", "  Write the migration steps (hash)"]);
  await check(memory, "db.js:81", ["Add a retry", "  Retry the migration once (hash)"]);
  await check(memory, "db.js:82", ["Add a log"]);
});

test("an edit from after a commit, or a common line from elsewhere in the file, explains nothing", async () => {
  const ws = project();
  const [one, two] = ["function one() {\n  return undefined;\n}\n", "function two() {\n  return undefined;\n}\n"];
  ws.commit("Add one", { "db.js": one });
  const { memory, session } = await recorded(ws);
  await session(say("user", "Return early from one"), edit("db.js", "", "  return undefined;"));
  ws.commit("Add two", { "db.js": one + two });
  await memory.observe(timed([say("user", "Add a second function"), change(one, one + two)], Date.now() + 60_000));
  await check(memory, "db.js:4-5", ["Add two"]);
});

test.each(["forget", "erase"])("after %s, a request stays out, and the one before does not take its place", async (way) => {
  const ws = project();
  ws.commit("Add a pool", { "db.js": pool(50) });
  const { memory, session } = await recorded(ws);
  await session(say("user", "Explain the pool"), say("user", "Wait longer for zebracorp"), change(pool(50), pool(5000)), say("assistant", "It waits longer."));
  const { hits } = await memory.search({ query: "zebracorp", layer: "raw" });
  await (way === "forget" ? memory.forget({ id: hits[0].id }) : memory.erase({ matching: "zebracorp", confirmed: true }));
  ws.commit("Wait for zebracorp", { "db.js": pool(5000) });
  const subject = way === "forget" ? "Wait for zebracorp" : "Wait for [not recorded]";
  await check(memory, "db.js:2", [subject, "  Edited +1 −1: const timeoutMs = 5000; (text)", "Add a pool"]);
});

test("a request still explains its edit after a reply between them is forgotten", async () => {
  const { memory, write } = await recording([say("user", "Make the pool larger"), say("assistant", "Looking at zebracorp."), change(pool(50), pool(50, 20))].map((event) => ({ ...event, agent: "claude" })));
  write({ "db.js": pool(50, 20) });
  const { hits } = await memory.search({ query: "zebracorp", layer: "raw" });
  await memory.forget({ id: hits[0].id });
  const { items } = await memory.why({ file: "db.js" });
  expect(items.filter(({ kind }) => kind === "request").map(({ text, reply }) => [text, reply])).toEqual([["Make the pool larger", undefined]]);
});

test("a request is quoted without its rule once that lesson is forgotten, while the timeline keeps the record", async () => {
  const ws = project();
  ws.commit("Add a pool", { "db.js": pool(50) });
  const { memory, session } = await recorded(ws);
  await session(say("user", "From now on, write dates in UTC.\n\nStart with the pool."), change(pool(50), pool(5000)), { type: "session_end" });
  await memory.digest();
  const quoted = async () => [await memory.why({ file: "db.js" }), await memory.timeline({ kinds: ["message"] })].map((each) => JSON.stringify(each).includes("UTC"));
  expect(await quoted()).toEqual([true, true]);
  await memory.forget({ id: (await memory.lessons())[0].id });
  expect(await quoted()).toEqual([false, true]);
  expect((await memory.why({ file: "db.js" })).items).toContainEqual(expect.objectContaining({ kind: "request", text: "Start with the pool." }));
});

test("leads with the notes on those lines and the lessons on the file from their requests", async () => {
  const ws = project();
  ws.commit("Add a pool", { "db.js": pool(5000) });
  const { memory, session } = await recorded(ws);
  await session(say("user", "Always wait longer in `db.js` than the proxy does. Never edit generated files in gen/."), change(pool(50), pool(5000)), { type: "session_end" });
  await memory.digest();
  await memory.remember({ text: "Two is the licence's limit", anchor: { file: "db.js", startLine: 3, endLine: 3 } });
  const { id } = await memory.remember({ text: "The worker shares db.js" });
  const noted = async (line) => (await memory.why({ file: "db.js", lines: { startLine: line, endLine: line } })).items.flatMap(({ id, kind, text }) => (id ? `${kind}: ${text}` : []));
  expect(await noted(2)).toEqual(["lesson: Always wait longer in `db.js` than the proxy does.", "note: The worker shares db.js"]);
  await memory.share((await memory.lessons()).find(({ text }) => text.includes("db.js")).id);
  expect((await memory.why({ file: "db.js", lines: { startLine: 2, endLine: 2 } })).items[0].kind).toBe("lesson");
  await memory.forget({ id });
  expect(await noted(3)).toEqual(["note: Two is the licence's limit", "lesson: Always wait longer in `db.js` than the proxy does."]);
});

test("without git, a file's history gives each edit its reason, and stops at a rename", async () => {
  const events = [
    say("user", "Tests time out"),
    ...POOL_STORY,
    say("assistant", "Done."),
    say("user", "Log more"),
    edit("src/pool.ts", "quiet", "verbose $(bug) .\\_logs"),
    { type: "rename_file", from: "src/pool.ts", path: "src/lake.ts" },
    edit("src/pool.ts", "another", "file"),
  ];
  const { memory } = await recording(events.map((event) => ({ ...event, agent: "claude" })), { files: { "src/lake.ts": "other\n" } });
  expect(whyRows(await memory.why({ file: "src/lake.ts" })).map(({ label, detail }) => [label.trim(), detail?.trim()])).toEqual([
    ["Other recorded work on this file", undefined],
    ["$(comment) Asked: “Log more”", undefined],
    ["$(diff) Renamed from src/pool.ts", undefined],
    ["$(diff) Edited +1 −1: verbose $\u200b(bug) .\\_logs", undefined],
    ["$(comment) Asked: “Tests time out”", "Reply: Done."],
    ["$(diff) Edited +1 −1: max: 20", expect.stringMatching(/^Fixed “npm test”: Error: pool timeout/)],
    [expect.stringContaining("not in a git repository"), undefined],
  ]);
});

test("under isolation, tells only the caller's session, in whatever case it is named", async () => {
  const { memory, write } = await recording([say("user", "Make the pool larger"), change(pool(50), pool(50, 20))].map((event) => ({ ...event, session: "abc" })), { settings: { isolateBySession: true } });
  write({ "db.js": pool(50, 20) });
  const told = async (callerSession) => (await memory.why({ file: "db.js", callerSession })).items.some(({ text }) => text === "Make the pool larger");
  expect([await told("ABC"), await told("other")]).toEqual([true, false]);
  await memory.remember({ text: "The pool is shared.", files: ["db.js"], by: { agent: "codex", session: "abc" } });
  const noted = async (callerSession) => [await memory.why({ file: "db.js", callerSession }), await memory.timeline({ callerSession })].map(({ items }) => items.some(({ kind }) => kind === "note"));
  expect([await noted("abc"), await noted("other")]).toEqual([[true, true], [false, false]]);
  expect((await memory.timeline({ session: "abc", callerSession: "abc", kinds: ["note"] })).items).toHaveLength(1);
});

test("a removed SQL comment is a changed line, and a file's header is none", () => {
  const diff = "--- a/up.sql\n+++ b/up.sql\n@@ -1 +1 @@\n--- note\n+select 1;";
  expect([changedLines(diff, "-"), changedLines(diff, "+")]).toEqual([["-- note"], ["select 1;"]]);
});
