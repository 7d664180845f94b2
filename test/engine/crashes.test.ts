import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { crashRun, GAVE_UP } from "../../bench/crashes/crash-run";
import { Rig } from "../../bench/crashes/rig";
import { Publisher } from "../../src/engine/digest/documents/publisher";
import { writeWhole } from "../../src/platform/whole-file";
import { setField } from "../../src/engine/notes/edit-note";
import { tryLock } from "../../src/platform/lock";
import { bundleProgram } from "../support/bundle";
import { POOL_STORY, recording, say } from "../support/events";
import { notes, scratchFolder, texts, workspace } from "../support/workspace";

test("writers that are killed at random lose and double nothing", { timeout: 600_000 }, async () => {
  const { faults, acknowledged } = await crashRun(scratchFolder(), { seed: 1, kills: 16 });
  expect(faults).toEqual([]);
  expect(acknowledged).toBeGreaterThan(0);
});

test("an event that is sent again is recorded once, at whichever step its hook was killed", { timeout: 600_000 }, async () => {
  const rig = new Rig(scratchFolder());
  await rig.json("init");
  const sent = [];
  const send = async (input, death = undefined) => {
    const outcome = await rig.run(["hook", "claude-code"], input, death);
    return GAVE_UP.test(outcome.complaint) ? send(input, death) : outcome;
  };
  for (let killed = true; killed; ) {
    const command = `make step${sent.length}x`;
    const input = JSON.stringify({ hook_event_name: "PostToolUse", session_id: "s", cwd: rig.workspace, tool_name: "Bash", tool_use_id: command, tool_input: { command }, tool_response: { stdout: "ok" } });
    ({ killed } = await send(input, { atWrite: sent.push(command) }));
    await send(input);
  }
  const place = workspace({}, rig.workspace);
  const records = place.list("memory/raw").filter((name) => name.endsWith(".md"));
  expect(records.flatMap((name) => place.read(`memory/raw/${name}`).match(/make step\d+x/g)).sort()).toEqual(sent.sort());
  expect(sent.length).toBeGreaterThan(5);
});

describe("a lock", () => {
  test("is refused while its holder lives, and goes at once to one of many when that is killed", async () => {
    const folder = scratchFolder();
    const file = join(folder, "work.lock");
    const holder = spawn(process.execPath, [await bundleProgram(join(import.meta.dirname, "lock-holder.ts")), file]);
    onTestFinished(() => void holder.kill("SIGKILL"));
    await once(holder.stdout, "data");
    expect(await tryLock(file)).toBeUndefined();
    holder.kill("SIGKILL");
    await once(holder, "exit");
    const won = (await Promise.all(Array.from({ length: 8 }, () => tryLock(file)))).filter(Boolean);
    expect(won).toHaveLength(1);
    await won[0]();
    expect(readdirSync(folder)).toEqual([]);
  });

  test.each([[0, false], [-11_000, true], [3_600_000, true]])("of another machine or container, renewed at %i ms from now, is taken: %s", async (offset, isTaken) => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const folder = scratchFolder();
    const ticket = join(folder, ".work.00000000-999999999-00000000.lock");
    writeFileSync(ticket, "");
    utimesSync(ticket, new Date(), new Date(Date.now() + offset));
    const release = await tryLock(join(folder, "work.lock"));
    expect(release !== undefined).toBe(isTaken);
    await release?.();
  });
});

test("a killed writer's draft is cleared, and a person's numbered copy stays", async () => {
  const rig = new Rig(scratchFolder());
  await rig.json("init");
  const place = workspace({ "memory/knowledge_base/a.md.1234567890": "mine", "memory/knowledge_base/.a.new": "mine" }, rig.workspace);
  const others = () => place.list("memory/knowledge_base").filter((name) => !name.endsWith(".md"));
  for (let atWrite = 1; others().length === 2; atWrite++) expect((await rig.run(["remember", "zebra"], "", { atWrite })).killed).toBe(true);
  await rig.json("remember", "tiger");
  expect(others()).toEqual([".a.new", "a.md.1234567890"]);
});

test.skipIf(process.platform === "win32")("a file that is replaced keeps its permissions and the link to it", () => {
  const place = workspace({ "a.md": "old" });
  chmodSync(place.file("a.md"), 0o660);
  symlinkSync("a.md", place.file("link.md"));
  writeWhole(place.file("link.md"), "new");
  expect([place.read("a.md"), statSync(place.file("a.md")).mode & 0o777, place.list()]).toEqual(["new", 0o660, ["a.md", "link.md"]]);
});

test("two decisions about one note at the same moment both stand", async () => {
  const place = workspace();
  const [one, other] = [await place.open(), await place.open()];
  const { id, path } = await one.remember({ text: "zebra" });
  await Promise.all([setField(place.file(path), "pinned", true), setField(place.file(path), "retracted", true)]);
  expect(place.read(path)).toContain(`pinned: true\nid: ${id}\nretracted: true\n`);
  expect(await texts(other, "zebra")).toEqual([]);
});

test("a share that was cut short is finished by the next", async () => {
  const place = workspace(notes("other"));
  const memory = await place.open();
  const { id, path } = await memory.remember({ text: "zebra", by: { agent: "codex" } });
  place.write({ [path.replace("inbox/", "")]: place.read(path) });
  await memory.share((await memory.entries(path))[0].id);
  expect((await memory.search({ query: "zebra" })).hits).toMatchObject([{ id, path: path.replace("inbox/", "") }]);
});

test("what a person saves in a digest while the archivist is at work stays", async () => {
  const { memory, read, write } = await recording(POOL_STORY);
  await memory.digest();
  await memory.observe(POOL_STORY.map((event) => ({ ...event, session: "later" })).concat(say("user", "Thanks", { session: "later" })));
  const path = "memory/digest/timeline.md";
  const { commit } = Publisher.prototype;
  const spy = vi.spyOn(Publisher.prototype, "commit").mockImplementationOnce(function () {
    write({ [path]: `${read(path)}\nA remark of my own.\n` });
    commit.call(this);
  });
  onTestFinished(() => spy.mockRestore());
  expect((await memory.digest()).written).not.toContain(path);
  expect((await memory.digest()).written).toContain(path);
  expect(read(path)).toContain("A remark of my own.");
});
