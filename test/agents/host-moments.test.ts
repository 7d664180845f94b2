import { dirname } from "node:path";
import { expect, test } from "vitest";
import { handleHook } from "../../src/agents/hook/handle-hook";
import { momentsOf } from "../../src/agents/hook/moments";
import { eventsOf, readPayload } from "../../src/agents/hook/payload";
import { hostNamed } from "../../src/agents/hosts/all";
import { HOST_NAMES } from "../../src/api/names";
import { CLI, workspace } from "../support/workspace";
import { jsonl } from "./import-samples";

const hookOf = (host, payload) => readPayload(hostNamed(host), { session_id: "s1", cwd: "/app", ...payload });
const momentsAt = (host, payload) => momentsOf(hookOf(host, payload), eventsOf(hookOf(host, payload)));
const before = (tool_name, tool_input, more = {}) => ({ hook_event_name: "PreToolUse", tool_name, tool_input, ...more });

test.each([
  ["copilot", before("run_in_terminal", { command: "make" }), { moment: "command", text: "make", cwd: "/app" }],
  ["copilot", { toolName: "bash", toolArgs: '{"command":"make"}' }, { moment: "command", text: "make" }],
  ["copilot", before("read_file", { filePath: "/app/a.js" }), { moment: "file", files: ["/app/a.js"] }],
  ["copilot", { hook_event_name: "SubagentStart", agent_id: "a1", agent_type: "Plan" }, { moment: "subagent", session: "s1", subagent: "a1" }],
  ["cursor", before("Shell", { command: "make", working_directory: "/app/api" }), { moment: "command", cwd: "/app/api" }],
  ["cursor", { hook_event_name: "postToolUse", tool_name: "Read", tool_input: { file_path: "a.js" }, parent_tool_call_id: "t1" }, { files: ["/app/a.js"], subagent: "t1" }],
  ["cursor", { hook_event_name: "subagentStart", conversation_id: "s2", parent_conversation_id: "s1", subagent_id: "a1", tool_call_id: "t1" }, { session: "s1", subagent: "t1" }],
])("%s: %j", (host, payload, moment) => expect(momentsAt(host, payload)).toMatchObject([moment]));

test("where matchers are ignored, other tools have no moment", () => {
  for (const tool of ["grep_search", "fetch_webpage", "manage_todo_list", "unheard_of"]) expect(momentsAt("copilot", before(tool, { path: "/app/a.js" }))).toEqual([]);
});

test.each([
  { type: "custom_tool_call", input: 'await tools.exec_command({ cmd: "ls" }); await tools.exec_command({ cmd: "make", workdir: "api" });' },
  { type: "function_call", arguments: '{"cmd":"make","workdir":"/app/api"}' },
])("Codex's command runs in the folder of its $type", (payload) => {
  const place = workspace({ "log.jsonl": jsonl([{ payload: { type: "function_call", arguments: '{"cmd":"make","workdir":"/app/web"}' } }, { payload }]) });
  expect(momentsAt("codex", before("Bash", { command: "make" }, { transcript_path: place.file("log.jsonl") }))).toMatchObject([{ cwd: "/app/api" }]);
});

test.each(HOST_NAMES)("before a call, %s records nothing and is given no verdict", (host) => {
  const hook = hookOf(host, before("Bash", { command: "make" }));
  expect([eventsOf(hook), hook.host.reply(hook, "", "")]).toEqual([[], []]);
  expect(JSON.stringify(hook.host.reply(hook, "A note", ""))).toMatch(/^(?!.*(permission|decision|continue)).*A note/i);
});

test("Cursor's prompt goes on, with or without context", () => {
  const hook = hookOf("cursor", { hook_event_name: "beforeSubmitPrompt" });
  expect(["", "A note"].flatMap((text) => hook.host.reply(hook, text, ""))).toEqual([{ continue: true }, { continue: true, additional_context: "A note" }]);
});

test("a reply that may be for either of VS Code's harnesses has both shapes", () => {
  const hook = hookOf("copilot", before("Bash", {}, { timestamp: "2026-01-01T00:00:00Z" }));
  expect(hook.host.reply(hook, "A note", "")).toMatchObject([{ additionalContext: "A note", hookSpecificOutput: { additionalContext: "A note" } }]);
});

test("after a compaction that no start follows, the reader's next call brings the playbook and its notes again, once", async () => {
  const place = workspace({ "memory/MEMORY.md": "- Deploys go out on Tuesdays.\n", "a.js": "" });
  place.json(["setup", "cursor"]);
  place.json(["remember", "The proxy takes forty at most.", "--file", "a.js"]);
  const send = (payload) => handleHook(hookOf("cursor", { cwd: place.root, ...payload }), { runtimeDir: dirname(CLI), workspace: place.root }, {});
  const read = { hook_event_name: "postToolUse", tool_name: "Read", tool_input: { file_path: "a.js" } };
  expect(await send(read)).toContain("forty");
  expect(await send({ hook_event_name: "preCompact" })).toBe("");
  expect(await send({ ...read, parent_tool_call_id: "t1" })).not.toContain("Tuesdays");
  expect(await send(read)).toMatch(/Tuesdays[^]*forty/);
  expect(await send(read)).toBe("");
});

test.each([
  ["cursor", { cursor_version: "2.0", conversation_id: "c", hook_event_name: "postToolUse", tool_name: "Shell", tool_input: { command: "make" }, tool_output: '{"exitCode":2,"stdout":"No rule"}' }],
  ["copilot", { timestamp: 1, session_id: undefined, sessionId: "c", toolName: "bash", toolArgs: '{"command":"make"}', toolResult: { resultType: "success", textResultForLlm: "No rule\n<shellId: 0 completed with exit code 2>" } }],
])("%s's own spellings are read when it runs Claude Code's hooks too", (agent, payload) => {
  for (const host of [agent, "claude-code"]) expect(eventsOf(hookOf(host, payload))).toMatchObject([{ agent, session: "c", command: "make", exitCode: 2, output: expect.stringMatching(/^No rule\s*$/) }]);
});

test.each([
  ["claude-code", { agent_id: "a1", tool_name: "TodoWrite", tool_input: { todos: [{ content: "Look", status: "pending" }] } }],
  ["copilot", { parent_agent_id: "s0", tool_name: "manage_todo_list", tool_input: { todoList: [{ title: "Look", status: "pending" }] } }],
])("%s: a subagent's to-do list is not its parent's", (host, { agent_id, parent_agent_id, ...call }: Record<string, unknown>) => {
  const typesOf = (more) => eventsOf(hookOf(host, { hook_event_name: "PostToolUse", ...call, ...more })).map(({ type }) => type);
  expect([typesOf({}), typesOf({ agent_id, parent_agent_id })]).toEqual([["todo"], []]);
});

test.each([
  [["powershell", "-NoProfile", "-Command", "npm test"], "npm test"],
  [["python", "-c", "print(1)"], "python -c 'print(1)'"],
])("the words %j are the command %j", (command, expected) =>
  expect(eventsOf(hookOf("codex", { hook_event_name: "PostToolUse", tool_name: "shell", tool_input: { command } }))).toMatchObject([{ command: expected }]),
);
