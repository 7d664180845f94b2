import { expect, test } from "vitest";
import { TodoTable } from "../../src/agents/hosts/copilot-todos";
import { workspace } from "../support/workspace";
import { hookEvents, imported, timed, timeOf } from "./host-support";
import { jsonl } from "./import-samples";

const start = (toolCallId, toolName, input) => ({ type: "tool.execution_start", data: { toolCallId, toolName, arguments: input } });
const call = (toolCallId, toolName, input, content) => [start(toolCallId, toolName, input), { type: "tool.execution_complete", data: { toolCallId, success: true, result: { content } } }];
const prompt = (content, more = {}) => ({ type: "user.message", data: { content, ...more } });
const eventsIn = (...lines) => imported("copilot", lines).events;
const used = (tool_name, tool_input, text, more = {}) =>
  hookEvents("copilot", { hook_event_name: "PostToolUse", tool_name, tool_input, tool_result: { result_type: "success", text_result_for_llm: text }, ...more });

function logged(lines) {
  const place = workspace();
  place.write({ "events.jsonl": jsonl(timed(lines)) });
  return { transcript_path: place.file("events.jsonl") };
}

test("a patch that arrives as Edit is an edit", () =>
  expect(used("Edit", "*** Begin Patch\n*** Update File: a.js\n@@\n-one\n+two\n*** End Patch\n", "Modified")).toMatchObject([{ type: "edit_file", path: "/app/a.js" }]));

test("a slow command gets its result from the shell that is read later", () => {
  const lines = [...call("a", "bash", { command: "make" }, "<command with shellId: 0 is still running after 30 seconds. Wait.>"), ...call("b", "read_bash", { shellId: "0" }, "<command with shellId: 0 is still running after 5 seconds.>")];
  const end = "no rule\n<shellId: 0 completed with exit code 2>";
  const result = { id: "a ended", command: "make", exitCode: 2, output: "no rule", time: timeOf(0), imported: "once" };
  expect(hookEvents("copilot", { hook_event_name: "Stop", ...logged([...lines, ...call("c", "read_bash", { shellId: "0" }, end)]) })).toMatchObject([result]);
  expect(used("read_bash", { shellId: "0" }, end, logged(lines))).toMatchObject([result]);
  expect(used("read_bash", { shellId: "1" }, end, logged(lines))).toEqual([]);
  expect(eventsIn(...lines, ...call("c", "read_bash", { shellId: "0" }, end))).toMatchObject([{ exitCode: undefined }, result]);
});

test("a subagent's work is its parent's, and machines do not speak as the person", () => {
  const child = { session_id: "s2", agent_id: "s2", parent_agent_id: "s1" };
  expect(used("Bash", { command: "make" }, "built", child)).toMatchObject([{ session: "s1" }]);
  for (const hook_event_name of ["UserPromptSubmit", "Stop", "SessionEnd"]) expect(hookEvents("copilot", { hook_event_name, prompt: "Always", last_assistant_message: "Done", ...child })).toEqual([]);
  expect(hookEvents("copilot", { hook_event_name: "UserPromptSubmit", prompt: "<system_notification>Done</system_notification>" })).toMatchObject([{ role: "system" }]);
  const events = eventsIn(prompt("Mine"), prompt("Also mine", { delivery: "steering" }), prompt("A skill", { source: "skill-pdf" }), prompt("Go on", { isAutopilotContinuation: true }));
  expect(events.map(({ role }) => role)).toEqual(["user", "user", "system", "system"]);
});

test("a refusal's reason and a summary are kept, under the same ids live and on import", () => {
  const error = { code: "denied", message: "The user rejected this tool call. User feedback: Never publish from here" };
  const lines = [
    ...call("a", "view", {}, error.message),
    start("b", "bash", { command: "npm publish" }),
    { type: "tool.execution_complete", data: { toolCallId: "b", success: false, error } },
    { type: "session.compaction_complete", data: { summaryContent: "Half done." } },
  ];
  const live = hookEvents("copilot", { hook_event_name: "Stop", ...logged(lines) });
  expect(live).toMatchObject([{ role: "user", text: "Never publish from here" }, { type: "summary", text: "Half done." }]);
  expect(eventsIn(...lines)).toMatchObject(live.map(({ id }) => ({ id, imported: "once" })));
});

test("answers are the person's", () => {
  const answer = [{ role: "user", text: expect.stringMatching(/Which store\?.*Redis$/) }];
  expect(used("AskUserQuestion", { question: "Which store?" }, "User selected: Redis")).toMatchObject(answer);
  expect(eventsIn(...call("a", "ask_user", { question: "Which store?" }, "User responded: Redis"))).toMatchObject(answer);
  expect(used("vscode_askQuestions", { questions: [{ header: "Store", question: "Which store?" }] }, '{"answers":{"Store":{"selected":["Redis"],"freeText":null}}}')).toMatchObject(answer);
  expect(used("ask_user", { question: "Which store?" }, "User cancelled the question")).toEqual([]);
});

test("a rewind takes back the turns from its prompt on", () =>
  expect(eventsIn(prompt("One"), { ...prompt("Two"), id: "e2" }, { type: "session.snapshot_rewind", data: { upToEventId: "e2" } }).at(-1)).toMatchObject({ type: "rewind", since: timeOf(1) }));

const INSERT = "INSERT INTO todos (id, title) VALUES ('a', 'Mend; it''s (bad)'), ('b', 'Test')";
test.each([
  ["UPDATE todos SET status = 'done', updated_at = datetime('now') WHERE id = 'b';", ["Mend; it's (bad)"], ["Test"]],
  ["update todos set status='done' where id in ('a','b') and status != 'done'; delete from todos where id = 'a'", [], ["Test"]],
  ["INSERT OR REPLACE INTO todos (id, status, title) VALUES ('a', 'done', 'Mend')", ["Test"], ["Mend"]],
  ["DELETE FROM todos WHERE id NOT IN (SELECT todo_id FROM todo_deps); INSERT INTO todo_deps VALUES ('a', 'b')", ["Mend; it's (bad)", "Test"], []],
])("the to-do table follows %s", (query, open, done) => {
  const table = new TodoTable();
  table.apply(`${INSERT}; ${query}`);
  expect(table.list).toEqual({ open, done });
});

test("a hook gives the whole to-do list", () => {
  const list = [{ type: "todo", done: ["Test"], open: ["Mend; it's (bad)"] }];
  expect(used("sql", { query: "UPDATE todos SET status = 'done' WHERE id = 'b'" }, "1 row", logged(call("a", "sql", { query: INSERT }, "2 rows")))).toMatchObject(list);
  expect(used("manage_todo_list", { todoList: [{ title: "Mend; it's (bad)", status: "in-progress" }, { title: "Test", status: "completed" }] }, "Wrote")).toMatchObject(list);
});

test("a reply that reached the log late is taken when the session ends", () =>
  expect(hookEvents("copilot", { hook_event_name: "SessionEnd", ...logged([{ type: "assistant.message", data: { content: "Done" } }]) })).toMatchObject([{ text: "Done" }, { type: "session_end" }]));

test.each([
  ["Let me run the tests", 0],
  ["Now running the tests:", 0],
  ["The pool is shared by every worker, so two connections are too few. ".repeat(4), 1],
])("a hook and an import agree on text that a call follows: %#", (content, kept) => {
  const lines = [prompt("Mend it"), { type: "assistant.message", data: { content, toolRequests: [{ toolCallId: "a", name: "bash", arguments: { command: "make" } }] } }];
  const replies = (events) => events.filter(({ role }) => role === "assistant").length;
  expect([eventsIn(...lines), hookEvents("copilot", { hook_event_name: "Stop", ...logged(lines) })].map(replies)).toEqual([kept, kept]);
});

test("a short answer is kept, though a call closes the turn after it", () => {
  const lines = [prompt("Mend it"), { type: "assistant.message", data: { content: "Mended the pool.", toolRequests: [{ toolCallId: "a", name: "task_complete", arguments: {} }] } }];
  expect(hookEvents("copilot", { hook_event_name: "Stop", ...logged(lines) })).toContainEqual(expect.objectContaining({ text: "Mended the pool." }));
});
