import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const RUNS = 40;
const folder = mkdtempSync(join(tmpdir(), "memory-bench-"));
// Extra certificates would slow every start of Node, and so flatter the ratios.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, MEMORY_CONFIG_DIR: join(folder, "config") };
const [cli, hook] = ["cli.js", "hook.cjs"].map((name) => resolve("dist", name));

const output = Array.from({ length: 50 }, (_, at) => `✓ test/orders.test.ts > case ${at} (3 ms)`).join("\n");
const command = (at: number): object => ({ tool_name: "Bash", tool_input: { command: `npm test -- orders-${at}` } });
const passing = (at: number): object => ({ ...command(at), hook_event_name: "PostToolUse", tool_response: { stdout: output, stderr: "" } });
const CASES: Record<string, [args: string[], payload: (at: number) => object]> = {
  "node -e 0": [["-e", "0"], () => ({})],
  "a prompt": [[hook, "claude-code"], (at) => ({ hook_event_name: "UserPromptSubmit", prompt: `Make test ${at} pass` })],
  "a passing command": [[hook, "claude-code"], passing],
  "the same through cli.js": [[cli, "hook", "claude-code"], (at) => passing(at + RUNS)],
  "an edit": [
    [hook, "claude-code"],
    (at) => ({ hook_event_name: "PostToolUse", tool_name: "Edit", tool_input: { file_path: "a.ts", old_string: `${at}`, new_string: `${at + 1}` } }),
  ],
  "a failure, with the look for a fix": [
    [hook, "claude-code"],
    (at) => ({ ...command(at), hook_event_name: "PostToolUseFailure", error: `Exit code 1\nError: order ${at} is missing` }),
  ],
};

try {
  execFileSync(process.execPath, [cli, "init"], { cwd: folder, env });
  const times = Object.keys(CASES).map((): number[] => []);
  // In turns, so that a busy moment slows every case alike.
  for (let at = 0; at < RUNS; at++) {
    for (const [index, [args, payload]] of Object.values(CASES).entries()) {
      const [input, start] = [JSON.stringify({ session_id: "bench", cwd: folder, ...payload(at) }), performance.now()];
      execFileSync(process.execPath, args, { cwd: folder, env, input });
      times[index].push(performance.now() - start);
    }
  }
  const medians = times.map((each) => each.sort((one, other) => one - other)[RUNS / 2]);
  const rows = Object.keys(CASES).map((name, at) => [name, { ms: Math.round(medians[at]), ratio: Number((medians[at] / medians[0]).toFixed(2)) }]);
  console.table(Object.fromEntries(rows));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
