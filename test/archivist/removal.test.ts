import { appendFileSync, readFileSync, rmSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { cachedModel } from "../models/fixtures";
import { edit, fail, LATER, pass, POOL_STORY, recording, say, START, timed } from "../support/events";
import { QUICK_MODEL, texts } from "../support/workspace";

const DAY = 86_400_000;
const ZEBRA = [
  fail("make deploy", "Error: host zebracorp refused the connection"),
  edit("deploy.yml", "host: zebracorp", "host: other"),
  pass("make deploy"),
  say("user", "Remember that Zebracorp closed its port. We decided to stop using zebracorp for deploys."),
];

describe("erase", () => {
  const erasing = async (options) => {
    const place = await recording([...POOL_STORY, ...ZEBRA], options);
    await place.memory.digest();
    await place.memory.index();
    expect(place.text("digest")).toMatch(/zebracorp/);
    return place;
  };

  test.each([[{ matching: "ZEBRACORP" }], [{ since: new Date(START + 30_000).toISOString() }]])("%j leaves no trace, and the rest as it was", async (request) => {
    const { memory, everything, json, paths, file, read, write } = await erasing();
    json(["index", "--profile", "nanobot"]);
    await memory.forget({ id: (await memory.entries(paths("raw")[0])).find(({ text }) => text.includes("host: zebracorp")).id });
    const findings = "memory/insights/key_findings.md";
    write({ [findings]: read(findings).replace("closed its port", "shut its port") });
    appendFileSync(file(findings), "- Mine stays\n");

    expect((await memory.erase(request)).items.length).toBeGreaterThan(2);
    expect(read(paths("raw")[0])).toMatch(/zebracorp/);
    await memory.erase({ ...request, confirmed: true });
    expect(everything()).not.toMatch(/zebracorp/i);
    expect(read(findings)).toContain("Mine stays");
    expect(read(paths("digest/by_session")[0])).toContain("Fixed: `npm test`");
    expect(await memory.digest()).toMatchObject({ written: [], removed: [] });
    expect((await memory.fix("Error: pool timeout after 5000 ms")).fixes).toHaveLength(1);
  });

  test("takes the vectors too", async () => {
    await cachedModel(QUICK_MODEL);
    const { memory, file, list } = await erasing({ model: QUICK_MODEL });
    const bytes = () => list(".storage/memory/vectors").map((name) => statSync(file(`.storage/memory/vectors/${name}`)).size);
    expect(Math.max(...bytes())).toBeGreaterThan(2000);
    await memory.erase({ since: "2020-01-01", confirmed: true });
    expect(Math.max(...bytes())).toBeLessThan(100);
  });

  test("by id takes an event whole, a statement with its source, or only that entry of a note", async () => {
    const { memory, text, read, paths } = await erasing({ files: { "memory/MEMORY.md": "# Mine\n- tiger one\n- tiger two\n" } });
    const idIn = async (path, words) => (await memory.entries(path)).find((entry) => entry.text.includes(words)).id;
    await memory.erase({ id: await idIn(paths("raw")[0], "host: zebracorp"), confirmed: true });
    expect(text("raw").match(/^## \w+ \w+/gm)).toHaveLength(6);
    await memory.erase({ id: await idIn(paths("digest/by_agent")[0], "closed its port"), confirmed: true });
    expect(text("")).not.toContain("closed its port");
    await memory.erase({ id: await idIn("memory/MEMORY.md", "tiger one"), confirmed: true });
    expect(read("memory/MEMORY.md")).toBe("# Mine\n- tiger two\n");
    const { id } = await memory.remember({ text: "lion" });
    await memory.erase({ id, confirmed: true });
    expect([await texts(memory, "lion"), text("")]).toEqual([[], expect.not.stringContaining("lion")]);
  });

  test("moves no line, so that a pinned statement still names its own source", async () => {
    const { memory, text, read, write } = await recording([say("user", "Remove the tiger first"), ZEBRA[3], say("user", "An unrelated lion")]);
    await memory.digest();
    const path = "memory/insights/key_findings.md";
    write({ [path]: read(path).replace("closed its port", "shut its port") });
    await memory.erase({ matching: "tiger", confirmed: true });
    await memory.erase({ id: (await memory.entries(path)).find((entry) => entry.text.includes("shut its port")).id, confirmed: true });
    expect([text("raw").includes("lion"), text("")]).toEqual([true, expect.not.stringContaining("its port")]);
  });

  test("finds escaped text and front matter, and spares files that are not ours", async () => {
    const files = { "data/raw/README.md": "C:\\zebra", "memory/insights/figures.md": "C:\\zebra", "memory/raw/a/undated.md": "kept" };
    const events = [{ type: "tool", tool: "read", input: { path: "C:\\zebra" }, task: "C:\\zebra" }, say("user", "other")];
    const { memory, everything, read } = await recording(events, { files, settings: { include: ["**/*.md"] } });
    expect((await memory.erase({ matching: "c:\\zebra", confirmed: true })).left.sort()).toEqual(Object.keys(files).slice(0, 2));
    expect(everything()).not.toMatch(/task_id|"path":"C:/);
    await memory.erase({ since: "2020", confirmed: true });
    expect(Object.keys(files).map(read)).toEqual(Object.values(files));
  });

  test("asks first, and leaves people's own notes to them", async () => {
    const { run, text, read } = await erasing({ files: { "memory/MEMORY.md": "- zebracorp is our client\n" } });
    expect(run(["erase", "--matching", "zebracorp"])).toMatchObject({ status: 2, stderr: expect.stringMatching(/erase 3 items.*--yes/) });
    expect(text("raw")).toContain("zebracorp");
    expect(run(["erase", "--matching", "zebracorp", "--yes"])).toMatchObject({ status: 0, stderr: expect.stringContaining("memory/MEMORY.md also holds") });
    expect([text("raw").includes("zebracorp"), read("memory/MEMORY.md")]).toEqual([false, "- zebracorp is our client\n"]);
    for (const args of [[], ["--matching", " "], ["--since", "1d", "--matching", "abc"]]) expect(run(["erase", ...args, "--yes"]).status).toBe(2);
  });
});

describe("retention", () => {
  test("removes only old records of ours that are unedited and uncited, and keeps their digests", async () => {
    const now = new Date(START + 40 * DAY).toISOString();
    const { memory, paths, file, text, everything } = await recording([], { now, settings: { "raw.retentionDays": 30 }, files: { "memory/raw/theirs/20200101_000000_a.md": "old" } });
    const work = [edit("a.ts", "1", "2"), pass("make")];
    const sessions = { plain: work, edited: work, cited: POOL_STORY };
    for (const [agent, events] of Object.entries(sessions)) await memory.observe(timed(events.map((event) => ({ ...event, agent })), START + agent.length * DAY + (agent === "cited" ? DAY / 2 : 0)));
    await memory.observe(timed(work.map((event) => ({ ...event, agent: "recent" })), START + 39 * DAY));
    appendFileSync(file(paths("raw/edited")[0]), "Mine.\n");
    const [plain] = paths("raw/plain");
    expect((await memory.digest()).removed).toEqual([plain]);
    expect(paths("raw").map((path) => path.split("/")[2])).toEqual(["cited", "edited", "recent", "theirs"]);
    expect(text("digest/by_session")).toMatch(/Session of plain[^]*Changed `a.ts`.*record removed/);
    expect(await memory.digest()).toMatchObject({ written: [], removed: [] });
    const { id } = (await memory.search({ query: "Changed a.ts", layer: "digest", limit: 50 })).hits.find((hit) => hit.text.includes("record removed"));
    const shared = file((await memory.share(id)).path);
    expect(readFileSync(shared, "utf8")).not.toContain("record removed");
    rmSync(shared);
    await memory.erase({ matching: "a.ts", confirmed: true });
    expect(everything()).not.toContain("a.ts");
  });

  test("keeps a session's tasks, until they are erased", async () => {
    const now = new Date(START + 40 * DAY).toISOString();
    const events = ["tiger", "lion"].flatMap((name) => [say("user", `Rename the ${name} module`), edit("a.ts", "1", "2")]);
    const { memory, paths, text, everything } = await recording(events, { now, settings: { "raw.retentionDays": 30 } });
    await memory.digest();
    expect([paths("raw"), text("digest/by_session")]).toEqual([[], expect.stringContaining("lion module →")]);
    await memory.erase({ matching: "lion", confirmed: true });
    expect(everything()).not.toMatch(/\blion/);
    expect(text("digest/by_session")).toContain("tiger");
  });

  test.each([pass(`make ${"a-long-target ".repeat(12)}lion`), { ...pass("make"), branch: "lion" }])("keeps no part of %j from erasing", async (run) => {
    const now = new Date(START + 40 * DAY).toISOString();
    const { memory, paths, everything } = await recording([edit("a.ts", "1", "2"), run], { now, settings: { "raw.retentionDays": 30 } });
    await memory.digest();
    expect([paths("raw"), everything()]).toEqual([[], expect.stringMatching(/\blion/)]);
    await memory.erase({ matching: "lion", confirmed: true });
    expect(everything()).not.toMatch(/\blion/);
  });

  test("takes a record from which something was erased", async () => {
    const options = { now: new Date(START + 40 * DAY).toISOString(), settings: { "raw.retentionDays": 30 } };
    const { memory, paths } = await recording([edit("a.ts", "1", "2"), pass("make lion")], options);
    await memory.erase({ matching: "lion", confirmed: true });
    await memory.digest();
    expect(paths("raw")).toEqual([]);
  });

  test("cannot be turned on by a workspace", async () => {
    const { json, paths } = await recording([edit("a.ts", "1", "2")], { files: { ".vscode/settings.json": '{"memory.raw.retentionDays": 1}' } });
    json(["digest", "--now", LATER.replace("2026", "2030")]);
    expect(paths("raw")).toHaveLength(1);
  });
});
