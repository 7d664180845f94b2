import { expect, test } from "vitest";
import { topicsOf } from "../../src/engine/language/claims/topics";
import { errorLineOf } from "../../src/engine/shell/error-lines";
import { outputExcerpt } from "../../src/engine/shell/excerpt";
import { edit, fail, pass, POOL_ERROR, recording, say } from "../support/events";

async function digested(events) {
  const place = await recording(events);
  await place.memory.digest();
  return place;
}

test.each([
  ["a CI runner's log", "[CI/a] ⭐ Run Main Format\n[CI/a]   | Would reformat: app/db.py\n[CI/a]   ❌  Failure - Main Format [12.5ms]\n[CI/a] exitcode '1': failure\n[CI/a] 🏁  Job failed", "Would reformat: app/db.py"],
  ["output with its middle cut out", "start\n\n... [900 characters truncated] ...\n\nb.py:1:2 - error: half\ndb.py:3:4 - error: x is unbound", "db.py:3:4 - error: x is unbound"],
])("the error in %s", (_, output, error) => {
  expect(errorLineOf(outputExcerpt(output, "failed"))).toBe(error);
});

test("telling CI to go on after an error is no fix, and the cure of an earlier error is not said to have made it pass", async () => {
  const { memory, text } = await digested([
    fail("make ci", "Would reformat: app/db.py"),
    pass("ruff format"),
    fail("make ci", POOL_ERROR),
    edit("ci.yml", "run: check", "run: check\n+continue-on-error: true"),
    pass("make ci"),
  ]);
  expect(await memory.fix(POOL_ERROR)).toMatchObject({ fixes: [], flaky: [] });
  expect(text("digest/by_session")).toContain("and got past that after running `ruff format`");
  expect(text("knowledge_base/inbox")).toContain("after further changes it passed");
});

test.each([
  ["skipping the test", [edit("pool.test.ts", "test('pool', () => {", "test.skip('pool', () => {")]],
  ["marking the test as ignored", [edit("pool.rs", "#[test]", "#[test]\n+#[ignore]")]],
  ["a script that edits a try", [edit("pool.ts", "size = 1", "size = 2"), fail("make ci", POOL_ERROR), pass("sed -i 's/size = 2/size = 9/' pool.ts")]],
])("%s gives no fix", async (_, between) => {
  const { memory } = await digested([fail("make ci", POOL_ERROR), ...between, pass("make ci")]);
  expect((await memory.fix(POOL_ERROR)).fixes).toEqual([]);
});

test("a try that a formatter went over is not shown as part of the fix", async () => {
  const edits = [edit("pool.ts", "size = a", "size = all['b']"), edit("pool.ts", 'size = all["b"];', 'size = all["c"];')];
  const { memory } = await digested([fail("make ci", POOL_ERROR), ...edits, pass("make ci")]);
  expect((await memory.fix(POOL_ERROR)).fixes).toMatchObject([{ diffs: [{ path: "pool.ts", diff: "" }] }]);
});

test("a summary names the request that took the work, and the reply before the thanks", async () => {
  const { text } = await digested([
    say("user", "Commit my pending changes."),
    pass("git commit -am wip"),
    say("user", "Add retries to the upload queue."),
    ...Array.from({ length: 10 }, (_, at) => edit(`src/part-${at}.ts`, "a", "b")),
    say("assistant", "The upload queue now retries three times."),
    say("user", "Great, thanks!"),
    say("assistant", "You're welcome! The old changes went into a commit."),
  ]);
  expect(text("digest/by_session")).toMatch(/Wanted: Add retries to the upload queue[^]*Ended: The upload queue now retries/);
});

test("one common word in two claims is no topic", () => {
  const claims = ["Backups go to the directory.", "A lock is in the directory.", "Logs fill the directory."];
  expect(topicsOf(claims.slice(0, 2))).toEqual([]);
  expect(topicsOf(claims)).toMatchObject([{ name: "directory" }]);
});
