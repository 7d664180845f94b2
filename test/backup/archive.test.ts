import { appendFileSync, readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { putBack } from "../../src/engine/backup/put-back";
import { parseEvents } from "../../src/engine/records/record-format";
import { Layout } from "../../src/engine/store/layout";
import { contentHash } from "../../src/platform/hashes";
import { LATER, pass, POOL_ERROR, POOL_STORY, recording, say, START, timed } from "../support/events";
import { answerTo, LESSON_SESSION, LESSONS } from "../support/lessons";
import { texts, workspace } from "../support/workspace";

const TODOS = (...tasks) => [...POOL_STORY, ...tasks.map((task) => say("user", `TODO: ${task}`))];
const ACTIONS = "memory/insights/action_items.md";

async function backedUp(files) {
  const place = await recording(TODOS("rotate the kestrel certificates"), { files });
  await place.memory.digest();
  const file = workspace().file("b.zip");
  return { ...place, zip: file, backUp: () => place.memory.backup(file) };
}

test.each(["ledger", "shared"])("a restore merges the %s file under its own lock", async (lock) => {
  const layout = new Layout(workspace().root, "memory");
  const name = layout.pathOf(lock === "ledger" ? layout.ledgerFile : layout.localFile("shared.json")).replace("memory/", "");
  let beside = [];
  const read = () => ((beside = readdirSync(layout.localFile())), Buffer.from("{}"));
  await putBack([{ name, read, modified: new Date(START) }], layout);
  expect(beside).toContainEqual(expect.stringMatching(`^.${lock}.*lock$`));
});

test("a backup moves notes, records, fixes and decisions to another machine, with a note's date", async () => {
  const from = await backedUp({ "memory/连接池 notes.md": "The heron pool holds twenty.\n", "memory/MEMORY.md": "- Short commits.\n", "memory/tool.py": "print()\n", "memory/sizes.csv": "pool,20\n", "memory/.obsidian/plugins/sync/data.json": "{}" });
  utimesSync(from.file("memory/连接池 notes.md"), 1_700_000_000, 1_700_000_000);
  await from.memory.forget({ id: (await from.memory.search({ query: "kestrel", layer: "raw" })).hits[0].id });
  await from.backUp();
  const to = workspace();
  expect(to.run(["restore", from.zip, "--now", LATER]).stdout).toMatch(/^Restored \d+ files/);
  expect(to.json(["search", "heron"]).hits[0]).toMatchObject({ path: "memory/连接池 notes.md", timestamp: "2023-11-14T22:13:20.000Z" });
  expect([to.json(["fix", POOL_ERROR]).fixes.length, to.json(["search", "kestrel"]).hits]).toEqual([1, []]);
  expect([to.read("memory/raw/.gitignore"), to.list("memory").includes("tool.py"), to.json(["status"]).capture.state]).toEqual(["*\n", false, "unasked"]);
  expect([to.read("memory/sizes.csv"), to.list("memory").includes(".obsidian")]).toEqual(["pool,20\n", false]);
  expect(to.run(["restore", from.zip, "--now", LATER]).stdout).toBe("Nothing was missing.\n");
  if (process.platform !== "win32") expect(statSync(from.zip).mode & 0o077).toBe(0);
});

test("restoring into a memory that has moved on keeps both sides' text and edits", async () => {
  const from = await backedUp({ "memory/plan.md": "Ship in May.\n" });
  from.write({ [ACTIONS]: `${from.read(ACTIONS).replace("- [ ]", "- [x]")}\n- [ ] Call about the osprey\n` });
  await from.backUp();
  const to = await recording([], { files: { "memory/plan.md": "Ship in June.\n" } });
  await to.memory.observe(timed(TODOS("renew the egret licence"), START + 3_600_000));
  await to.memory.digest();
  appendFileSync(to.file(ACTIONS), "\n- [ ] Book the stork room\n");
  const { beside } = await to.memory.restore({ file: from.zip });
  expect((await texts(to.memory, "ship")).sort()).toEqual(["Ship in June.", "Ship in May."]);
  expect(beside).toEqual([expect.stringMatching(/^memory\/plan\.restored-\w{4}\.md$/)]);
  const ticks = () => ["kestrel", "osprey", "egret", "stork"].map((bird) => to.read(ACTIONS).match(new RegExp(`\\[.\\](?=.*${bird})`, "g")));
  expect(ticks()).toEqual([["[x]"], ["[ ]"], ["[ ]"], ["[ ]"]]);
  expect(await to.memory.restore({ file: from.zip })).toEqual({ restored: [], beside: [] });
});

const CHAT = ["Fix the heron pool", "Use sesame at the gate\n\n## Not a heading", "Open the postern", "Ship the egret"].map((text) => say("user", text, { session: "s" }));
const eventsOf = (place) => place.paths("raw").map((path) => parseEvents(place.read(path).split("\n")).map(({ event }) => event.text));

test.each([{ matching: "sesame" }, { matching: "egret" }, { matching: "kiwi-branch" }, { since: new Date(START + 10_000).toISOString() }])("a backup from before erasing %j gives the record back as it was", async (request) => {
  const place = await recording(CHAT.map((event) => ({ ...event, branch: "kiwi-branch" })));
  const [file, before] = [workspace().file("b.zip"), place.text("raw")];
  await place.memory.backup(file);
  await place.memory.erase({ ...request, confirmed: true });
  expect(place.text("raw")).not.toBe(before);
  expect([(await place.memory.restore({ file })).beside, place.text("raw")]).toEqual([[], before]);
  expect(await place.memory.restore({ file })).toEqual({ restored: [], beside: [] });
});

test("a field that only the backup's record has is not lost", async () => {
  const place = await recording(CHAT);
  const [file, [path]] = [workspace().file("b.zip"), place.paths("raw")];
  const plain = place.read(path);
  place.write({ [path]: plain.replace("\n", "\nticket: PAY-12\n") });
  await place.memory.backup(file);
  place.write({ [path]: plain });
  expect(place.read((await place.memory.restore({ file })).beside[0])).toContain("ticket: PAY-12");
});

test("a record that has changed on both sides holds each event once", async () => {
  const here = await recording(CHAT);
  const [first, second] = ["a.zip", "b.zip"].map(workspace().file);
  await here.memory.backup(first);
  const there = await recording([]);
  await there.memory.restore({ file: first });
  const goOn = (place, text, more) => place.memory.observe(timed([say("user", text, { session: "s", ...more })], START + 60_000));
  await goOn(here, "Ring the stork", { tokens: 5 });
  await goOn(there, "Ring the crane");
  await here.memory.erase({ matching: "postern", confirmed: true });
  await there.memory.erase({ matching: "sesame", confirmed: true });
  await there.memory.backup(second);
  for (const file of [second, first]) expect((await here.memory.restore({ file })).beside).toEqual([]);
  expect(eventsOf(here)).toEqual([[...CHAT.map(({ text }) => text), "Ring the stork", "Ring the crane"]]);
});

test("restoring joins what models have learnt on both sides, and the gaps in both records", async () => {
  const [from, to] = await Promise.all(
    [0, 2].map(async (nth) => {
      const place = await recording([]);
      await place.memory.observe(timed([pass(" ./hidden"), ...LESSON_SESSION].map((event) => ({ ...event, session: `s${nth}` })), START + nth * 3_600_000));
      const answer = answerTo((await place.memory.nextBatch()).prompt);
      await place.memory.applyBatch(JSON.stringify({ ...answer, add: [answer.add[nth]] }));
      return place;
    }),
  );
  const file = workspace().file("b.zip");
  await from.memory.backup(file);
  await to.memory.restore({ file });
  await to.memory.digest();
  expect((await to.memory.lessons()).map(({ text }) => text).sort()).toEqual([LESSONS.cents, LESSONS.courier]);
  expect(JSON.parse(to.read("memory/.meta/local/gaps.json"))).toEqual([START, START + 7_200_000]);
  expect((await to.memory.restore({ file })).restored).toEqual([]);
});

test("a restore into a new clone is not taken for an upgrade, which would retire outdated notes for good", async () => {
  const from = await recording([say("user", "From now on, always install with pnpm.")]);
  await from.memory.digest();
  const file = workspace().file("b.zip");
  await from.memory.backup(file);
  const to = workspace();
  const memory = await to.open({ now: LATER, settings: { enableSummaries: false } });
  await memory.restore({ file });
  await memory.erase({ matching: "pnpm", confirmed: true });
  expect(to.list("memory/knowledge_base/inbox")).toEqual([".gitignore"]);
});

const holdingOnly = (name, version = 1) =>
  zipSync({ [`memory/${name}`]: strToU8("x"), "workspace-memory.json": strToU8(JSON.stringify({ version, files: { [name]: { hash: contentHash("x"), modified: 1 } } })) });

test.each([
  ["cut short", (zip) => zip.subarray(0, zip.length / 2), "is not a backup, or is cut short"],
  ["another zip", () => zipSync({ "a.txt": strToU8("a") }), "is not a backup"],
  ["changed", (zip) => zipSync({ ...unzipSync(zip), "memory/plan.md": strToU8("Other") }), 'is damaged at "plan.md"'],
  ["of a later format", () => holdingOnly("a.md", 99), "has format 99"],
  ...["../a.md", "raw/../../a.md", "raw\\..\\..\\a.md", "/a.md", "C:/a.md", "raw/.git/config", "raw/.gitignore", "run.sh"].map((name) => [`naming ${name}`, () => holdingOnly(name), "is damaged"]),
])("a backup that is %s is refused whole", async (_, change, message) => {
  const from = workspace({ "memory/plan.md": "Ship in May.\n" });
  await (await from.open()).backup(from.file("b.zip"));
  from.write({ "b.zip": change(readFileSync(from.file("b.zip"))) });
  const to = workspace();
  await expect((await to.open()).restore({ file: from.file("b.zip") })).rejects.toThrow(message);
  expect(to.list()).toEqual([]);
});

test("a backup replaces an earlier backup, and no other file", () => {
  const place = workspace({ "memory/plan.md": "Ship in May.\n", "notes.txt": "mine" });
  for (const file of ["b.zip", "b.zip"]) expect(place.json(["backup", file]).files).toBe(1);
  expect([place.run(["backup", "notes.txt"]).status, place.read("notes.txt")]).toEqual([2, "mine"]);
});

test("a new clone's backup does not replace one whose records it lacks", async () => {
  const from = await backedUp();
  await from.backUp();
  const [good, clone] = [readFileSync(from.zip), workspace({ "memory/plan.md": "Ship in May.\n" })];
  expect(clone.run(["backup", from.zip])).toMatchObject({ status: 2, stderr: expect.stringContaining("that this memory lacks") });
  expect(readFileSync(from.zip)).toEqual(good);
  clone.json(["restore", from.zip]);
  expect(clone.run(["backup", from.zip]).status).toBe(0);
});

test.each([
  [true, { Dockerfile: "FROM node\nCOPY . .\n" }],
  [true, { "api.Dockerfile": 'from node\r\ncopy --chown=app \\\r\n  ["./", "/app"]\r\n' }],
  [true, { Containerfile: "ADD memory /app/memory\n" }],
  [true, { Dockerfile: "COPY . .\n", ".dockerignore": "raw\nnode_modules\n" }],
  [true, { Dockerfile: "COPY . .\n", ".dockerignore": "memory\n.storage\n", "Dockerfile.dockerignore": "" }],
  [false, { Dockerfile: "COPY . .\n", ".dockerignore": "\ufeff./memory/\r\n.storage\r\n" }],
  [false, { Dockerfile: "COPY . .\n", ".dockerignore": "*\n!src\n" }],
  [false, { Dockerfile: "COPY src package.json ./\nCOPY --from=build . .\n# COPY . .\n" }],
])("a Dockerfile's warning is given (%s), at most once, for %j", async (isGiven, files) => {
  const memory = await workspace(files).open();
  await memory.init();
  expect([await memory.dockerCaution(), await memory.dockerCaution()]).toEqual([isGiven ? expect.stringContaining("memory/raw, memory/digest") : undefined, undefined]);
});

test.each(["init", "resume", "observe"])("`memory %s` gives the warning, which names the spare copy too", async (command) => {
  const place = workspace({ Dockerfile: "COPY . .\n", ".dockerignore": "memory\n.storage\n" });
  place.git("init");
  expect(place.run([command]).stderr).toMatch(/\.dockerignore: \.git\/workspace-memory$/m);
});

test.skipIf(process.platform === "win32")("a note with a colon in its name is carried, and so is its image", () => {
  const [from, to] = [workspace({ "memory/ADR 7: queues.md": "![](queue.png)\n", "memory/queue.png": "png" }), workspace()];
  from.json(["backup", "b.zip"]);
  expect(to.json(["restore", from.file("b.zip")]).restored).toEqual(["memory/ADR 7: queues.md", "memory/queue.png"]);
});

test("init passes the warning on", () => {
  expect(workspace({ Dockerfile: "COPY . .\n" }).run(["init"]).stderr).toContain("Add these to .dockerignore");
});

test("lessons from a backup are masked by the rules of the memory that they join", async () => {
  const from = await recording(LESSON_SESSION);
  await from.memory.applyBatch(JSON.stringify(answerTo((await from.memory.nextBatch()).prompt)));
  const file = workspace().file("b.zip");
  await from.memory.backup(file);
  const to = await recording(POOL_STORY, { settings: { "redaction.deny": ["courier"] } });
  await to.memory.digest();
  await to.memory.restore({ file });
  expect(to.read("memory/.meta/local/lessons.json")).toContain("The [redacted:custom] sandbox drops");
});
