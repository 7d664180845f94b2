import { expect, test } from "vitest";
import { commandKey, runsCommand } from "../../src/engine/shell/command-key";

test.each([
  ["npm test", "npm  run test 2>&1 | tail -20"],
  ["npm test", "time CI=1 npm t"],
  ["npm test", "npm test > out.log 2>&1; tail out.log"],
  ["npm test", "npm test || true"],
  ["npm test", "$env:CI = '1'; npm.cmd test | Select-Object -Last 5"],
  ["npm test", "cd api && cd .. && timeout 60 npm test"],
  ["npx vitest run test/a.ts", "./node_modules/.bin/vitest run ./test/a.ts"],
  ["pytest -k 'a b'", 'python3 -m pytest -k "a b"'],
  ["make all", "bash -c 'make \\\n all'"],
])("%j is the same as %j", (one, other) => {
  expect(commandKey(other, ".")).toBe(commandKey(one, ""));
});

test.each([
  ["npm test", "npm run build"],
  ["npm test", "cd api && npm test"],
  ["pytest a.py", "pytest b.py"],
  ["cat a | grep x", "cat a | grep y"],
  ["a/run.sh", "b/run.sh"],
  ["python - <<END\nprint(1)\nEND", "python - <<END\nprint(2)\nEND"],
])("%j differs from %j", (one, other) => {
  expect(commandKey(other, ".")).not.toBe(commandKey(one, "."));
});

test("a cd is folded into the folder", () => {
  expect(commandKey("(cd .\\api && npm test)", "packages")).toBe(commandKey("npm test", "packages/api/"));
});

test.each([
  ["cd api && npm ci 2>&1 | tail", "npm ci", true],
  ["cd api && cat a | sh > log", "cat a | sh", true],
  ["psql < ok.sql", "psql < drop.sql", false],
  ["cat a; sh", "cat a | sh", false],
  ["npm ci --dry-run", "npm ci", false],
  ["# x", "# foo", false],
])("whether %j runs %j", (line, command, runs) => {
  expect(runsCommand(line, command)).toBe(runs);
});
