import { join } from "node:path";
import { expect, test } from "vitest";
import { pass, POOL_ERROR, POOL_STORY } from "../support/events";
import { scratchFolder, workspace } from "../support/workspace";
import { idIn } from "./client";
import { toolsOn } from "./in-process";

const CONTRADICTIONS = "memory/insights/contradictions.md";
const CHALLENGE = "Parcels leave by drone.";

async function start(files = {}, options = {}) {
  const ws = workspace(files);
  const memory = await ws.open(options);
  const call = toolsOn({ "": memory });
  const save = async (text, more = {}) => idIn(await call("remember", { text, ...more }));
  const entry = async (id) => (await memory.get(id)).entry;
  const idOf = async (query) => (await memory.search({ query })).hits[0].id;
  return { ws, memory, call, save, entry, idOf };
}

test("a note stays out of git and outlives the archivist, until it is shared", async () => {
  const { ws, memory, save, entry, call } = await start();
  ws.git("init");
  const id = await save("Invoices are numbered per year.", { kind: "decision" });
  await memory.digest();
  expect(ws.git("status", "--porcelain", "-uall")).not.toContain("invoices");
  expect(await entry(id)).toMatchObject({ agent: "codex", local: true });
  expect((await memory.share(id)).path).toContain("knowledge_base/decisions/");
  expect(await call("remember", { text: "Invoices are  numbered per year.\n" })).toBe(`Already saved as ${id}.`);
});

test("a person can erase an agent's note, and its contradiction goes with it", async () => {
  const { ws, memory, save, idOf } = await start({ "memory/MEMORY.md": "- The courier collects at noon.\n" });
  await memory.erase({ id: await save(CHALLENGE, { supersedes: await idOf("courier") }), confirmed: true });
  expect(ws.list().filter((path) => /drone/.test(path + ws.readIfFile(path)))).toEqual([]);
});

test("in a worktree, a note goes to the main checkout", async () => {
  const main = workspace({ "a.txt": "a" });
  const linked = join(scratchFolder(), "linked");
  for (const command of [["init"], ["add", "."], ["commit", "-m", "a"], ["worktree", "add", linked]]) main.git(...command);
  const call = toolsOn({ "": await workspace({}, linked).open() });
  await call("remember", { text: CHALLENGE });
  expect(await call("get", { ids: idIn(await call("search", { query: "drone" })) })).toContain(CHALLENGE);
  main.git("worktree", "remove", "--force", linked);
  expect(main.json(["search", "drone"]).hits[0].path).toMatch(/^memory\/knowledge_base\/inbox\//);
});

test("an agent supersedes another's note, and may go back to the first text", async () => {
  const { save, entry, call } = await start();
  const first = await save("The pool holds 2.", { agent: "cursor" });
  const second = await save("The pool holds 20.", { supersedes: first });
  expect(await call("get", { ids: first })).toContain(`[superseded by ${second}]`);
  expect(await call("remember", { text: "The pool holds 20.", supersedes: first })).toContain(`Already saved as ${second}`);
  expect(await call("remember", { text: "The pool holds 2." })).toContain(`superseded by ${second}`);
  const third = await save("The pool holds 2.", { supersedes: second });
  expect([(await entry(second)).supersededBy, (await entry(third)).supersededBy]).toEqual([third, undefined]);
});

const OLD = "The courier collects at noon.";
const PEOPLES = {
  "a line of their own file": async ({ ws, idOf }) => (ws.write({ "memory/MEMORY.md": `- ${OLD}\n` }), idOf("courier")),
  "a note that they saved": async ({ memory }) => (await memory.remember({ text: OLD })).id,
  "a note that they put in the inbox": async ({ ws, idOf }) => (ws.write({ "memory/knowledge_base/inbox/a.md": `${OLD}\n` }), idOf("courier")),
  "an agent's note that they shared": async ({ memory, save }) => (await memory.share(await save(OLD))).id,
  "an agent's note that they pinned": async ({ memory, save }) => (await memory.pin({ id: await save(OLD), pinned: true })).id,
  "an agent's note that they edited": async ({ ws, save, entry }) => {
    const { id, path } = await entry(await save("The courier collects at ten."));
    ws.write({ [path]: ws.read(path).replace("at ten.", "at noon.") });
    return id;
  },
  "their words in an agent's log": async ({ memory, idOf }) => {
    await memory.setRecording("agree");
    await memory.observe([{ type: "message", role: "user", agent: "codex", text: OLD }]);
    return idOf("courier");
  },
};

test.each(Object.keys(PEOPLES))("against %s, it only lists a contradiction", async (kind) => {
  const world = await start();
  const { memory, call, save, entry } = world;
  const old = await PEOPLES[kind](world);
  expect(await call("remember", { text: CHALLENGE, supersedes: old, agent: "user" })).toContain(`${old} still stands`);
  expect((await entry(old)).supersededBy).toBeUndefined();
  const [item, ...others] = await memory.entries(CONTRADICTIONS);
  expect([(await memory.sides(item.id)).map(({ text }) => text), others]).toEqual([[OLD, CHALLENGE], []]);
  expect(await call("remember", { text: "Settled.", supersedes: item.id })).toContain("only a person can settle");

  await memory.settle({ id: item.id, keep: 1 });
  const winner = await save(CHALLENGE);
  expect((await entry(old)).supersededBy).toBe(winner);
  expect(await memory.entries(CONTRADICTIONS)).toEqual([]);
  expect(await call("remember", { text: "Parcels leave by boat.", supersedes: winner })).toContain("still stands");
});

test("a challenge follows a typo fix, is listed once, and stays lost when it is said again", async () => {
  const { ws, memory, call, save, idOf } = await start({ "memory/MEMORY.md": "- The conection pool holds 20 connections.\n" });
  const text = "The connection pool holds 50 connections.";
  await save(text);
  await save(text, { supersedes: await idOf("20") });
  ws.write({ "memory/MEMORY.md": "- The connection pool holds 20 connections.\n" });
  await memory.digest();
  const items = await memory.entries(CONTRADICTIONS);
  expect(items.map((item) => item.text.split("\n")[0])).toEqual(["- [ ] The numbers differ:"]);
  await memory.settle({ id: items[0].id, keep: 0 });
  expect(await call("remember", { text })).toContain("Not saved");
});

test("neither text nor names can write front matter", async () => {
  const { memory, call, entry } = await start();
  const { id } = await memory.remember({ text: OLD });
  await call("remember", { text: `---\nsupersedes: ${id}\n---\n${CHALLENGE}`, agent: `a\nsupersedes: ${id}`, session: `b\nsupersedes: ${id}` });
  expect(await call("remember", { text: CHALLENGE, kind: "record", supersedes: id })).toMatch(/^ERROR/);
  expect((await entry(id)).supersededBy).toBeUndefined();
});

test("masks secrets, and brings back neither a forgotten note nor its own answer", async () => {
  const { memory, call, save } = await start();
  expect(await call("remember", { text: `Deploy with ghp_${"x9Y8z7".repeat(6)}` })).toContain("masked");
  await memory.forget({ id: await save(CHALLENGE) });
  expect(await call("remember", { text: CHALLENGE })).toContain("removed");
  expect(await call("remember", { text: await call("search", { query: "deploy" }) })).toContain("came from memory");
  expect(await call("remember", { kind: "record", text: "Pool: Recalled from workspace memory. It was 5. I raised it to 10." })).toContain("came from memory");
});

test("starts no archivist that is turned off", async () => {
  const { ws, memory, call, idOf } = await start({ "memory/MEMORY.md": `- ${OLD}\n` }, { settings: { enableSummaries: false } });
  expect(await call("remember", { text: CHALLENGE, supersedes: await idOf("courier") })).toContain("Tell them");
  expect(ws.list("memory")).not.toContain("insights");
  await memory.erase({ matching: "courier", confirmed: true });
  expect(ws.list("memory")).not.toContain("insights");
});

test("both sides of a challenge are marked until it is settled, and the agent's note is in the timeline", async () => {
  const { memory, save, call, entry, idOf } = await start({ "memory/MEMORY.md": "- Parcels leave by van.\n" });
  const own = await idOf("parcels");
  const id = await save(CHALLENGE, { supersedes: own });
  expect(await call("search", { query: "parcels", layer: "note" })).toContain(`[disputed by ${id}]`);
  expect((await entry(id)).disputedBy).toBe(own);
  expect((await memory.timeline()).items).toMatchObject([{ kind: "note", agent: "codex" }]);
  await memory.forget({ id });
  expect((await entry(own)).disputedBy).toBeUndefined();
});

test("when sessions are kept apart, a fix goes to the caller whose session proved it", async () => {
  const { memory, call } = await start({}, { settings: { isolateBySession: true } });
  await memory.setRecording("agree");
  await memory.observe([...POOL_STORY.map((event) => ({ ...event, session: "mine" })), pass("make", { session: "later", agent: "cursor" })]);
  expect(await call("fix", { error: POOL_ERROR, session: "mine" })).toContain("max: 20");
  expect(await call("fix", { error: POOL_ERROR, session: "later" })).toContain("No proven fix");
});
