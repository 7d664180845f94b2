export const POOL_ERROR = "Error: pool timeout after 5000 ms";
export const PROMPT = "Make the tests pass";
export const REPLY = "The root cause is that the pool is too small.";
export const START = Date.parse("2026-02-11T10:00:00Z");

export const jsonl = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
const stamped = (lines, start = START) => lines.map((line, at) => ({ timestamp: new Date(start + at * 1000).toISOString(), ...line }));

export const user = (content, more = {}) => ({ type: "user", message: { role: "user", content }, ...more });
export const assistant = (...content) => ({ type: "assistant", message: { model: "model-1", content: content.map((block) => (typeof block === "string" ? { type: "text", text: block } : block)) } });
export const tool = (id, name, input, content, failed = false) => [assistant({ type: "tool_use", id, name, input }), user([{ type: "tool_result", tool_use_id: id, content, is_error: failed }])];

export function claudeStory(root, slash = "/") {
  return [
    user(PROMPT),
    assistant("Let me run them."),
    ...tool("t1", "Bash", { command: `cd ${root} && npm test` }, `Exit code 1\n${POOL_ERROR}`, true),
    ...tool("t2", "Edit", { file_path: [root, "src", "pool.ts"].join(slash), old_string: "max: 2", new_string: "max: 20" }, "Edited."),
    ...tool("t3", "Bash", { command: "npm test" }, "12 passed"),
    assistant(REPLY),
  ];
}

export function claude(cwd, lines = claudeStory(cwd), { session = "s1", start = START } = {}) {
  return jsonl(stamped(lines, start).map((line) => ({ sessionId: session, cwd, gitBranch: "pool-size", ...line })));
}

export function codex(cwd) {
  const item = (payload) => ({ type: "response_item", payload });
  const said = (role, text) => item({ type: "message", role, content: [{ type: "input_text", text }] });
  const call = (call_id, name, input, output) => [item({ type: "function_call", call_id, name, arguments: JSON.stringify(input) }), item({ type: "function_call_output", call_id, output })];
  return jsonl(
    stamped([
      { type: "session_meta", payload: { id: "s1", cwd, source: "cli", git: { branch: "pool-size" } } },
      said("developer", "Sandbox rules"),
      said("user", "# AGENTS.md instructions for the project\n\nAlways use tabs."),
      said("user", PROMPT),
      { type: "event_msg", payload: { type: "user_message", message: PROMPT } },
      ...call("t1", "exec_command", { cmd: "npm test" }, "Chunk ID: a\nWall time: 10 seconds\nProcess running with session ID 7\nOutput:\n"),
      ...call("p1", "write_stdin", { session_id: 7, chars: "" }, `Chunk ID: b\nWall time: 1 seconds\nProcess exited with code 1\nOutput:\n${POOL_ERROR}`),
      item({ type: "custom_tool_call", call_id: "t2", name: "apply_patch", input: "*** Begin Patch\n*** Update File: src/pool.ts\n@@\n-max: 2\n+max: 20\n*** End Patch" }),
      item({ type: "custom_tool_call_output", call_id: "t2", output: '{"output":"Success.","metadata":{"exit_code":0}}' }),
      ...call("t3", "shell", { command: ["bash", "-lc", "npm test"] }, '{"output":"12 passed","metadata":{"exit_code":0}}'),
      { type: "event_msg", payload: { type: "agent_message", message: REPLY } },
      said("assistant", REPLY),
      { type: "event_msg", payload: { type: "task_complete" } },
    ]),
  );
}

export function copilotLog(cwd) {
  const call = (toolCallId, toolName, input, content) => [
    { type: "tool.execution_start", data: { toolCallId, toolName, arguments: input } },
    { type: "tool.execution_complete", data: { toolCallId, success: true, result: { content } } },
  ];
  return jsonl(
    stamped([
      { type: "session.start", data: { sessionId: "s1", context: { cwd } } },
      { type: "user.message", data: { content: PROMPT } },
      ...call("t1", "bash", { command: "npm test" }, `${POOL_ERROR}\n<exited with exit code 1>`),
      ...call("t2", "edit", { path: `${cwd}/src/pool.ts`, old_str: "max: 2", new_str: "max: 20" }, "Edited."),
      ...call("t3", "bash", { command: "npm test" }, "12 passed\n<exited with exit code 0>"),
      { type: "assistant.message", data: { content: REPLY, toolRequests: [] } },
    ]),
  );
}

export function chat(root) {
  const run = (toolCallId, exitCode, text, at, type = 1) => ({
    kind: "toolInvocationSerialized",
    toolCallId,
    isConfirmed: { type },
    toolSpecificData: { kind: "terminal", commandLine: { original: type ? "npm test" : "npm publish" }, terminalCommandOutput: { text }, terminalCommandState: { exitCode, timestamp: START + at } },
  });
  const edit = { kind: "textEditGroup", uri: { path: `${root}/src/pool.ts` }, edits: [[{ text: "max: 20", range: { startLineNumber: 3 } }], []] };
  const response = [{ value: "Let me run them." }, run("a", 1, POOL_ERROR, 1000), edit, run("b", 0, "12 passed", 3000), run("c", undefined, "", 4000, 0), { kind: "thinking", value: "Hm." }, { value: REPLY }];
  return { version: 3, sessionId: "s1", creationDate: START, requests: [{ requestId: "r1", timestamp: START, message: { text: PROMPT }, response }] };
}

/** The same chat as a first state and its changes. */
export function chatLog(root) {
  const { requests: [{ response, ...request }], ...rest } = chat(root);
  return jsonl([
    { kind: 0, v: { ...rest, requests: [] } },
    { kind: 2, k: ["requests"], v: [{ ...request, response: [{ value: "Let me" }], modelState: { value: 0 } }] },
    { kind: 2, k: ["requests", 0, "response"], i: 0, v: response },
    { kind: 1, k: ["requests", 0, "modelState"], v: { value: 1 } },
  ]);
}
