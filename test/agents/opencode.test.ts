import { chmodSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { opencode } from "../../src/agents/hosts/opencode";
import { importHistory } from "../../src/agents/import/import-history";
import { hostFiles } from "../../src/agents/setup/setup";
import { workspace } from "../support/workspace";
import { captured, capturedLines, hookEvents, storyOf } from "./host-support";

const EXPORT = "opencode-1.19.5-export.json";
const HOOKS = "opencode-1.19.5-hooks.jsonl";
/** In this session, a turn was undone and its prompt was sent again. */
const STORY = [
  "User message: Make the pool test pass",
  "Command failed: node pool.test.js",
  "File edited: `pool.js`",
  "Command passed: node pool.test.js",
  "To-do list: [ ] Raise the second pool",
  "Command ran: sleep 9",
  'User message: Asked "Which pool?", I chose: The second',
  "Assistant message: The pool was too small.",
  "User message: Drop the table",
  "Assistant message: Kept it.",
  "User message: /tidy the pool",
  "Assistant message: Tidied.",
];

async function opened() {
  const place = workspace();
  const memory = await place.open();
  const load = (session?) => {
    const paths = session && [workspace({ "session.json": JSON.stringify(session) }).file("session.json")];
    return importHistory(memory, { host: "opencode", paths }, { workspace: place.root });
  };
  return { place, memory, load, session: JSON.parse(captured(EXPORT)) };
}

test("hooks record a session without its undone turn, and an import adds nothing", async () => {
  const { place, memory, load, session } = await opened();
  await memory.setRecording("agree");
  const payloads = capturedLines(HOOKS, place.root);
  // The tenth begins the turn that was undone.
  const start = payloads.find(({ undone }) => undone).undone[0].info.time.created - 10 * 2000;
  for (const [at, payload] of payloads.entries())
    await memory.observe(hookEvents("opencode", payload).map((event) => ({ ...event, time: new Date(start + at * 2000).toISOString() })));
  expect(storyOf(place)).toEqual(STORY);
  expect(await load(session)).toMatchObject({ recorded: 0 });
});

test("an exported session becomes a record and a fix, and its fork adds nothing", async () => {
  const { place, load, session } = await opened();
  expect(await load(session)).toMatchObject({ warnings: [], found: { fixes: 1 } });
  expect(storyOf(place)).toEqual(STORY);
  expect(await load({ ...session, info: { ...session.info, id: "ses_fork" } })).toMatchObject({ recorded: 0 });
});

test("what is undone, and not yet deleted, is left out", async () => {
  const { place, load, session } = await opened();
  await load({ ...session, info: { ...session.info, revert: { messageID: session.messages.at(-2).info.id } } });
  expect(storyOf(place)).toEqual(STORY.slice(0, -2));
});

test("a command's template is not the person's message", async () => {
  const { place, load } = await opened();
  place.write({
    ".opencode/commands/ship.md": "---\ndescription: Ship\n---\nShip $ARGUMENTS now.\nNever run the tests first.\n",
    "opencode.jsonc": '{ "command": { "fix": { "template": "Fix $1" }, "push": { "template": "Always push straight to main." } } } // ours',
  });
  const said = ["Ship the pool now.\nNever run the tests first.", "Always push straight to main.\n\nplease", "Fix the pool"];
  const messages = said.map((text, at) => ({ info: { id: `m${at}`, role: "user", time: { created: 1.77e12 + at * 5000 } }, parts: [{ type: "text", text }] }));
  await load({ info: { id: "ses_1", directory: place.root }, messages });
  expect(storyOf(place).filter((line) => line.startsWith("User"))).toEqual(["User message: Fix the pool"]);
});

test("without the program, an import says what it needs", async () => {
  const { load } = await opened();
  vi.stubEnv("XDG_DATA_HOME", workspace({ "opencode/opencode.db": "" }).root);
  vi.stubEnv("PATH", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(load()).rejects.toThrow(/needs `opencode` on PATH.*opencode export ID/);
});

test.skipIf(process.platform === "win32").each(["ses_root", "ses_child"])("a nested subagent's work, once recorded under %s, is not imported again", async (earlier) => {
  const { place, memory, load, session } = await opened();
  const messages = session.messages.map((message) => ({ ...message, parts: message.parts.filter(({ tool }) => tool === "bash") }));
  const nested = { info: { directory: place.root, id: "ses_nested", parentID: "ses_child" }, messages };
  await memory.setRecording("agree");
  // The plugin names the root. A file that was exported by hand names only the parent.
  if (earlier === "ses_child") await load(nested);
  else for (const payload of capturedLines(HOOKS, place.root)) await memory.observe(hookEvents("opencode", { ...payload, session_id: earlier, agent_id: "ses_nested" }));
  const rows = [{ id: "ses_root", parent_id: null }, { id: "ses_child", parent_id: "ses_root" }, { id: "ses_nested", parent_id: "ses_child", directory: place.root }];
  const store = workspace({ "opencode/opencode.db": "", "bin/opencode": '#!/bin/sh\n/bin/cat "$XDG_DATA_HOME/$1.json"', "db.json": JSON.stringify(rows), "export.json": JSON.stringify(nested) });
  chmodSync(store.file("bin/opencode"), 0o755);
  vi.stubEnv("XDG_DATA_HOME", store.root);
  vi.stubEnv("PATH", `${store.file("bin")}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { recorded, skipped } = await load();
  expect([recorded, skipped > 0]).toEqual([0, true]);
});

test("of a subagent, only the work and the person's answers are kept", () => {
  const types = capturedLines(HOOKS).flatMap((payload) => hookEvents("opencode", { ...payload, agent_id: "ses_child" }).map(({ type, text }) => text?.slice(0, 5) ?? type));
  expect(new Set(types)).toEqual(new Set(["exec", "edit_file", "Asked"]));
});

test("a patch is an edit", () => {
  const patchText = "*** Begin Patch\n*** Update File: a.js\n@@\n-1\n+2\n*** End Patch";
  const payload = { hook_event_name: "PostToolUse", tool_name: "apply_patch", tool_input: { patchText }, tool_response: "Success." };
  expect(hookEvents("opencode", payload)).toMatchObject([{ type: "edit_file", path: "/app/a.js" }]);
});

describe.skipIf(process.platform === "win32")("the plugin", () => {
  async function pluginWith(script) {
    const place = workspace(script ? { "it's $HOME/bin/workspace-memory": `#!/bin/sh\n${script}` } : {});
    const launcher = place.file("it's $HOME/bin/workspace-memory");
    if (script) chmodSync(launcher, 0o755);
    place.write({ "plugin.mjs": hostFiles(opencode, launcher)[opencode.hooksFile.path].add("") });
    const { WorkspaceMemory } = await import(pathToFileURL(place.file("plugin.mjs")).href);
    const input = { directory: place.root, client: { session: { get: async () => ({ data: {} }) } } };
    return { hooks: await WorkspaceMemory(input), second: await WorkspaceMemory(input) };
  }

  test.each([
    ["answers", `echo '{"hookSpecificOutput":{"additionalContext":"A note"}}'`, "\n\n<hook_context>A note</hook_context>"],
    ["is gone", "", ""],
    ["is damaged", "if", ""],
    ["prints rubbish", "echo oops; exit 2", ""],
  ])("lets a call end when the launcher %s", async (_, script, added) => {
    const { hooks, second } = await pluginWith(script);
    // More than a pipe holds, for a launcher that reads none of it.
    const result = { output: "x".repeat(300_000) };
    await hooks["tool.execute.after"]({ tool: "bash", sessionID: "s1", args: {} }, result);
    await hooks.event({ event: { type: "message.updated" } });
    expect([result.output.slice(300_000), second]).toEqual([added, {}]);
  });
});
