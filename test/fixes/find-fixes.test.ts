import { expect, test } from "vitest";
import { isWorthAnAction } from "../../src/engine/analysis/last-runs";
import { findFixes } from "../../src/engine/fixes/find-fixes";
import type { CondensedEvent, RecordedEvent } from "../../src/engine/records/event-kinds";

const POOL = "Error: pool timeout after 5000ms";
const PRICE = "TypeError: price is undefined";
const ASSERTION = "AssertionError: expected 3 to be 4";
const REFUSED = "Error: connect ECONNREFUSED 127.0.0.1:5432";
const LAYOUT = "a.go:1:1: File is not properly formatted (gofmt)";

const git = (operation: "pull" | "stash" | "unstash"): CondensedEvent => ({ type: "git", operation, commit: "", message: "", files: "", count: 1 });
const reset = (message: string): CondensedEvent => ({ type: "git", operation: "reset", commit: "", message, files: "a.ts", count: 1 });
const on = (branch: string, ...events: CondensedEvent[]): CondensedEvent[] => events.map((event) => ({ ...event, branch }));
const fail = (output: string, command = "npm test"): CondensedEvent => ({ type: "exec", command, cwd: ".", verdict: "failed", output });
const pass = (command = "npm test"): CondensedEvent => ({ type: "exec", command, cwd: ".", verdict: "passed", output: "" });
const edit = (path: string, from = "old", to = "new"): CondensedEvent => ({ type: "file", change: "edited", path, diff: `@@ -1 +1 @@\n-${from}\n+${to}` });
const file = (change: "created" | "deleted", path: string): CondensedEvent => ({ type: "file", change, path, diff: "" });

function recorded(events: CondensedEvent[], gapMs = 1000): RecordedEvent[] {
  return events.map((event, at) => ({ ...event, time: at * gapMs, agent: "agent", session: "s", source: { path: "a.md", startLine: at, endLine: at } }));
}

function story(events: CondensedEvent[]): string[] {
  const { fixes, flaky } = findFixes(recorded(events));
  const cures = fixes.map(({ error, files, steps, leftOut }) => {
    const parts = [...files.map(({ path }) => path), ...steps.map(({ command }) => command), ...(leftOut ? [`${leftOut} left out`] : [])];
    return `${error} <- ${parts.join(", ")}`;
  });
  return [...cures, ...flaky.map(({ error }) => `${error} is flaky`)];
}

test.each<[string, CondensedEvent[], string[]]>([
  ["an edit", [edit("before.ts"), fail(POOL), edit("db.ts"), pass("npm run test | tail"), pass()], [`${POOL} <- db.ts`]],
  ["an install, not a look or a check", [fail(POOL), pass("cat a"), pass("npm i pg"), pass("npm run lint"), pass()], [`${POOL} <- npm i pg`]],
  ["a checkout", [fail(POOL), { type: "bulk", count: 900, folders: [] }, pass()], []],
  ["an added variable", [fail(POOL), pass("POOL=9 npm test")], [`${POOL} <- POOL=9 npm test`]],
  ["an export", [fail(POOL), pass("export POOL=9"), pass()], [`${POOL} <- export POOL=9`]],
  ["a step in the same line", [fail(POOL), pass("docker compose up -d && npm test")], [`${POOL} <- docker compose up -d && npm test`]],
  ["a pass in a longer chain", [fail(POOL), edit("db.ts"), pass("npm run lint && npm test")], [`${POOL} <- db.ts`]],
  ["an unknown script that the error names", [fail(POOL), pass("./grow-pool.sh"), pass()], [`${POOL} <- ./grow-pool.sh`]],
  ["a step that did not help", [fail(POOL), pass("npm ci"), fail(POOL), edit("db.ts"), pass()], [`${POOL} <- db.ts`]],
  ["a changing error", [fail(POOL), edit("a.ts"), fail(PRICE), edit("b.ts"), pass()], [`${POOL} <- a.ts`, `${PRICE} <- b.ts`]],
  ["a try that did not help", [fail(POOL), edit("a.ts"), fail(POOL.replace("5000", "9")), edit("b.ts"), pass()], [`${POOL} <- b.ts`]],
  ["a named file, and not another", [fail(`${PRICE}\n at cart.ts:3:1`), edit("src/cart.ts"), edit("b.ts"), pass()], [`${PRICE} <- src/cart.ts, 1 left out`]],
  ["a named file that is no lock file", [fail(`${PRICE}\n at row-lock.ts:3:1`), edit("row-lock.ts"), edit("b.ts"), pass()], [`${PRICE} <- row-lock.ts, 1 left out`]],
  ["shared words", [fail(POOL), edit("a.ts", "x", "poolTimeout = 9"), edit("b.ts"), edit("README.md"), pass()], [`${POOL} <- a.ts, 1 left out`]],
  ["many files and no clue", [fail(POOL), ...[..."abcdefg"].map((name) => edit(name)), pass()], []],
  ["many steps and no clue", [fail(POOL), ...[..."abcd"].map((name) => pass(`rm ${name}`)), pass()], []],
  ["a reverted edit", [fail(POOL), edit("a.ts"), fail(POOL), edit("a.ts", "new", "old"), edit("b.ts"), pass()], [`${POOL} <- b.ts`]],
  ["a scratch file", [fail(POOL), file("created", "x.ts"), edit("x.ts"), edit("b.ts"), file("deleted", "x.ts"), pass()], [`${POOL} <- b.ts`]],
  ["nothing changed", [fail(POOL), { ...pass("cat a.log"), exitCode: 0 } as CondensedEvent, pass()], [`${POOL} is flaky`]],
  ["a script that may write", [fail(POOL), pass("node report.js"), pass()], []],
  ["nothing changed since the last failure", [fail(POOL), edit("a.ts"), fail(POOL), pass()], [`${POOL} is flaky`]],
  ["all was undone", [fail(POOL), edit("a", "1", "2"), edit("a", "2", "3"), edit("a", "3", "1"), pass()], []],
  ["the same preparations", [fail(POOL, "source env.sh && pytest"), pass("source env.sh && pytest")], [`${POOL} is flaky`]],
  ["an error that another hid", [fail(POOL), fail(PRICE), edit("a.ts"), pass()], [`${PRICE} <- a.ts`]],
  ["another command passes", [fail(POOL), edit("a.ts"), pass("npm run lint"), pass("cd api && npm test")], []],
  ["no verdict", [fail(POOL), edit("a.ts"), { type: "exec", command: "npm test", cwd: ".", verdict: "unknown", output: "" }], []],
  ["a look at a missing file", [fail("cat: a: No such file or directory", "cat a"), edit("a"), pass("cat a")], []],
  ["a formatter and an upgrade", [fail(POOL), edit("db.ts"), pass("prettier --write ."), edit("pool.ts", "f('a')", 'f("a");'), pass("npm update"), pass()], [`${POOL} <- db.ts`]],
  ["a formatter for an error of layout", [fail(LAYOUT, "make lint"), edit("b.go"), pass("gofmt -w ."), pass("make lint")], [`${LAYOUT} <- gofmt -w ., 1 left out`]],
  ["the code under a named test", [fail(`${ASSERTION}\n at a.test.ts:3:1`), edit("a.test.ts"), edit("b.ts"), pass()], [`${ASSERTION} <- a.test.ts, b.ts`]],
  ["an edit while a server came up unseen", [fail(REFUSED), edit("ui.ts"), pass()], []],
  ["a server among edits", [fail(REFUSED), edit("ui.ts"), pass("docker compose up -d"), pass()], [`${REFUSED} <- docker compose up -d, 1 left out`]],
  ["only a summary", [fail('error: script "test" exited with code 1'), edit("a.ts"), pass()], []],
  ["an incomplete line", [fail(POOL, "npm test …"), edit("db.ts"), pass("npm test …"), fail(PRICE), edit("a.ts"), pass("npm test && …")], []],
  ["one bug in two commands", [fail(POOL, "pytest a.py"), fail(POOL, "pytest"), edit("db.py"), pass("pytest a.py"), pass("pytest")], [`${POOL} <- db.py`]],
  ["another branch", [fail(POOL), pass("git switch main"), edit("pool.ts"), pass()], []],
  ["another branch, by the events", [{ ...fail(POOL), branch: "a" }, edit("pool.ts"), { ...pass(), branch: "b" }] as CondensedEvent[], []],
  ["a new branch", [fail(POOL), pass("git checkout -b mend"), edit("pool.ts"), pass()], [`${POOL} <- pool.ts`]],
  ["a new branch, by the events", [{ ...fail(POOL), branch: "a" }, ...[pass("git switch -c b"), edit("pool.ts"), pass()].map((event) => ({ ...event, branch: "b" }))] as CondensedEvent[], [`${POOL} <- pool.ts`]],
  ["back on a new branch's parent", [...on("main", pass("make")), ...on("b", pass("git switch -c b"), fail(POOL), edit("pool.ts"), pass("git commit -am x")), ...on("main", pass("git switch main"), pass())], []],
  ["a new branch, left and entered again", [...on("main", fail(POOL)), ...on("b", pass("git switch -c b")), ...on("main", pass("git switch -")), ...on("b", pass("git switch -"), edit("db.ts"), pass())], [`${POOL} <- db.ts`]],
  ["a fix that a reset threw away", [fail(POOL), edit("a.ts"), pass(), reset("to HEAD"), pass("git reset --hard")], []],
  ...[[], [pass("git reset --hard")], [pass("git reset --hard origin/main")]].map((asked): [string, CondensedEvent[], string[]] => ["a cure after a reset", [fail(POOL), edit("a.ts"), reset("to HEAD"), ...asked, edit("db.ts"), pass()], [`${POOL} <- db.ts`]]),
  ["a reset to another commit", [fail(POOL), reset("to HEAD~1"), pass("git reset --hard HEAD~1"), edit("pool.ts"), pass()], []],
  ...["git clean -fd", "git rm -f pool.ts"].map((command): [string, CondensedEvent[], string[]] => [command, [fail(POOL), file("created", "pool.ts"), pass(command), edit("db.ts"), pass()], [`${POOL} <- db.ts`]]),
  ["a dry run of a clean", [fail(POOL), file("created", "pool.ts"), pass(), pass("git clean -fn")], [`${POOL} <- pool.ts`]],
  ["a lone edit beside an incomplete line", [fail(POOL), pass("cat a …"), edit("ui.ts"), pass()], []],
  ["a pull", [fail(POOL), git("pull"), edit("pool.ts"), pass()], []],
  ["a pull for a push", [fail("error: remote is ahead", "git push"), pass("git pull"), pass("git push")], ["error: remote is ahead <- git pull"]],
  ["a stash in the line", [fail(POOL), edit("pool.ts"), pass("git stash && npm test && git stash pop")], []],
  ["a stash that came back", [fail(POOL), pass("git stash"), git("stash"), edit("x.ts"), pass(), pass("git stash pop"), git("unstash"), edit("x.ts", "new", "old"), edit("db.ts"), pass()], [`${POOL} <- db.ts`]],
  ["a fix that was thrown away", [fail(POOL), edit("db.ts"), pass(), pass("git restore db.ts")], []],
  ["a rewrite that never ran", [fail(POOL), edit("db.ts"), pass(), edit("db.ts", "new", "newer")], []],
  ["too much in between", [fail(POOL), ...Array.from({ length: 300 }, (_none, at) => edit(`${at}.ts`)), pass()], []],
])("%s", (_name, events, expected) => {
  expect(story(events)).toEqual(expected);
});

test("a fix cites the first failure and the pass, and keeps a file's edits in order", () => {
  const events = recorded([fail(POOL), edit("a.ts", "1", "2"), fail(POOL), edit("a.ts", "2", "3"), pass()]);
  expect(findFixes(events).fixes).toMatchObject([{ failure: events[0], files: [{ edits: [events[1], events[3]] }], proof: events[4] }]);
});

test.each<[string, CondensedEvent[]]>([
  ["a try that broke something else", [fail(POOL), edit("a.ts", "1", "qty"), fail("ReferenceError: qty is not defined"), edit("a.ts", "qty", "2"), pass()]],
  ["a try that git threw away", [fail(POOL), edit("a.ts", "1", "3"), pass("git checkout a.ts"), edit("a.ts", "1", "2"), pass()]],
  ["the same, as a watcher sees it", [fail(POOL), edit("a.ts", "1", "3"), pass("git restore ."), edit("a.ts", "3", "1"), edit("a.ts", "1", "2"), pass()]],
  ["a rewrite after the pass", [fail(POOL), edit("a.ts", "1", "eval(2)"), pass(), edit("a.ts", "eval(2)", "2"), pass()]],
  ["a rewrite that failed at first", [fail(POOL), edit("a.ts", "1", "5"), pass(), edit("a.ts", "5", "0"), fail(POOL), edit("a.ts", "0", "2"), pass()]],
])("after %s, the one fix is what stayed", (_name, events) => {
  expect(findFixes(recorded(events)).fixes).toMatchObject([{ error: POOL, files: [{ diff: "@@ -1 +1 @@\n-1\n+2" }], steps: [] }]);
});

test("a rerun is flaky only at once, and with no gap in the record", () => {
  const count = (gapMs: number, gaps: [number, number][]): number => findFixes(recorded([fail(POOL), pass()], gapMs), gaps).flaky.length;
  expect([count(9000, []), count(9000, [[4000, 5000]]), count(600_000, [])]).toEqual([1, 0, 0]);
});

test.each([
  ["user", "six minutes after", 360, 0],
  ["user", "at once", 10, 1],
  ["claude-code", "six minutes after", 360, 0],
  ["claude-code", "at once", 10, 1],
])("a five-minute rerun by %s, begun %s", (agent, _when, waited, count) => {
  // The editor dates a command by its start, and a hook by its end.
  const [failure, proof] = recorded([fail(POOL), pass()], (waited + (agent === "user" ? 4 : 300)) * 1000);
  expect(findFixes([{ ...failure, agent, durationMs: 4000 }, { ...proof, agent, durationMs: 300_000 }] as RecordedEvent[]).flaky).toHaveLength(count);
});

test("a pass weeks later proves nothing", () => {
  expect(findFixes(recorded([fail(POOL), edit("a.ts"), pass()], 5 * 86_400_000))).toEqual({ fixes: [], flaky: [] });
});

test.each<[string | undefined, string, string, boolean]>([
  ["a.test.ts", ASSERTION, "a.ts", true],
  ["a.test.ts", "TypeError: total is not a function", "a.ts", true],
  ["a.test.ts", "Error: Cannot find module './a'", "a.ts", true],
  ["a.ts", "a.ts(1,1): error TS2304: Cannot find name 'timeout'.", "a.ts", true],
  ["a.js", "a.js\n  1:14  error  'y' is not defined  no-undef", "a.js", true],
  ["a.py", "SyntaxError: invalid syntax", "a.py", true],
  [undefined, ASSERTION, "a.ts", false],
  [undefined, "a.ts(1,1): error TS2304: Cannot find name 'x'.", "a.ts", false],
  ["a.ts", "a.ts(1,1): error TS2304: Cannot find name 'x'.", "tsconfig.json", false],
  ["a.test.ts", "Error: Cannot find module 'zod'", "package.json", false],
  ["a.test.ts", " FAIL  a.test.ts > waits\nError: Test timed out in 5000ms.", "a.ts", false],
  ["a.test.ts", "Error: connect ECONNREFUSED 127.0.0.1:5432", "compose.yml", false],
])("after editing %s, %j cured in %s: routine is %s", (before, output, cured, routine) => {
  const events = [...(before ? [edit(before, "1", "2")] : []), fail(output), edit(cured), pass()];
  expect(findFixes(recorded(events)).fixes).toMatchObject([{ routine }]);
});

test.each([
  ["npm test", ASSERTION, true],
  ["cd api && cargo build | tail", "error[E0308]: mismatched types", true],
  ["mvn clean verify", "BUILD FAILURE", true],
  ["npm run db:migrate", POOL, true],
  ["npm run tset", 'npm error Missing script: "tset"', false],
  ["pytets", "bash: pytets: command not found", false],
  ["pytest --fast", "pytest: error: unrecognized arguments: --fast", false],
  ["node -e 'test()'", "ReferenceError: test is not defined", false],
  ["curl localhost:3000/test", "curl: (7) Failed to connect", false],
  ["ls build", "ls: build: No such file or directory", false],
])("%s left failing with %j is worth an action: %s", (command, output, expected) => {
  expect(isWorthAnAction(recorded([fail(output, command)])[0] as RecordedEvent<"exec">)).toBe(expected);
});

test("questions put to memory are no other work", () => {
  const asked: CondensedEvent = { type: "message", role: "user", text: "Have we seen this?", recalled: true };
  expect(findFixes(recorded([fail(POOL), asked, asked, edit("a.ts", "x", "poolTimeout = 9"), pass()], 20 * 60_000)).fixes).toHaveLength(1);
});
