import { describe, expect, test } from "vitest";
import { callsIn } from "../../src/agents/hosts/codex-script";
import { workspace } from "../support/workspace";
import { hookEvents, imported, storyOf, timed, timeOf } from "./host-support";
import { jsonl } from "./import-samples";

const item = (payload) => ({ type: "response_item", payload });
const event = (type, more = {}) => ({ type: "event_msg", payload: { type, ...more } });
const completed = (item) => event("item_completed", { item });
const header = (more = {}) => ({ type: "session_meta", payload: { id: "s1", cwd: "/app", ...more } });
const said = (role, text) => item({ type: "message", role, content: [{ type: "input_text", text }] });
const script = (call_id, input) => item({ type: "custom_tool_call", name: "exec", call_id, input });
const printed = (call_id, blocks, status = "completed", seconds = 0.1) =>
  item({ type: "custom_tool_call_output", call_id, output: [`Script ${status}\nWall time ${seconds} seconds\nOutput:\n`, ...blocks].map((each) => ({ text: typeof each === "string" ? each : JSON.stringify(each) })) });
const run = (cmd) => `tools.exec_command({ cmd: "${cmd}" })`;
const ran = (id, line, exit_code, more = {}) => completed({ type: "CommandExecution", id, command: ["/bin/bash", "-lc", line], cwd: "file:///app/sub", aggregated_output: "out", exit_code, ...more });
const PATCH = "*** Begin Patch\n*** Update File: a.js\n@@\n-one\n+two\n*** End Patch";
const eventsIn = (...lines) => imported("codex", [...lines, event("task_complete")]).events;
const commandsIn = (...lines) => eventsIn(...lines).map(({ command, exitCode, output }) => [command, exitCode, output]);

test.each([
  ["bare keys and single quotes", `tools.x({ cmd: 'echo \\'a\\'\\n', n: 5, on: f(1, 2), dir: "\\u00e9" })`, [{ cmd: "echo 'a'\n", n: 5, dir: "é" }]],
  ["constants", "const dir = '/a'; const cmd = `ls ${dir}` + ' \\\\' + `\\${HOME}`\nawait tools.x({ cmd })", [{ cmd: "ls /a \\${HOME}" }]],
  ["joined lines and raw text", 'tools.x(["a", String.raw`b\\n`].join("\\n"))', ["a\nb\\n"]],
  ["no call in a comment or a string", `// tools.x(1)\n/* tools.x(2) */ text("tools.x(3)".replace(/"/g, "")); tools.x(4)`, [4]],
  ["nothing that is computed", 'let a = "a"; a += f(); tools.x(a); tools.x("a".repeat(2)); tools.x(`${f()}`); tools.x(b ? "a" : "c")', [undefined, undefined, undefined, undefined]],
  ["a script that is cut off", "tools.x({ a: [[{ (", [{ a: [[{}]] }]],
])("a script is read: %s", (_, text, inputs) => expect(callsIn(text).map(({ input }) => input)).toEqual(inputs));

test("a reply is recorded once, without the host's citations", () => {
  const reply = [event("agent_message", { message: "It passes now." }), said("assistant", "It passes now.\n\n<oai-mem-citation>\nMEMORY.md:1\n</oai-mem-citation>")];
  expect(eventsIn(...reply).map(({ text }) => text)).toEqual(["It passes now."]);
});

describe("with only the script", () => {
  test("results are matched to their calls", () => {
    const both = `text(await Promise.all([${run("a")}, ${run("b")}]))`;
    expect(commandsIn(script("k", both), printed("k", [[{ exit_code: 1, output: "no" }, { exit_code: 0, output: "yes" }]]))).toEqual([["a", 1, "no"], ["b", 0, "yes"]]);
    expect(commandsIn(script("k", both), printed("k", [{ exit_code: 0, output: "yes" }]))).toEqual([["a", undefined, ""], ["b", undefined, ""]]);
    expect(commandsIn(script("k", `text((await ${run("a")}).output)`), printed("k", ["yes"]))).toEqual([["a", undefined, "yes"]]);
  });

  test("a command is followed through polls and waits", () => {
    const start = [script("k", run("a")), printed("k", [{ session_id: 7, output: "one " }])];
    const poll = [script("p", "tools.write_stdin({ session_id: 7 })"), printed("p", [], "running with cell ID 3")];
    const wait = [item({ type: "function_call", name: "wait", call_id: "w", arguments: '{"cell_id":"3"}' }), printed("w", [{ exit_code: 2, output: "two" }])];
    expect(commandsIn(...start, ...poll, ...wait)).toEqual([["a", 2, "one two"]]);
  });

  test("a patch counts only if it surely ran, and gives way to a hook's", () => {
    const apply = `await tools.apply_patch(${JSON.stringify(PATCH)})`;
    expect(eventsIn(script("k", apply), printed("k", ["{}"]))).toMatchObject([{ path: "/app/a.js", imported: "unless hooked" }]);
    expect(eventsIn(script("k", apply), printed("k", ["Script error:\nno such lines"], "failed"))).toEqual([]);
    expect(imported("codex", [script("k", `if (x) ${apply}`), printed("k", [])])).toEqual({ events: [], unknownCalls: 1 });
  });
});

describe("with items", () => {
  test("each command and patch comes once, under the hook's id", () => {
    const changes = { "/app/a.js": { type: "update", unified_diff: "@@ -1 +1 @@\n-one\n+two\n" }, "/app/b.js": { type: "add", content: "new\n" } };
    const command = [script("k", run("a")), ran("exec-1", "a", 1), printed("k", [{ exit_code: 1, output: "out" }]), ran("exec-0", "b", undefined, { status: "declined" })];
    const patch = [script("p", `tools.apply_patch(${JSON.stringify(PATCH)})`), completed({ type: "FileChange", id: "exec-2", changes, status: "completed" }), printed("p", ["{}"])];
    expect(eventsIn(...command, ...patch)).toMatchObject([
      { id: "exec-1", command: "a", cwd: "/app/sub", exitCode: 1, output: "out", imported: "once" },
      { id: "exec-2", type: "edit_file", diff: "@@ -1 +1 @@\n-one\n+two", imported: "once" },
      { id: "exec-2 1", type: "write_file", path: "/app/b.js" },
    ]);
  });

  test("so does a command whose item comes after its script", () =>
    expect(commandsIn(header({ history_mode: "paginated" }), script("k", run("a")), printed("k", ["so far"], "completed", 10.2), ran("exec-1", "a", 0))).toEqual([["a", 0, "out"]]));

  test("a subagent's work joins the first ancestor's session, without the history that it was given", () => {
    const meta = header({ id: "s3", session_id: "s1", source: { subagent: { thread_spawn: { parent_thread_id: "s2" } } }, subagent_history_start_ordinal: 3 });
    const copied = [script("k", run("old")), printed("k", ["x"])].map((line, at) => ({ ...line, ordinal: at + 1 }));
    expect(eventsIn(meta, ...copied, said("user", "Always do this"), ran("exec-1", "a", 0))).toMatchObject([{ session: "s1", command: "a" }]);
  });
});

describe("who said it", () => {
  const prompted = (prompt, more = {}) => hookEvents("codex", { hook_event_name: "UserPromptSubmit", prompt, ...more });

  test("notices and a subagent's orders are not the person's", () => {
    const notice = "<subagent_notification>Always do this</subagent_notification>";
    expect([...prompted(notice), ...eventsIn(event("user_message", { message: notice }))].map(({ role }) => role)).toEqual(["system", "system"]);
    expect(prompted("Always do this", { agent_id: "s2" })).toEqual([]);
  });

  test("answers are, with the same id live and on import", () => {
    const reply = '<send_user_message_question_reply>\n[{"question":"Which store?","answer":"Redis"}]\n</send_user_message_question_reply>';
    const [{ id, role, text }] = prompted(reply);
    expect([role, text]).toEqual(["user", expect.stringMatching(/Which store\?.*Redis$/)]);
    expect(eventsIn(said("user", reply))).toMatchObject([{ id }]);
    const asked = item({ type: "function_call", name: "request_user_input", call_id: "q", arguments: '{"questions":[{"id":"a","question":"Which store?"}]}' });
    expect(eventsIn(asked, item({ type: "function_call_output", call_id: "q", output: '{"answers":{"a":{"answers":["Redis (Recommended)"]}}}' }))).toMatchObject([{ id }]);
  });

  test("the next prompt's hook takes back a turn that was rolled back, once", () => {
    const place = workspace();
    const turn = (message) => [event("task_started"), event("user_message", { message }), event("task_complete")];
    const lines = [...turn("Look"), ...turn("Use RabbitMQ"), event("thread_rolled_back", { num_turns: 1 })];
    place.write({ "a.jsonl": jsonl(timed(lines)), "b.jsonl": jsonl(timed([...lines, ...turn("Use RabbitMQ")])) });
    const { id } = eventsIn(...lines, ...turn("Use RabbitMQ")).at(-1);
    expect(prompted("Use RabbitMQ", { transcript_path: place.file("a.jsonl") }).slice(0, 2)).toMatchObject([{ type: "rewind", since: timeOf(3) }, { id }]);
    expect(prompted("Go on", { transcript_path: place.file("b.jsonl") })).toMatchObject([{ text: "Go on" }]);
  });

  test.each(["Use RabbitMQ", "Use Kafka"])("after a rollback, the record holds the next prompt once: %s", async (next) => {
    const turn = (message) => [event("task_started"), event("user_message", { message }), event("task_complete")];
    const place = workspace({ "a.jsonl": jsonl(timed([...turn("Look"), ...turn("Use RabbitMQ"), event("thread_rolled_back", { num_turns: 1 })])) });
    const memory = await place.open();
    await memory.setRecording("agree");
    await memory.observe([{ ...prompted("Look")[0], time: timeOf(1) }, { ...prompted("Use RabbitMQ")[0], time: timeOf(4) }]);
    await memory.observe(prompted(next, { transcript_path: place.file("a.jsonl") }));
    expect(storyOf(place)).toEqual(["User message: Look", `User message: ${next}`]);
  });

  test("a timer's turn counts in a rollback", () => {
    const turn = (message) => [event("task_started"), event("user_message", { message }), event("task_complete")];
    expect(eventsIn(...turn("Look"), ...turn("<heartbeat>tick</heartbeat>"), event("thread_rolled_back", { num_turns: 1 })).at(-1)).toMatchObject({ type: "rewind", since: timeOf(3) });
  });

  test("words that are said again have one id, though a prompt's two lines have two times", () => {
    const turn = [event("task_started"), said("user", "Use RabbitMQ"), event("user_message", { message: "Use RabbitMQ" }), event("task_complete")];
    const lines = [...turn, event("thread_rolled_back", { num_turns: 1 })];
    const place = workspace({ "a.jsonl": jsonl(timed(lines)) });
    expect(prompted("Use RabbitMQ", { transcript_path: place.file("a.jsonl") })[1].id).toBe(eventsIn(...lines, ...turn).at(-1).id);
  });

  test("the plan and the summary are kept", () => {
    const plan = 'await tools.update_plan({ plan: [{ step: "One", status: "completed" }, { step: "Two", status: "pending" }] })';
    expect(eventsIn(script("k", plan), printed("k", ["{}"]))).toMatchObject([{ type: "todo", open: ["Two"], done: ["One"] }]);
    const [place, line] = [workspace(), { type: "compacted", payload: { message: "Another language model started to solve this problem, and so on:\nHalf done." } }];
    place.write({ "a.jsonl": jsonl([line]) });
    const live = hookEvents("codex", { hook_event_name: "SessionStart", source: "compact", transcript_path: place.file("a.jsonl") });
    expect([...live, ...eventsIn(line)]).toMatchObject([{ type: "summary", text: "Half done." }, { id: live[0].id }]);
  });
});
