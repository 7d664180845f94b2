import { expect, test } from "vitest";
import { hostNamed } from "../../src/agents/hosts/all";
import { messageEvents } from "../../src/agents/messages";
import { toolEvents } from "../../src/agents/tool-calls/tool-events";

const HOST_OF = { Shell: "cursor", shell: "codex", exec_command: "codex", apply_patch: "codex" };
const toolsFor = ({ name }) => hostNamed(HOST_OF[name] ?? (/^[A-Z]/.test(name) ? "claude-code" : "copilot")).tools;
const eventsOf = (call) => toolEvents({ output: "", result: {}, failed: false, cwd: "/w", ...call }, toolsFor(call));
const bash = { name: "Bash", input: { command: "make" }, failsOnExit: true };

test.each([
  ["a pass in Claude Code", { ...bash, result: { stdout: "built", stderr: "1 warning" } }, 0, "built\n1 warning"],
  ["a pass that prints an exit code", { ...bash, output: "Exit code 3" }, 0, "Exit code 3"],
  ["a failure in Claude Code", { ...bash, failed: true, output: "Exit code 2\nno rule" }, 2, "no rule"],
  ["a failure with no code", { ...bash, failed: true, output: "no rule" }, undefined, "no rule"],
  ["an interrupted command", { ...bash, result: { stdout: "half", interrupted: true } }, undefined, "half"],
  ["a command left in the background", { ...bash, input: { command: "make", run_in_background: true } }, undefined, ""],
  ["Cursor's result", { name: "Shell", input: { command: "make" }, result: { exitCode: 2, stdout: "no rule" } }, 2, "no rule"],
  ["Copilot's failure", { name: "run_in_terminal", input: { command: " make" }, output: "no rule\n\nCommand exited with code 2" }, 2, "no rule\n"],
  ["Copilot's silence", { name: "run_in_terminal", input: { command: "make" }, output: "built" }, undefined, "built"],
  ["Copilot's command line", { name: "bash", input: '{"command":"make"}', output: "built\n<exited with exit code 0>" }, 0, "built"],
  ["Codex's JSON", { name: "shell", input: { command: ["bash", "-lc", "make"] }, result: { output: "no rule", metadata: { exit_code: 2 } } }, 2, "no rule"],
  ["Codex's header", { name: "exec_command", input: { cmd: "make" }, output: "Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code 2\nOutput:\nno rule" }, 2, "no rule"],
])("%s", (_, call, exitCode, output) => {
  expect(eventsOf(call)).toEqual([{ type: "exec", command: "make", cwd: "/w", exitCode, output, failed: _ === "a failure with no code" || undefined }]);
});

test.each([
  ["a refused command", { ...bash, failed: true, output: "The user doesn't want to proceed with this tool use." }],
  ["a failed edit", { name: "Edit", input: { file_path: "a.ts", old_string: "a", new_string: "b" }, failed: true }],
  ["a refused patch", { name: "apply_patch", input: "*** Begin Patch\n*** Delete File: a\n*** End Patch", output: "apply_patch verification failed" }],
  ["reading a file", { name: "Read", input: { file_path: "a.ts" } }],
])("%s is nothing to record", (_, call) => expect(eventsOf(call)).toEqual([]));

test("replacements become one diff a file, without the lines that only say where", () => {
  const replacements = [
    { filePath: "C:\\w\\a.ts", oldString: "one\r\ntwo\r\nmax: 2\r\nend", newString: "one\r\ntwo\r\nmax: 20\r\nend" },
    { filePath: "b.ts", oldString: "gone", newString: "" },
  ];
  expect(eventsOf({ id: "t", name: "multi_replace_string_in_file", input: { replacements }, cwd: "C:\\w" })).toEqual([
    { id: "t", type: "edit_file", path: "C:\\w\\a.ts", diff: "@@ @@\n two\n-max: 2\n+max: 20" },
    { id: "t 1", type: "edit_file", path: "C:\\w\\b.ts", diff: "@@ @@\n-gone" },
  ]);
});

test("a patch gives each file's change, also through the shell", () => {
  const patch = "*** Begin Patch\n*** Add File: n.ts\n+new\n*** Update File: a.ts\n*** Move to: b.ts\n@@ main\n-x\n+y\n*** Delete File: d.ts\n*** End Patch";
  const expected = [
    { type: "write_file", path: "/w/n.ts", diff: "@@ @@\n+new" },
    { type: "rename_file", from: "/w/a.ts", path: "/w/b.ts" },
    { type: "edit_file", path: "/w/b.ts", diff: "@@ main\n-x\n+y" },
    { type: "delete_file", path: "/w/d.ts" },
  ];
  expect(eventsOf({ name: "apply_patch", input: patch })).toEqual(expected);
  expect(eventsOf({ name: "shell", input: { command: ["bash", "-lc", `apply_patch <<'EOF'\n${patch}\nEOF`] } })).toEqual(expected);
});

test("a message loses what the host put into it", () => {
  expect(messageEvents("user", "<system-reminder>Be brief</system-reminder>\nFix <b>it</b>")).toMatchObject([{ text: "Fix <b>it</b>" }]);
  expect(messageEvents("user", "Fix it\n  <command-name>a</command-name><command-args>b</command-args>\n<system-reminder>Cut o")).toMatchObject([{ text: "Fix it" }]);
  expect(messageEvents("user", "<command-name>/clear</command-name>")).toEqual([]);
});

test("a sentence that names a host's tag is kept whole", () => {
  const text = "Add the usage line: memory <command-name> [flags]. Never use yarn here.";
  expect(messageEvents("user", text)).toMatchObject([{ text }]);
});

test("a command's own complaint about a permission is not the host's refusal", () => {
  const said = (output) => eventsOf({ name: "Bash", input: { command: "make" }, output }).length;
  expect(["Error: Permission for this bucket is missing", "Permission to use, copy and modify"].map(said)).toEqual([1, 1]);
  expect(["Permission to use Bash has been denied.", "Permission for this action was denied."].map(said)).toEqual([0, 0]);
});

test.each([
  [1, "No such file: a.ts", 0],
  [0, "", 1],
  [1, "Success. Updated the following files:\nD a.ts\n1 test failed", 1],
])("a patch through Codex's shell that ends with %i and prints %j makes %i edits", (code, printed, count) => {
  const cmd = "apply_patch <<EOF\n*** Begin Patch\n*** Delete File: a.ts\n*** End Patch\nEOF";
  expect(eventsOf({ name: "exec_command", input: { cmd }, output: `Wall time: 1 seconds\nProcess exited with code ${code}\nOutput:\n${printed}` })).toHaveLength(count);
});
