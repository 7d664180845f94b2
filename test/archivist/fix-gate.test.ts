import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { findLeads } from "../../src/engine/fixes/error-index";
import { assembleServices } from "../../src/engine/services";
import { edit, fail, pass, POOL_ERROR, POOL_STORY, recording, START, timed } from "../support/events";

const GATE = "memory/.meta/local/error-index-202602.txt";
const [FAILURE, EDIT, PASS] = POOL_STORY;
/** Enough for the gate to save its notes. */
const FILLER = Array.from({ length: 60 }, (_, at) => pass(`make target-${at} ${"part ".repeat(50)}`));

/** Whether the gate opens, and whether the look-up finds a fix, which must be the same from the gate's leads. */
async function answers(place, error = POOL_ERROR) {
  const found = await findLeads(error, await assembleServices({ workspace: place.root, runtimeDir: "" }));
  const result = await place.memory.fix(error);
  expect(await place.memory.fix(error, undefined, JSON.parse(JSON.stringify(found)))).toEqual(result);
  return [found?.leads.length !== 0, result.fixes.length > 0];
}

test.each([
  ["no records", [], false],
  ["a failure alone", [FAILURE, EDIT], false],
  ["a pass before it", [PASS, EDIT, FAILURE], false],
  ["a pass before it in the same second", [PASS, FAILURE].map((event) => ({ ...event, time: new Date(START).toISOString() })), false],
  ["a pass of another command", [FAILURE, EDIT, pass("make")], false],
  ["a fix", POOL_STORY, true],
  ["a fix within a second", POOL_STORY.map((event) => ({ ...event, time: new Date(START).toISOString() })), true],
  ["a fix across agents", POOL_STORY.map((event, at) => ({ ...event, agent: `agent${at}` })), true],
  ["a wider pass", [fail("npx vitest run a.test.ts", POOL_ERROR), EDIT, pass("npm test")], true],
  ["a pass in a longer line", [FAILURE, EDIT, pass("npm run lint && npm run test")], true],
])("with %s", async (_, events, isFixed) => {
  expect(await answers(await recording(events))).toEqual([isFixed, isFixed]);
});

test.each([
  [POOL_ERROR, "pool timeout", true],
  ["Error: Cannot find module 'a'", "Error: Cannot find module 'b'", false],
  ["Error: import stopped with 12000 broken order rows", "Error: import stopped with 7 broken order rows", true],
  ["Error: upstream order service answered 503", "Error: upstream order service answered 404", false],
  ["AssertionError: expected 3000 to be 4000", "AssertionError: expected 3000 to be 4000", true],
  ["AssertionError: expected 3000 to be 4000", "AssertionError: expected 4000 to be 3000", false],
  ["Error: Schlüssel größe fehlt", "\x1b[31mError: Schlüssel größe fehlt\x1b[0m", true],
  ["Error: no account for ada@shop.io in billing", "Error: no account for bob@shop.io in billing", true],
])("hashes match as words do: %s, %s", async (known, asked, isFixed) => {
  expect(await answers(await recording([fail("npm test", known), EDIT, PASS]), asked)).toEqual([isFixed, isFixed]);
});

test("its notes follow what is appended, edited by hand and deleted", async () => {
  const place = await recording([...FILLER, FAILURE, EDIT]);
  expect(await answers(place)).toEqual([false, false]);
  expect(place.read(GATE)).not.toMatch(/pool|timeout|make/);
  await place.memory.observe(timed([PASS], START + 700_000));
  expect(await answers(place)).toEqual([true, true]);
  const [path] = place.paths("raw");
  place.write({ [path]: place.read(path).replace("pool timeout", "disk is full").replaceAll("\n", "\r\n") });
  expect([await answers(place), await answers(place, "Error: disk is full")]).toEqual([[false, false], [true, true]]);
  rmSync(place.file(path));
  expect(await answers(place, "Error: disk is full")).toEqual([false, false]);
});

test.each([
  ["cut short", (text) => text.slice(0, 100)],
  ["changed", (text) => text.replace(/"key":\d/, '"key":99')],
  ["of another shape", () => "{}"],
])("notes that are %s are made again", async (_, damage) => {
  const place = await recording([...FILLER, ...POOL_STORY]);
  // A file that has only just changed gets no stamp.
  await sleep(30);
  await answers(place);
  const notes = place.read(GATE);
  place.write({ [GATE]: damage(notes) });
  expect(await answers(place)).toEqual([true, true]);
  expect(place.read(GATE)).toBe(notes);
});

test("a word that is denied later is masked on both sides", async () => {
  const place = await recording([...FILLER, fail("npm test", "Error: tenant bluebird has no quota"), edit("a.ts", "1", "2"), PASS]);
  await answers(place);
  place.write({ ".vscode/settings.json": '{"memory.redaction.deny":["bluebird"]}' });
  expect(await answers({ ...place, memory: await place.open() }, "Error: tenant bluebird has no quota")).toEqual([true, true]);
});

test("an erasure takes the notes with it", async () => {
  const place = await recording([...FILLER, ...POOL_STORY]);
  await answers(place);
  await place.memory.erase({ matching: "pool timeout", confirmed: true });
  expect(place.list()).not.toContain(GATE);
  expect(await answers(place)).toEqual([false, false]);
});
