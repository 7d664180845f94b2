import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { Consent } from "../../src/engine/capture/consent";
import { keepOutPeriod } from "../../src/engine/erase/keep-out";
import { asksFor } from "../../src/engine/shell/git-command";
import { Layout, realWorkspace } from "../../src/engine/store/layout";
import { edit, fail, pass, POOL_ERROR, recording, say, START, timed } from "../support/events";

const DAY = 86_400_000;

test("a hidden command is a gap, and leaves no text", async () => {
  const { memory, everything } = await recording([fail("npm test", POOL_ERROR), pass(" ./unlock-vault"), pass("npm test")]);
  expect(await memory.fix(POOL_ERROR)).toMatchObject({ fixes: [], flaky: [] });
  expect(everything()).not.toContain("unlock-vault");
});

test.each([".env", "prod.env"])("a rerun after an edit of %s is not flaky", async (name) => {
  const { memory, file } = await recording([], { files: { [name]: "POOL=20" } });
  utimesSync(file(name), new Date(START + 5000), new Date(START + 5000));
  await memory.observe(timed([fail("npm test", POOL_ERROR), pass("npm test")]));
  expect((await memory.fix(POOL_ERROR)).flaky).toEqual([]);
});

test("a rewound edit is a gap, and what git did stays", async () => {
  const rewound = [say("user", "Try it"), edit("db.ts", "2", "20"), { type: "git", operation: "commit", message: "Grow it" }];
  const rewind = { type: "rewind", since: new Date(START + 10_000).toISOString() };
  const events = [fail("npm test", POOL_ERROR), ...rewound, rewind, edit("ui.ts", "red", "blue"), pass("npm test")];
  const { memory, text } = await recording(events.map((event) => ({ ...event, session: "s" })));
  expect((await memory.fix(POOL_ERROR)).fixes).toEqual([]);
  expect(text("raw")).toContain("Grow it");
  expect(text("raw")).not.toContain("db.ts");
});

test.each(["during a pause", "erased"])("a session retells nothing that was %s, however long ago", async (reason) => {
  const { memory, root } = await recording([say("user", "Begin", { session: "old" })], { now: new Date(START + 6 * DAY).toISOString() });
  const layout = new Layout(realWorkspace(root), "memory");
  const [from, until] = [new Date(START + DAY), new Date(START + DAY + 60_000)];
  const consent = new Consent(layout.localRoot, { enableObservations: true });
  if (reason === "erased") keepOutPeriod(layout, from.getTime(), until);
  else for (const time of [from, until]) consent.change({ paused: time === from }, time);
  const retell = async (session, ...first) => {
    const events = [...first, { type: "summary", text: "We sized the pool." }, { type: "todo", open: ["Size the pool"], done: [] }];
    return (await memory.observe(timed(events.map((event) => ({ ...event, session })), START + 5 * DAY))).reasons;
  };
  expect([await retell("old"), await retell("unknown"), await retell("new", say("user", "Begin"))]).toEqual([{ [reason]: 2 }, { [reason]: 2 }, {}]);
});

test.each([
  ['git commit -m "add merge sort"', ["commit"]],
  ["git -C api stash pop", ["unstash"]],
  ['git stash push -m "before rebase work"', ["stash"]],
  ["git checkout -- a.ts", []],
  ["git checkout release/1.x", ["switch"]],
  ["git checkout -b next", ["switch"]],
  ["git merge --abort", ["merge", "reset"]],
  ["gh pr checkout 4", ["switch"]],
  ['gh pr create --title "do not merge yet"', []],
])("%s asks git for %j", (command, expected) => {
  const operations = ["switch", "stash", "unstash", "rebase", "merge", "pull", "reset", "commit"] as const;
  expect(operations.filter((operation) => asksFor({ type: "exec", command }, operation))).toEqual(expected);
});
