import { cpSync, readFileSync, rmSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { isDigestDue } from "../../src/engine/digest/due";
import { Catalog } from "../../src/engine/index/catalog";
import { assembleServices } from "../../src/engine/services";
import { edit, fail, pass, POOL_ERROR, POOL_STORY, recording, say, START, timed } from "../support/events";
import { workspace } from "../support/workspace";

vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  return { ...fs, readFileSync: vi.fn(fs.readFileSync) };
});

const DAY = 86_400_000;
const NOW = new Date(START + 400 * DAY).toISOString();
const HOUR = DAY / 24;
const MADE = /^(digest|insights|knowledge_base\/inbox|\.meta\/local\/(digested|fixes|outlines|generated|error-index|last-run))/;
const STATE = "memory/.meta/local/generated.json";
const errorOf = (name) => `Error: the ${name} ledger has no opening balance`;
const session = (name, day, more = [], agent = "codex") =>
  timed([say("user", `Repair the ${name} report`), fail("npm test", errorOf(name)), edit(`src/${name}.ts`, "open: 0", "open: 1"), pass("npm test"), ...more, say("assistant", `The ${name} report adds up now.`)], START + day * DAY).map((event) => ({ ...event, agent, session: name }));

/** As a command does it: in a memory that has opened nothing yet. */
async function once(place, work) {
  const memory = await place.open({ now: NOW });
  return work(memory).finally(() => memory.close());
}
const digest = (place) => once(place, (memory) => memory.digest());

function documents(place) {
  const paths = place.list("memory").filter((path) => /^(digest|insights|knowledge_base)\/.*\.md$/.test(path));
  return Object.fromEntries(paths.map((path) => [path, place.read(`memory/${path}`).replace(/^update_count: .*\n/m, "")]));
}

async function expectAsFromScratch(place) {
  const { records, fixes } = await digest(place);
  const copy = workspace();
  cpSync(place.file("memory"), copy.file("memory"), { recursive: true, preserveTimestamps: true });
  for (const name of copy.list("memory").filter((each) => MADE.test(each))) rmSync(copy.file(`memory/${name}`), { recursive: true, force: true });
  // With the whole index open, which is the other way to know the notes.
  expect(await once(copy, (memory) => memory.status().then(() => memory.digest()))).toMatchObject({ records, fixes });
  expect(documents(place)).toEqual(documents(copy));
}

test("after each kind of change, the digests are those of a run from scratch", async () => {
  const place = await recording();
  const observe = (events) => once(place, (memory) => memory.observe(events));
  const recordOf = (name) => place.paths("raw").find((path) => place.read(path).includes(`the ${name} report`));
  const idOf = async (memory, query, layer) => (await memory.search({ query })).hits.find((hit) => hit.layer === layer && hit.text.includes(query)).id;
  const steps = {
    first: () => observe([...session("amber", 0, [say("user", "Never edit files in vendor/.")]), ...session("birch", 1), ...session("cedar", 398, [say("user", "TODO: rotate the staging certificate")])]),
    "another agent agrees": () => observe(session("dune", 399, [say("user", "Never edit files in vendor/."), fail("make lint", POOL_ERROR)], "claude-code")),
    "a pass in a later session": () => observe(session("elm", 399.01, [edit("src/pool.ts", "max: 2", "max: 20"), pass("make lint")])),
    "a session later that day": () => observe(session("fir", 399.3)),
    "an earlier session has the same bug": () => observe(session("birch", -9).map((event) => ({ ...event, session: "early" }))),
    "a record is edited": () => place.write({ [recordOf("amber")]: place.read(recordOf("amber")).replace("adds up now", "is whole again") }),
    "a message is forgotten": () => once(place, async (memory) => memory.forget({ id: await idOf(memory, "Repair the cedar report", "raw") })),
    "a fix is wrong": () => once(place, async (memory) => memory.markFix({ id: (await memory.fix(errorOf("dune"))).fixes[0].id, wrong: true })),
    "an old cure is edited": () => place.write({ [recordOf("amber")]: place.read(recordOf("amber")).replace("open: 1", "open: 7") }),
    "the bookkeeping is laid out afresh": () => {
      place.write({ [STATE]: JSON.stringify(JSON.parse(place.read(STATE)), undefined, 2) });
      return observe(session("gum", 200));
    },
    "digests are deleted": () => [place.paths("digest/by_session")[1], "memory/digest/timeline.md"].forEach(place.remove),
    "what was kept is damaged": () => {
      for (const folder of ["digested", "fixes"]) for (const name of place.list(`memory/.meta/local/${folder}`)) place.write({ [`memory/.meta/local/${folder}/${name}`]: "{" });
      place.remove("memory/digest/by_session");
    },
    "the months are damaged": () => {
      for (const name of place.list("memory/.meta/local").filter((each) => /^(outlines|error-index)/.test(each))) place.write({ [`memory/.meta/local/${name}`]: '{"rows":[null]}' });
      place.remove("memory/digest/by_session");
    },
    "text is erased": () => once(place, (memory) => memory.erase({ matching: "elm ledger", confirmed: true })),
    "a record is deleted": () => place.remove(recordOf("amber")),
  };
  for (const [name, step] of Object.entries(steps)) {
    const before = JSON.stringify(documents(place));
    await step();
    await expectAsFromScratch(place).catch((error) => Promise.reject(Object.assign(error, { message: `${name}: ${error.message}` })));
    if (!/damaged|digests are/.test(name)) expect(JSON.stringify(documents(place)), name).not.toBe(before);
  }
  expect(place.everything()).not.toContain("elm ledger");
});

test("a digest and a look-up open no index, and read nothing of an unrelated session", async () => {
  const place = await recording();
  await once(place, (memory) => memory.observe([...session("amber", 0), ...session("birch", 30)]));
  await digest(place);
  const load = vi.spyOn(Catalog.prototype, "load");
  onTestFinished(() => load.mockRestore());
  const filesReadBy = async (work) => {
    vi.mocked(readFileSync).mockClear();
    await work();
    return vi.mocked(readFileSync).mock.calls.map(([file]) => String(file).replaceAll("\\", "/"));
  };
  await once(place, (memory) => memory.observe(session("cedar", 60)));
  const read = await filesReadBy(async () => expect((await once(place, (memory) => memory.fix(errorOf("birch")))).fixes).toHaveLength(1));
  expect(read.filter((file) => /local\/fixes\//.test(file))).toEqual([expect.stringContaining(`${Math.floor(START / DAY) + 30}.json`)]);
  expect((await once(place, (memory) => memory.fix(errorOf("cedar")))).fixes).toHaveLength(1);
  // A file that has only just changed is not trusted to stay so.
  await sleep(30);
  expect(await digest(place)).toMatchObject({ records: 3, analysed: 1, fixes: 3 });
  const idle = await filesReadBy(async () => expect(await digest(place)).toMatchObject({ records: 3, analysed: 0, fixes: 3, written: [] }));
  expect(idle.filter((file) => /local\/(fixes|digested)\//.test(file))).toEqual([]);
  expect(load).not.toHaveBeenCalled();
});

test("one more session leaves other months' bookkeeping as it is, and does not search its day again", async () => {
  const place = await recording();
  const busy = Array.from({ length: 500 }, (_, at) => ({ ...edit(`src/${at}.ts`, "0", "1"), agent: "codex", session: "busy", time: new Date(START + 90 * DAY + 4 * HOUR + at * 1000).toISOString() }));
  await once(place, (memory) => memory.observe([...session("amber", 0), ...session("birch", 90), ...busy]));
  await sleep(30);
  await digest(place);
  const monthly = () => place.list("memory/.meta/local").filter((name) => /^(outlines|error-index|fixes\/month)/.test(name));
  const versionOf = (name) => String(statSync(place.file(`memory/.meta/local/${name}`)).mtimeMs);
  const before = new Map(monthly().map((name) => [name, versionOf(name)]));
  await once(place, (memory) => memory.observe(session("cedar", 90.4)));
  const birch = place.paths("raw").find((path) => place.read(path).includes("the birch report"));
  vi.mocked(readFileSync).mockClear();
  expect(await digest(place)).toMatchObject({ analysed: 1, fixes: 3 });
  expect(vi.mocked(readFileSync).mock.calls.map(([file]) => file)).not.toContain(place.file(birch));
  expect(monthly().filter((name) => versionOf(name) === before.get(name))).toEqual(["error-index-202602.txt", "fixes/month-683.json", "outlines-202602.json"]);
});

test("a fix is found once, whatever the hour of its failure and its pass", async () => {
  const story = (hour) => timed([fail(`make part${hour}`, errorOf(`part${hour}`)), edit(`src/part${hour}.ts`, "open: 0", "open: 1"), pass(`make part${hour}`)]);
  const events = Array.from({ length: 24 }, (_, hour) =>
    story(hour).map((event, at) => ({ ...event, session: `at-${hour}`, time: new Date(START + hour * HOUR + (at - 1 - (hour % 2)) * 1000).toISOString() })),
  );
  const place = await recording(events.flat());
  expect(await digest(place)).toMatchObject({ fixes: 24 });
});

test("a digest is due after an event, and again when its session has gone idle", async () => {
  const place = await recording(POOL_STORY, { now: new Date(START + 60_000).toISOString() });
  const isDue = async (after) => isDigestDue(await assembleServices({ workspace: place.root, now: new Date(START + after).toISOString() }));
  expect(await isDue(60_000)).toBe(true);
  await place.memory.digest();
  expect([await isDue(60_000), await isDue(DAY)]).toEqual([false, true]);
  await place.memory.observe(timed([pass("make")], START + 50_000));
  expect(await isDue(60_000)).toBe(true);
});

const on = (branch, ...events) => events.map((event) => ({ ...event, branch }));
const [FAILURE, EDIT, PASS] = POOL_STORY;

test.each([
  ["the same branch", on("main", FAILURE, EDIT, PASS), true],
  ["another branch", [...on("work", FAILURE), ...on("main", PASS)], false],
  ["another branch, in a later session", [...on("work", FAILURE), ...on("main", { ...EDIT, session: "b" }, { ...PASS, session: "b" })], false],
  ["a branch that was made from it", [...on("main", FAILURE), ...on("work", pass("git switch -c work"), EDIT, PASS)], true],
  ["the branch that it was made from", [...on("main", EDIT), ...on("work", pass("git switch -c work"), FAILURE), ...on("main", PASS)], false],
])("action items and fixes agree on whether a pass on %s settles a failure", async (_, events, isSettled) => {
  const { memory, text } = await recording(events);
  const { fixes } = await memory.digest();
  expect([fixes > 0, !text("insights").includes("left failing")]).toEqual([isSettled, isSettled]);
});
