import { expect, test } from "vitest";
import { errorLineOf } from "../../src/engine/shell/error-lines";
import { outputExcerpt } from "../../src/engine/shell/excerpt";
import { matchErrors } from "../../src/engine/fixes/error-signature";
import { FAILURES } from "../commands/failures";

const KNOWN = Object.entries(FAILURES).map(([tool, { output }]) => ({ tool, output: outputExcerpt(output, "failed") }));
const jest = (name: string, expected: string): string =>
  `FAIL a.test.js\n  ● cart › ${name}\n    expect(received).toBe(expected) // Object.is equality\n    Expected: ${expected}\n    Received: 0\nTests: 1 failed, 1 total`;
const falsy = (name: string): string => ` FAIL  a.test.ts > ${name}\nAssertionError: expected false to be true // Object.is equality\n Tests  1 failed (1)`;
const script = (name: string): string => `npm error Missing script: "${name}"\nnpm error To see a list of scripts, run:\nnpm error   npm run`;

test.each(KNOWN)("the error of $tool leads its telling lines", ({ tool, output }) => {
  const lines = errorLineOf(output).split("\n");
  expect(lines[0]).toBe(FAILURES[tool].error);
  expect(lines.length).toBeLessThanOrEqual(3);
});

test("a stock phrase is followed by its values and its test", () => {
  expect(errorLineOf(FAILURES.cargo.output)).toBe("assertion `left == right` failed\nleft: 2, right: 3\ntest total ... FAILED");
});

test.each(KNOWN)("a noisy, coloured log of $tool finds only its own error", ({ tool, output }) => {
  const log = `Error: telemetry is off\n${FAILURES[tool].output}`.replace(/^.+$/gm, "\x1b[31m$&\x1b[0m\r").replaceAll("/srv/shop", "/ci/build");
  for (const asked of [log, errorLineOf(output)]) expect(matchErrors(asked, KNOWN).map(({ item }) => item.tool)).toEqual([tool]);
});

test.each([
  ["Error: listen EADDRINUSE: address already in use :::3000", "Error: listen EADDRINUSE: address already in use 127.0.0.1:8080"],
  ["Error: connect ECONNREFUSED 127.0.0.1:5432", "ECONNREFUSED"],
  ["Error: ENOENT: no such file or directory, open '/srv/a/app.json'", "Error: ENOENT: no such file or directory, open 'C:\\ci\\app.json'"],
  ["src/a.ts(1,7): error TS2304: Cannot find name 'cart'.", "lib/b.ts:40:2 - error TS2304: Cannot find name 'cart'."],
  ["2026-01-02T03:04:05Z ERROR pool timeout after 5000ms (pid 41)", "2026-03-04T10:00:00Z ERROR pool timeout after 30s (pid 977)"],
  ["Error: pool timeout while acquiring a connection", "pool timeout"],
  ["Error: pool timeout while acquiring a connection", "on Monday the nightly job said Error: pool timeout while acquiring a connection and then it died"],
  ["fatal: bad object 3f2a9c1d", "fatal: bad object 99e0b7aa41"],
  ["/bin/bash: line 1: pytest: command not found", "zsh: command not found: pytest"],
  ["Error: Cannot find package 'zod' imported from /srv/a.js", "Error: Cannot find package 'zod' imported from /ci/lib/b.js"],
  ["C:\\a b\\A.cs(3,7): error CS0246: No Polly [C:\\a b\\A.csproj]", "D:\\c\\A.cs(9,1): error CS0246: No Polly [D:\\c\\A.csproj]"],
  ["错误：连接池 已满", "错误：连接池 已满"],
  [FAILURES.npm.output, "npm ERR! code ERESOLVE"],
  [FAILURES.pytest.output, "assert 4 == 5"],
  [falsy("is valid"), falsy("is valid")],
  [falsy("is valid"), "× is valid 3ms"],
  [jest("adds", "3"), jest("adds", "3")],
])("%j is found from %j", (output, asked) => {
  expect(matchErrors(asked, [{ output }])).toHaveLength(1);
});

test.each([
  ["Error: Cannot find module 'a'", "Error: Cannot find module 'b'"],
  ["Error: Cannot find module './cart'", "Error: Cannot find module './price'"],
  ["Error: Cannot find module 'react'", "Error: Cannot find module 'react-dom'"],
  ["a.ts(1,1): error TS2322: Type 'A' is wrong.", "a.ts(1,1): error TS2345: Type 'A' is wrong."],
  ["TypeError: Cannot read properties of undefined (reading 'id')", "TypeError: Cannot read properties of undefined (reading 'map')"],
  ["Error: Request failed with status code 404", "Error: Request failed with status code 500"],
  ["Error: connect ECONNREFUSED 127.0.0.1:80", "Error: connect ETIMEDOUT 127.0.0.1:80"],
  ["Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED 127.0.0.1:6379"],
  ["AssertionError: expected 3 to be 4", "AssertionError: expected 7 to be 9"],
  ["AssertionError: expected 3 to be 4", "AssertionError: expected 4 to be 3"],
  [falsy("is valid"), falsy("is empty")],
  [falsy("is valid"), "AssertionError"],
  [jest("adds", "3"), jest("removes", "3")],
  [jest("adds", "3"), jest("adds", "8")],
  [script("lint"), script("build")],
  [FAILURES.make.output, "make: *** [Makefile:2: all] Error 1"],
  ["TypeError: cart.add is not a function", "TypeError"],
  ["Error: pool timeout", "error"],
  ["", ""],
])("%j is not found from %j", (output, asked) => {
  expect(matchErrors(asked, [{ output }])).toEqual([]);
});

test("the closest of 5,000 known errors comes first", () => {
  const known = Array.from({ length: 5000 }, (_none, at) => ({ output: `Error: queue q${at} is full` }));
  const found = matchErrors("Error: queue q77 is full", [{ output: "Error: queue q77 is full again" }, ...known]);
  expect(found.map(({ item }) => item.output)).toEqual(["Error: queue q77 is full", "Error: queue q77 is full again"]);
});
