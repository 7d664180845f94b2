import { cpSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { personalDir } from "../../src/platform/user-paths";
import { LOCAL_FOLDERS } from "../../src/workspace/memory-folder";
import { texts, workspace } from "../support/workspace";

// Each was written by scripts/write-stored-fixture.ts. When this fails, teach the code to read the old form; never change the fixture.
const FIXTURES = readdirSync("test/fixtures").filter((name) => name.startsWith("stored-"));
const POOL_ERROR = "Error: pool timeout after 5000 ms\n    at acquire (src/pool.js:2:3)";

describe.each(FIXTURES)("%s", (name) => {
  const fixture = workspace({}, resolve("test/fixtures", name));
  const { written, edited, ids } = JSON.parse(fixture.read("facts.json"));
  const hasLessons = "lesson" in ids;
  const filesIn = (folder) =>
    fixture
      .list(folder)
      .filter((path) => statSync(fixture.file(`${folder}/${path}`)).isFile())
      .map((path) => [path.replaceAll("dot.", "."), readFileSync(fixture.file(`${folder}/${path}`))]);
  const files = filesIn("workspace");
  const filesUnder = (pattern) => Object.fromEntries(files.filter(([path]) => pattern.test(path)));
  const open = (place) => place.open({ now: new Date(Date.parse(written) + 86_400_000).toISOString() });

  async function expectLessons(memory) {
    const live = Object.fromEntries((await memory.lessons()).map(({ id, text }) => [id, text]));
    expect([ids.lesson, ids.keptLesson, ids.editedLesson, ids.discardedLesson].map((id) => live[id])).toEqual([
      "Prices go in whole cents, since float rounding bit us.",
      "Caching tariffs in Redis was given up, since they change hourly.",
      "The carrier's sandbox drops webhooks all weekend.",
      undefined,
    ]);
    expect((await memory.nextBatch()).prompt ?? "").not.toContain("bit us in March");
    await memory.setRecording("agree");
    expect((await memory.preview({ moment: "command", text: "make seed" })).text).toContain("Start the queue before seeding.");
    expect((await memory.timeline({ session: "learnt" })).items.map(({ text }) => text).join("\n")).toMatch(/island tariffs[^]*Add the tariff table[^]*each postcode/);
  }

  async function expectWhole(place, memory) {
    const { warnings, forgottenIds } = await memory.status();
    expect([warnings, forgottenIds.sort()]).toEqual([[], [ids.forgotten, ids.ownForgotten, ids.wrongFix, ...(hasLessons ? [ids.discardedLesson] : [])].sort()]);
    expect(await texts(memory, "glossy")).toEqual([expect.stringContaining("The label printer jams")]);
    expect(await texts(memory, "courier")).toEqual([]);
    expect((await memory.search({ query: "refunds" })).hits[0]).toMatchObject({ id: ids.remembered, text: "Refunds are paid within ten days." });
    expect((await memory.get(ids.superseded)).entry.supersededBy).toBe(ids.remembered);
    expect((await memory.get(ids.byAgent)).entry).toMatchObject({ agent: "codex", text: "The staging warehouse has no barcode scanner." });
    expect((await memory.context({ query: "glossy" })).text).toMatch(/numbered without gaps[^]*wrapped twice|wrapped twice[^]*numbered without gaps/);
    for (const id of [ids.pinned, ids.ownPinned]) expect((await memory.get(id)).entry.pinned).toBe(true);
    expect(await texts(memory, "gift")).toEqual([]);
    expect(await memory.notesOn({ file: "src/weigh.js" })).toMatchObject([{ entry: { id: ids.moved }, earlierName: "src/scales.js" }]);
    expect((await memory.tryProfile({ profile: "tags", query: "ledgerbook" })).result.hits[0].id).toBe(ids.remembered);

    const expectWork = async () => {
      const { sessions } = await memory.sessions();
      const recorded = sessions.filter(({ id, records }) => !records[0]?.includes("/note-") && !["learnt", "briefed"].includes(id));
      expect(recorded.map(({ agents, commands, failures }) => [...agents, commands, failures])).toEqual([["claude-code", 1, 0], ["codex", 1, 1], ["user", 2, 1], ["copilot", 2, 1], ["cursor", 0, 0]]);
      // Retention removed its record.
      expect(sessions.at(-1)).toMatchObject({ records: [], topic: "Add a banner for the walrus sale" });
      expect(await texts(memory, "walrus", { layer: "digest" })).toContainEqual(expect.stringContaining("walrus sale"));
      expect((await memory.fix("Error: missing theme folder")).fixes).toEqual([]);
      expect((await memory.get((await memory.get(ids.lost)).entry.supersededBy)).entry.text).toContain("limit is 20 MB");
      expect(place.read("memory/insights/action_items.md").match(/^- \[.\].*lint/gm)).toEqual([expect.stringContaining("[x]")]);
      expect((await memory.timeline({ session: "varied" })).items.map(({ text }) => text).join("\n")).toMatch(/fetch_rates[^]*basket\.js[^]*coupon\.js[^]*300/);
      expect((await memory.search({ query: "stocktaking" })).hits[0]).toMatchObject({ agent: "copilot", text: "Stocktaking is in January." });
      expect((await memory.fix(POOL_ERROR)).fixes).toMatchObject([{ id: ids.fix, files: ["src/pool.js"], diffs: [{ diff: expect.stringContaining("+  const most = 20;") }] }]);
      expect(await texts(memory, "catalogue", { layer: "raw" })).toEqual([expect.stringContaining("Sort the catalogue by weight")]);
      expect(sessions.find(({ id }) => id === "piped").digest).toBe(edited);
      for (const word of ["uploader", "photographer"]) expect((await memory.search({ query: word })).hits.map(({ path }) => path)).toEqual([edited]);
    };
    await expectWork();
    expect(await memory.digest()).toMatchObject({ fixes: 1, warnings: [] });
    await expectWork();
    if (hasLessons) await expectLessons(memory);

    const anchored = (await memory.notesOn({ file: "src/pool.js" })).find(({ entry }) => entry.id === ids.anchored);
    expect(anchored).toMatchObject({ symbol: "poolSize", lines: { startLine: 1 } });
    expect(await memory.staleNotes()).toEqual([]);
    place.write({ "src/pool.js": "export function poolSize() {\n  throw new Error('ask the broker');\n}\n" });
    expect((await memory.staleNotes()).map(({ id }) => id)).toContain(ids.anchored);

    const theirs = filesUnder(/^memory\/(raw\/|knowledge_base\/(?!inbox)|[^/]+$).*(?<!gitignore)$/);
    for (const [path, bytes] of Object.entries(theirs)) expect(place.read(path), path).toBe(bytes.toString());
  }

  test.each([
    ["with its index", "Pacific/Kiritimati", /./],
    ["without its index", "Pacific/Pago_Pago", /^(?!\.storage)/],
  ])("opens whole %s, in %s", async (_, zone, pattern) => {
    vi.stubEnv("TZ", zone);
    onTestFinished(() => void vi.unstubAllEnvs());
    const place = workspace(filesUnder(pattern));
    await expectWhole(place, await open(place));
  });

  test.skipIf(hasLessons).each(["untouched", "edited"])("an old inbox note that is %s is not lost", async (what) => {
    const place = workspace(filesUnder(/./));
    const [path] = Object.keys(filesUnder(/inbox\/we-decided/));
    if (what === "edited") place.write({ [path]: `${place.read(path)}Mine.\n` });
    const memory = await open(place);
    await memory.digest();
    const found = async () => (await memory.search({ query: "attachment size limit", layer: "note" })).hits.find((hit) => hit.path.includes("/inbox/"));
    if (what === "untouched") {
      expect((await found()).path).toBe(path.replace("inbox/", "inbox/retired/"));
      const [{ id }] = await memory.lessons({ state: "retired" });
      await memory.keepLesson(id);
      await memory.digest();
    }
    expect((await found()).path).toBe(path);
  });

  test.runIf(hasLessons)("its personal notes and receipts open", async () => {
    const place = workspace(filesUnder(/./));
    const memory = await open(place);
    cpSync(fixture.file("personal"), personalDir(), { recursive: true });
    onTestFinished(() => rmSync(personalDir(), { recursive: true }));
    expect((await memory.search({ query: "sign off" })).hits[0]).toMatchObject({ id: ids.personal, text: "Sign off my commits." });
    expect(JSON.stringify(await memory.given({ session: "briefed" }))).toContain(ids.lesson);
  });

  test("is restored whole from its backup", async () => {
    const place = workspace(filesUnder(/^src/));
    const memory = await open(place);
    expect((await memory.restore({ file: fixture.file("backup.zip") })).beside).toEqual([]);
    await expectWhole(place, memory);
  });

  test("carries on with its spare copy, and is restored whole after git clean -fdx", async () => {
    const spare = filesIn("spare").map(([path, bytes]) => [`.git/workspace-memory/${path}`, bytes]);
    const place = workspace({ ...filesUnder(/./), ...Object.fromEntries(spare) });
    place.git("init");
    // Git keeps no times, and each copy is named for that of its folder's .gitignore.
    for (const folder of LOCAL_FOLDERS) {
      const copy = readdirSync(fixture.file("spare/memory")).find((each) => each.startsWith(folder.replace(/\W/g, "")));
      const seconds = (Number(copy.split("-")[1]) + 0.25) / 1e6;
      utimesSync(place.file(`memory/${folder}/.gitignore`), seconds, seconds);
    }
    const before = await open(place);
    expect((await before.status()).warnings).toEqual([]);
    await before.close();
    place.git("clean", "-fdx", "memory", ".storage");
    expect(place.list().filter((path) => path.startsWith("memory"))).toEqual([]);
    const memory = await open(place);
    expect((await memory.restore({})).beside).toEqual([]);
    await expectWhole(place, memory);
  });

  test("is restored whole from its spare copy", async () => {
    const spare = filesIn("spare").map(([path, bytes]) => [`.git/workspace-memory/${path}`, bytes]);
    const place = workspace({ ...filesUnder(/^src/), ...Object.fromEntries(spare) });
    const memory = await open(place);
    expect((await memory.restore({})).beside).toEqual([]);
    await expectWhole(place, memory);
  });
});
