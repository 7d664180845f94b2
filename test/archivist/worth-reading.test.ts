import { expect, test } from "vitest";
import { edit, fail, pass, POOL_ERROR, POOL_STORY, recording, say, START } from "../support/events";

async function digested(events, options?) {
  const place = await recording(events, options);
  await place.memory.digest();
  return place;
}
const items = (text) => text.match(/(?<=^- \[ \] ).*?(?= \(\[)/gm) ?? [];

test("a digest names each task and how it ended, and a plan by its title", async () => {
  const { text, memory } = await digested([
    say("user", "Implement the following plan:\n\n# Plan: Retry failed uploads\n\n## Context\nThe queue drops them."),
    edit("src/queue.ts", "a", "b"),
    say("assistant", "Uploads are now retried three times."),
    say("user", "Rename the billing module"),
    say("assistant", "Shall I rename its tests too?"),
    say("user", "yes, go on"),
    edit("src/billing.ts", "a", "b"),
  ]);
  expect(text("digest/by_session")).toMatch(/- Retry failed uploads → Uploads are now retried three times\.[^]*- Rename the billing module → /);
  expect(text("digest")).not.toContain("following plan");
  expect((await memory.sessions()).sessions[0].topic).toBe("Retry failed uploads");
});

test("a model's tasks make the summary, the timeline, the topic and the context", async () => {
  const { text, memory } = await digested([say("user", "uh, the upload thing drops files"), edit("src/queue.ts", "a", "b"), say("assistant", "The queue retries each upload now.")]);
  const { batch } = await memory.nextBatch();
  const task = { task: "Stop the upload queue dropping files", outcome: "it retries each upload", cites: [1, 3] };
  await memory.applyBatch(JSON.stringify({ batch, add: [], sessions: [{ tasks: [task], left: [] }] }));
  expect(text("digest/by_session")).toMatch(/Wanted: Stop the upload queue dropping files \([^]*Ended: it retries each upload/);
  expect(text("digest/timeline")).toContain("Stop the upload queue dropping files: it retries each upload");
  expect((await memory.sessions()).sessions[0].topic).toBe(task.task);
  expect((await memory.context({ query: "upload" })).text).toContain(task.task);
});

test("action items are what was said to be left, and the last to-do list's open items", async () => {
  const { text } = await digested([
    { type: "todo", open: ["Write the parser", "Document the flags"] },
    say("assistant", "You will need to restart the server. TODO: rotate the staging certificate"),
    { type: "todo", open: ["Document the flags"], done: ["Write the parser"] },
  ]);
  expect(items(text("insights/action_items")).sort()).toEqual(["Document the flags", "rotate the staging certificate"]);
});

test("a check that failed before the work was committed is no action item", async () => {
  const failed = fail("npm test | tail -3", "   12 pass\n   2 fail\n   40 expect() calls");
  expect(items((await digested([failed])).text("insights/action_items"))).toEqual(["`npm test | tail -3` was left failing with `2 fail`."]);
  const { text } = await digested([failed, pass("git commit -am 'Round totals'")]);
  expect(items(text("insights"))).toEqual([]);
  expect(text("digest")).not.toContain("left failing");
});

test.each([
  [13, 2],
  [15, 0],
])("after %i days, %i action items are left", async (days, left) => {
  const now = new Date(START + days * 86_400_000).toISOString();
  const { text } = await digested([say("user", "TODO: rotate the staging certificate"), fail("npm test", POOL_ERROR)], { now });
  expect(items(text("insights/action_items"))).toHaveLength(left);
});

test.each([
  ["the whole suite passes", [pass("pytest")], 0],
  ["work goes on and another check passes", [edit("a.py", "1", "2"), pass("make check")], 0],
  ["only another check passes", [pass("ruff check")], 1],
])("a failing test file, when %s", async (_, later, left) => {
  const { text } = await digested([fail("pytest tests/cart.py", "AssertionError: 1 != 2"), ...later]);
  expect(items(text("insights/action_items"))).toHaveLength(left);
});

test("a fix is no key finding, and gets a note only when it may be needed again", async () => {
  const error = "TypeError: Cannot read properties of undefined (reading 'total')";
  const { text, paths, memory } = await digested([...POOL_STORY, fail("make check", error), edit("src/cart.ts", "x.total", "x?.total"), pass("make check")]);
  expect([text("insights/key_findings"), paths("knowledge_base/inbox")]).toEqual(["", [expect.stringContaining("pool-timeout")]]);
  expect((await memory.fix(error)).fixes).toHaveLength(1);
});
