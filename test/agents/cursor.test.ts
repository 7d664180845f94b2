import { expect, test } from "vitest";
import { connectedLauncher } from "../../src/agents/hook/command-line";
import { cursor } from "../../src/agents/hosts/cursor";
import { hostFiles } from "../../src/agents/setup/setup";
import { workspace } from "../support/workspace";
import { hookEvents } from "./host-support";

const FAILURE = { hook_event_name: "postToolUseFailure", tool_name: "Shell", tool_input: { command: "make" }, failure_type: "error" };

test.each([
  [{ error_message: "2 of 3 match" }, { failed: true, exitCode: undefined, output: "2 of 3 match" }],
  [{ error_message: "Command failed with exit code 2" }, { exitCode: 2, output: "" }],
  [{ error_message: "Timed out", failure_type: "timeout" }, { failed: undefined, exitCode: undefined }],
])("a command's failure is taken from Cursor's word: %o", (more, event) => expect(hookEvents("cursor", { ...FAILURE, ...more })).toMatchObject([event]));

test("a subagent's work is its parent's, and its orders are nobody's", () => {
  const child = { conversation_id: "s2", transcript_path: "/p/agent-transcripts/s1/subagents/s2.jsonl" };
  expect(hookEvents("cursor", { ...FAILURE, ...child })).toMatchObject([{ session: "s1" }]);
  for (const hook_event_name of ["beforeSubmitPrompt", "sessionEnd"]) expect(hookEvents("cursor", { hook_event_name, prompt: "Always", ...child })).toEqual([]);
});

test.each([
  ["Briefly inform the user about the task result.", []],
  ["Implement the plan as specified, it is attached. Do NOT edit the plan file.", [{ role: "user", text: "Implement the plan." }]],
])("Cursor's own orders are not the person's: %s", (prompt, events) => expect(hookEvents("cursor", { hook_event_name: "beforeSubmitPrompt", prompt })).toMatchObject(events));

test("on Windows, setup takes the call operator off an earlier hook", () => {
  const [place, launcher] = [workspace(), "C:\\Users\\d'Arc\\bin\\workspace-memory.cmd"];
  const command = "'C:\\Users\\d''Arc\\bin\\workspace-memory.cmd' hook cursor";
  const text = hostFiles(cursor, launcher, "win32")[".cursor/hooks.json"].add(JSON.stringify({ version: 1, hooks: { sessionStart: [{ command: `& ${command}` }] } }));
  expect(JSON.parse(text).hooks.sessionStart).toEqual([{ command }]);
  place.write({ ".cursor/hooks.json": text });
  expect(connectedLauncher(place.root, cursor)).toBe(launcher);
});
