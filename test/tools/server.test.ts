import { expect, test } from "vitest";
import { messageEvents } from "../../src/agents/messages";
import { CONTEXT_CLOSING, CONTEXT_OPENING } from "../../src/api/context-text";
import { scratchFolder, workspace } from "../support/workspace";
import { connect, idIn, POOL_ERROR, REPAIR } from "./client";

const NOTES = { "memory/MEMORY.md": "# Orders\n\n- Invoices are kept for seven years.\n- The courier collects at noon.\n" };
const observe = (ws, events) => ws.json(["observe"], { input: events.map((event) => JSON.stringify(event)).join("\n") });

test("lists eight tools, each with the caller's fields, and only two that write", async () => {
  const { tools } = await (await connect(workspace().root)).client.listTools();
  expect(tools.map(({ name }) => name.slice("memory_".length))).toEqual(["context", "search", "get", "timeline", "why", "fix", "remember", "learn"]);
  expect(tools.map(({ annotations }) => annotations.readOnlyHint)).toEqual([true, true, true, true, true, true, false, false]);
  for (const { inputSchema } of tools) expect(Object.keys(inputSchema.properties).slice(-2)).toEqual(["agent", "session"]);
});

test("offers a prompt that has the agent learn", async () => {
  const { client } = await connect(workspace().root);
  const [{ name }] = (await client.listPrompts()).prompts;
  expect((await client.getPrompt({ name })).messages[0].content.text).toContain("call memory_learn");
  await expect(client.getPrompt({ name: "other" })).rejects.toThrow("Unknown prompt");
});

test("every tool answers, in the frame, with what another process has just written", async () => {
  const ws = workspace(NOTES);
  const { call } = await connect(ws.root);
  expect(await call("fix", { error: POOL_ERROR })).toContain("No proven fix");
  observe(ws, REPAIR);
  const caller = { agent: "reviewer", session: "other" };
  const found = await call("search", { query: "ERR_POOL_TIMEOUT", layer: "raw", ...caller });
  const answers = [
    [found, /memory\/raw\/user\/.*\n {4}Command failed/],
    [await call("get", { ids: [idIn(found)] }), /no free connection/],
    [await call("context", { query: "how long are invoices kept", ...caller }), /seven years/],
    [await call("timeline", caller), /node check.js` failed[^]*pool.js[^]*Fixed/],
    [await call("fix", { error: POOL_ERROR }), /\+exports.max = 20/],
  ];
  for (const [text, expected] of answers) {
    expect(text).toMatch(expected);
    expect(text.startsWith(CONTEXT_OPENING) && text.includes(`\n${CONTEXT_CLOSING}`)).toBe(true);
  }
  await call("remember", { text: "Pallets go back on Fridays.", kind: "convention", session: "s1" });
  const [hit] = ws.json(["search", "pallets"]).hits;
  expect(hit).toMatchObject({ agent: "claude-code", session: "s1", local: true, path: expect.stringContaining("memory/knowledge_base/inbox/") });
});

test("two servers write at once, lose nothing and keep one note for one text", async () => {
  const ws = workspace();
  const servers = await Promise.all(["cursor-vscode", "codex-mcp-client"].map((name) => connect(ws.root, { name })));
  const texts = (own) => [0, 1, 2, 3, 4].flatMap((at) => [`Gate ${at} opens early.`, `Dock ${own}${at} takes freight.`]);
  await Promise.all(servers.flatMap(({ call }, own) => texts(own).map((text) => call("remember", { text }))));
  expect(ws.list("memory/knowledge_base/inbox").filter((name) => name.endsWith(".md"))).toHaveLength(15);
  const found = await servers[0].call("search", { query: "dock freight", limit: 20 });
  expect([/by cursor$/gm, /by codex$/gm].map((pattern) => found.match(pattern).length)).toEqual([5, 5]);
});

test("leaves no trace in a workspace with no memory, until something is remembered", async () => {
  const ws = workspace({ "AGENTS.md": "Use tabs.\n" });
  const { call, refusal, client } = await connect(ws.root);
  expect(await call("search", { query: "tabs" })).toContain("Use tabs.");
  await Promise.all([call("context", { query: "tabs" }), call("get", { ids: "AGENTS.md" }), call("timeline"), call("fix", { error: POOL_ERROR })]);
  expect(await refusal("remember", { text: "It is slow.", kind: "record" })).toContain("not agreed");
  expect(await refusal("remember", { text: "It is slow.", kind: "gossip" })).toContain("The choices are");
  expect(await refusal("remember", { text: "It is slow.", supersedes: "abcdefghjk" })).toContain("memory_search");
  await client.close();
  expect(ws.list()).toEqual(["AGENTS.md"]);
});

test("a record goes to the agent's log once, and a pause is told", async () => {
  const ws = workspace(NOTES);
  ws.json(["resume"]);
  const { call, refusal } = await connect(ws.root, { name: "Visual Studio Code" });
  const record = { text: "The importer skips blank rows.", kind: "record", session: "s1", agent: "user" };
  expect(await call("remember", record)).toContain("log of copilot");
  expect(await call("remember", record)).toContain("Already");
  const reply = messageEvents("assistant", `${record.text}\n`).map((event) => ({ ...event, agent: "copilot", session: "s1" }));
  expect(ws.json(["observe"], { input: JSON.stringify({ ...reply[0], text: "As a hook tells it." }) }).recorded).toBe(0);
  expect(await call("search", { query: "importer", layer: "raw" })).toContain("memory/raw/copilot/");
  ws.json(["pause"]);
  expect(await refusal("remember", { ...record, text: "More." })).toContain("paused");
});

test("follows changed settings", async () => {
  const ws = workspace(NOTES);
  const { call, refusal } = await connect(ws.root);
  expect(await call("search", { query: "courier" })).toContain("noon");
  ws.write({ ".vscode/settings.json": '{"memory.enabled": false}' });
  expect(await refusal("search", { query: "courier" })).toMatch(/turned off.*go on without memory/);
  ws.write({ ".vscode/settings.json": '{"memory.redaction.deny": ["noon"]}' });
  expect(await call("search", { query: "courier" })).toMatch(/collects at (?!noon)/);
});

test("takes its workspace from the flag, else the client's roots, else its folder", async () => {
  const rooted = workspace({ ".git/HEAD": "", ".vscode/settings.json": '{ "memory.folder": "notes" }', "notes/MEMORY.md": "- Found by root.\n" });
  const [flagged, here] = ["flag", "folder"].map((word) => workspace({ "memory/MEMORY.md": `- Found by ${word}.\n`, "src/a.js": "" }));
  const ask = ({ call }) => call("search", { query: "found" });
  const roots = [scratchFolder(), rooted.root];
  expect(await ask(await connect(here.root, { roots, args: ["--workspace", flagged.root] }))).toContain("by flag");
  expect(await ask(await connect(here.file("src")))).toContain("by folder");
  const server = await connect(here.root, { roots });
  expect(await ask(server)).toContain("by root");
  roots[1] = flagged.root;
  await server.client.sendRootsListChanged();
  await expect.poll(() => ask(server)).toContain("by flag");
});
