import { expect, test } from "vitest";
import { verdictOf } from "../../src/engine/shell/verdict";
import { workspace } from "../support/workspace";
import { FAILURES } from "./failures";

const RED = FAILURES.vitest.output;
const GREEN = "Error: logged on purpose\n Tests  5 passed (5)";
const BAD_CYCLE = "a.ts(1,1): error TS2304: Cannot find name 'x'.\n\n9:00:01 AM - Found 1 error. Watching for file changes.\n";
const GOOD_CYCLE = "[9:00:09 AM] Found 0 errors. Watching for file changes.\n";
const CHANGE = "9:00:08 AM - File change detected. Starting incremental compilation...\n";

test.each(Object.entries(FAILURES))("a failure of %s is seen through a pipe", (_tool, { output }) => {
  expect(verdictOf({ command: "npm run check 2>&1 | tail -40", exitCode: 0, output })).toBe("failed");
});

test.each<[string, number | undefined, string, string]>([
  ["npm test", 0, GREEN, "passed"],
  ["npm test", 0, RED, "passed"],
  ["npm test", 1, "", "failed"],
  ["npm test", undefined, GREEN, "unknown"],
  ["npm test", undefined, "", "unknown"],
  ["npm test", undefined, RED, "failed"],
  ["npm test | tee out.log", 0, GREEN, "passed"],
  ["bun test | tail", 0, "error: mocked\n at a (a.test.ts:1:1)\n 4 pass\n 0 fail\nRan 4 tests across 1 file.", "passed"],
  ["bun test | tail", 0, " 4 pass\n 1 fail\nRan 5 tests across 1 file.", "failed"],
  ["npm test || true", 0, RED, "failed"],
  ["npm test > out.log; tail out.log", 0, RED, "failed"],
  ['./job.sh; echo "exit $?"', 0, "exit 2", "failed"],
  ["./job.sh || true", 0, "the price list is missing", "unknown"],
  ["./job.sh; cat old.log", 0, RED, "unknown"],
  ["npm test | head -1", 0, "starting", "unknown"],
  ["npx tsc | head", 0, "", "passed"],
  ["npx eslint . | tail", 0, "✖ 1 problem (0 errors, 1 warning)", "passed"],
  ["npm test | grep FAIL", 1, "", "unknown"],
  ["npm test && grep -q x a", 1, RED, "failed"],
  ["cat error.log", 0, RED, "passed"],
  ["grep -r Error . | head", 0, RED, "passed"],
  ["docker compose logs api | tail", 0, RED, "passed"],
  ["tail -f error.log", 130, RED, "unknown"],
  ["grep x a", 1, "", "unknown"],
  ["grep x a", 2, "grep: a: No such file or directory", "failed"],
  ["diff a b", 1, "< Error: x", "unknown"],
  ["[ -f a ]", 1, "", "unknown"],
  ["npm start", 130, "listening\n^C", "unknown"],
  ["git -C app --no-pager grep x", 1, "", "unknown"],
  ["npm start &", 0, "", "unknown"],
  ["python app.py", 130, "Traceback (most recent call last):\nKeyboardInterrupt", "unknown"],
  ["npm test", 130, RED, "failed"],
  ["timeout 5 npm start", 124, "listening", "unknown"],
  ["timeout 5 npm test", 124, "", "failed"],
  ["tsc -w", undefined, BAD_CYCLE, "failed"],
  ["tsc -w", undefined, BAD_CYCLE + CHANGE + GOOD_CYCLE, "passed"],
  ["tsc -w", undefined, GOOD_CYCLE + CHANGE + BAD_CYCLE, "failed"],
  ["tsc -w", undefined, GOOD_CYCLE + CHANGE, "unknown"],
  ["tsc", undefined, "Found 0 errors.", "unknown"],
  ["vitest", undefined, `${RED}\n FAIL  Tests failed. Watching for file changes...\n RERUN  a.ts\n${GREEN}\n PASS  Waiting for file changes...`, "passed"],
])("%s, exit code %s (%#)", (command, exitCode, output, verdict) => {
  expect(verdictOf({ command, exitCode, output })).toBe(verdict);
});

test("colours and a line that was drawn over hide no failure", () => {
  const output = "running…\r\x1b[2K\x1b[1mTests:\x1b[22m \x1b[31m1 failed\x1b[39m, 3 passed, 4 total";
  expect(verdictOf({ command: "npm test | tail", exitCode: 0, output })).toBe("failed");
});

test("the editor is told of a failure as its record has it, whatever the exit code", async () => {
  const memory = await workspace().open();
  const runs = [["npm test | tail", 0, "Tests: 1 failed, 3 passed"], ["npm start", 143, "Listening"], ["npm start", 3221225786, "Listening"], ["make", 2, "Error"]];
  expect(await Promise.all(runs.map(([command, exitCode, output]) => memory.hasFailed({ type: "exec", command, exitCode, output })))).toEqual([true, false, false, true]);
});
