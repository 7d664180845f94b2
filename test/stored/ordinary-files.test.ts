import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { importHistory } from "../../src/agents/import/import-history";
import { readDataset } from "../../src/cli/bench/dataset";
import { textLines } from "../../src/platform/text-lines";
import { openRecording } from "../../src/engine/recording";
import { loadSettings } from "../../src/engine/store/settings-files";
import { noteCodeWorkspace } from "../../src/workspace/code-workspaces";
import { copyUserSettings } from "../../src/workspace/settings-json";
import { claude, jsonl } from "../agents/import-samples";
import { pass, POOL_ERROR, POOL_STORY, recording, START, timed } from "../support/events";
import { texts, workspace } from "../support/workspace";

const crlf = (text) => text.replaceAll("\n", "\r\n");
const utf16 = (text) => Buffer.from(`\ufeff${crlf(text)}`, "utf16le");
const FORMS = Object.entries({
  "as it is": (text) => text,
  "with CRLF": crlf,
  "with CR": (text) => text.replaceAll("\n", "\r"),
  "with a byte-order mark": (text) => `\ufeff${text}`,
  "by Windows PowerShell": utf16,
  "with no last line end": (text) => text.trimEnd(),
  "with empty lines around it": (text) => `\n${text} \n\n`,
});

const PROFILE = "structure:\n  type: hybrid\n  indexes: [text, graph]\npost-retrieval:\n  - merge.link_expand:\n      edge_types: [link]\n";
const RULES = "retrieval_triggers:\n  on_task_start:\n    always_load:\n      - café.md\n    semantic_search:\n      search_in: [kept]\n";
const NOTES = { "memory/café.md": "Open at nine", "memory/kept/a.md": "zebra [[b]]", "memory/b.md": "tiger", "memory/c.md": "zebra elsewhere" };
const SUITE = { files: { "memory/a.md": "café" }, queries: [{ query: "café", gold: [{ path: "memory/a.md", start: 1, end: 1 }] }] };
const TIME = "2026-02-13T10:00:00.000Z";
const FAILURE = { type: "exec", time: TIME, command: "make café", exitCode: 2 };

async function expectProfileApplies(content, name = "mine.yaml") {
  const memory = await workspace({ ...NOTES, [`memory/.meta/profiles/${name}`]: content }).open({ settings: { profile: "mine" } });
  expect([await texts(memory, "zebra"), (await memory.status()).warnings]).toEqual([expect.arrayContaining(["tiger"]), []]);
}

async function expectRulesApply(content, name = "retrieval_rules.yaml") {
  const { sources, warnings } = await (await workspace({ ...NOTES, [`memory/.meta/${name}`]: content }).open()).context({ query: "zebra" });
  expect([sources.map(({ path }) => path), warnings]).toEqual([["memory/café.md", "memory/kept/a.md"], undefined]);
}

async function expectSettingsApply(content) {
  const { settings, warnings } = await loadSettings(workspace({ ".vscode/settings.json": content }).root, { user: {} });
  expect([settings["redaction.deny"], settings["retrieval.limit"], warnings]).toEqual([["café"], 2, []]);
}

function expectFailuresRecorded(input, times) {
  const { run, list, read } = workspace();
  expect(run(["observe"], { input, env: { TZ: "UTC" } })).toMatchObject({ status: 0, stderr: "" });
  const records = list("memory/raw/user").map((name) => read(`memory/raw/user/${name}`));
  expect(records.join().match(/Command failed · 2026-02-13 10:00:00 \+00:00\s+```sh\nmake café\w*\n```\s+Exit 2/g)).toHaveLength(times);
}

describe.each(FORMS)("saved %s", (_, saved) => {
  test("a profile applies", () => expectProfileApplies(saved(PROFILE)));
  test("rules apply", () => expectRulesApply(saved(RULES)));
  test("settings apply", () => expectSettingsApply(saved('{\n  // Ours\n  "memory.redaction.deny": ["café"],\n  "memory.retrieval.limit": 2,\n}\n')));
  test("events are recorded", () => expectFailuresRecorded(saved(jsonl([FAILURE, { ...FAILURE, command: "make cafés" }])), 2));

  test("a batch is answered line for line", () => {
    const { stdout, stderr } = workspace(NOTES).run(["search", "--batch"], { input: saved(jsonl([{ query: "tiger" }, { query: "nine" }])) });
    expect([stdout.trim().split("\n").map((line) => JSON.parse(line).hits[0].path), stderr]).toEqual([["memory/b.md", "memory/café.md"], ""]);
  });

  test("a benchmark's data is read", () => {
    const { file } = workspace({ "a.jsonl": saved(jsonl([SUITE, SUITE])), "a.json": saved(`${JSON.stringify(SUITE, undefined, 2)}\n`) });
    expect([readDataset(file("a.jsonl")), readDataset(file("a.json"))]).toEqual([[SUITE, SUITE], [SUITE]]);
  });

  test("a transcript is imported", async () => {
    const { root, file, write, open } = workspace();
    write({ "s1.JSONL": saved(claude(root)) });
    const imported = await importHistory(await open(), { host: "claude-code", paths: [file("s1.JSONL")] }, { workspace: root });
    expect(imported).toMatchObject({ recorded: 5, warnings: [], passedOver: { unreadable: 0, unknown: 0 }, found: { fixes: 1 } });
  });

  test("a record of an open session keeps its fix, and later events are found", async () => {
    const { memory, paths, read, write } = await recording(POOL_STORY);
    const [record] = paths("raw");
    write({ [record]: saved(read(record)) });
    await memory.observe(timed([pass("make zebra")], START + 60_000));
    expect((await memory.fix(POOL_ERROR)).fixes).toMatchObject([{ files: ["src/pool.ts"] }]);
    expect((await memory.search({ query: "zebra", layer: "raw" })).hits).toMatchObject([{ title: expect.stringMatching(/^Command passed/) }]);
    expect((await memory.status()).warnings).toEqual([]);
  });

  test("a generated list can be ticked, and is brought up to date with nothing twice", async () => {
    const steps = (name, step) => ({ [`memory/raw/scout/20260211_100000_${name}.md`]: saved(`## Next steps\n- ${step}\n`) });
    const { memory, read, write } = await recording([], { files: steps("a", "Renew the café's lease") });
    const path = "memory/insights/action_items.md";
    const items = async () => (await memory.entries(path)).filter(({ text }) => text.startsWith("- ["));
    await memory.digest();
    write({ [path]: saved(read(path)) });
    await memory.tick({ id: (await items())[0].id, done: true });
    write(steps("b", "Archive old logs"));
    await memory.digest();
    expect((await items()).map(({ text }) => text.slice(2, 13)).sort()).toEqual(["[ ] Archive", "[x] Renew t"]);
  });

  test("a remembered note keeps its id, and can be forgotten and brought back byte for byte", async () => {
    const { open, read, write, file } = workspace();
    const memory = await open();
    const { id, path } = await memory.remember({ text: "The café opens at nine" });
    const content = saved(read(path));
    write({ [path]: content });
    await memory.forget({ id });
    expect(await texts(memory, "nine")).toEqual([]);
    await memory.forget({ id, undo: true });
    expect([(await memory.search({ query: "nine" })).hits[0].id, readFileSync(file(path))]).toEqual([id, Buffer.from(content)]);
  });
});

describe("spelled another way", () => {
  const fromWeb = (text) => text.replaceAll(" ", "\u00a0").replace(",\u00a0", ", ");

  test("a profile applies", async () => {
    await expectProfileApplies(fromWeb(PROFILE));
    await expectProfileApplies(PROFILE.replace("hybrid", "Hybrid").replace("post-retrieval", "Post_Retrieval"), "Mine.YML");
  });

  test("rules apply", async () => {
    await expectRulesApply(fromWeb(RULES));
    await expectRulesApply(`${RULES.replace("always_load", "Always-Load").replace("search_in", "searchIn")}  cross_reference: off\n`, "retrieval_rules.yml");
  });

  test("nested settings apply, as they do in the editor", () =>
    expectSettingsApply(JSON.stringify({ "memory.redaction": { deny: ["café"] }, memory: { retrieval: { limit: 2 } } })));

  test("events are recorded", () => {
    const { exitCode, ...rest } = FAILURE;
    const fromPython = { ...rest, time: Date.parse(TIME) / 1000 + 0.25, command: "make café1", exit_code: exitCode, failed: "True" };
    const fromPowerShell = [2, 3].map((at) => ({ Type: "Exec", Time: "2026-02-13 12:00:00+02", Command: `make café${at}`, ExitCode: "2" }));
    expectFailuresRecorded(jsonl([fromPython, fromPowerShell]), 3);
  });
});

test("the editor's settings are copied into a UTF-16 file without harm to its own", async () => {
  const { file, read } = workspace({ "settings.json": utf16('{\n  "memory.redaction.deny": ["café"]\n}\n') });
  await copyUserSettings(file("settings.json"), { profile: "tim" }, []);
  expect(JSON.parse(read("settings.json"))).toEqual({ "memory.redaction.deny": ["café"], "memory.profile": "tim" });
});

test("lines keep their numbers when a CRLF arrives in two parts", async () => {
  const lines = [];
  for await (const group of textLines(["a\r", "", "\nb\r", "\r\n", "c"], 10)) lines.push(...group);
  expect(lines).toEqual([{ text: "a", number: 1 }, { text: "b", number: 2 }, { text: "c", number: 4 }]);
});

test("an empty transcript imports nothing, and is no error", () => {
  expect(workspace({ "s1.jsonl": "" }).json(["import", "claude-code", "s1.jsonl"])).toMatchObject({ files: 1, recorded: 0, warnings: [] });
});

describe("the cause is named", () => {
  test.each([
    ["", /it is empty/],
    [JSON.stringify(SUITE).replace("}]}]", "},]}]"), /not valid JSON/],
    [JSON.stringify(SUITE).replace('"path":"memory/', '"path":"'), /gold names "a\.md", which is not among its files/],
  ])("for a benchmark's data %#", (content, cause) => expect(() => readDataset(workspace({ "a.json": content }).file("a.json"))).toThrow(cause));

  test("for a note that is piped in a legacy encoding", () => {
    expect(workspace().run(["remember", "-"], { input: Buffer.from("The café is shut", "latin1") }).stderr).toContain("not UTF-8");
  });
});

test("erasing an entry keeps its note's encoding", async () => {
  const place = workspace({ "memory/a.md": utf16("# One\n\nA zebra\n\n# Two\n\nA café\n") });
  const memory = await place.open();
  await memory.erase({ id: (await memory.entries("memory/a.md"))[0].id, confirmed: true });
  expect(readFileSync(place.file("memory/a.md"), "utf16le")).toMatch(/^\ufeff\s*# Two\r\n\r\nA café\r\n$/);
});

test("erasing an entry keeps the other bytes of a note in a legacy encoding", async () => {
  const place = workspace({ "memory/a.md": Buffer.from("# One\n\nA zebra\n\n# Two\n\nA café\n", "latin1") });
  const memory = await place.open();
  await memory.erase({ id: (await memory.entries("memory/a.md"))[0].id, confirmed: true });
  expect(readFileSync(place.file("memory/a.md"), "latin1")).toMatch(/^\s*# Two\n\nA café\n$/);
});

test("a .code-workspace file turns recording off for hooks too, is named for it, and turns nothing on", async () => {
  const place = await recording([]);
  const file = place.file("all.code-workspace");
  noteCodeWorkspace(place.root, file);
  const stateWith = async (settings) => (place.write({ "all.code-workspace": JSON.stringify({ settings }) }), (await openRecording({ workspace: place.root }))?.state);
  expect(await stateWith({ "memory.enableObservations": false })).toBe("off");
  expect((await (await place.open()).status()).warnings).toEqual([{ path: file, message: expect.stringContaining("turns recording off") }]);
  expect(await stateWith({ "memory.enabled": false })).toBeUndefined();
  await expect(place.open()).rejects.toThrow(`memory.enabled setting, in ${file}.`);
  expect((await loadSettings(place.root, { workspace: { enabled: true } })).turnedOffIn).toBeUndefined();
  expect((await loadSettings(place.root, { codeWorkspaces: [] })).turnedOffIn).toBeUndefined();
  expect(await stateWith({ "memory.enabled": true })).toBe("on");
  expect((await loadSettings(place.root, { user: { enabled: false } })).turnedOffIn).toBe("user settings");
});

test("the editor and a hook obey the same privacy lists, wherever they are written", async () => {
  const settings = (word) => ({ "memory.redaction.deny": [word], "memory.retrieval.limit": 2 });
  const { root } = workspace({ "config/settings.json": JSON.stringify(settings("mine")), "all.code-workspace": JSON.stringify({ settings: settings("ours") }) });
  vi.stubEnv("MEMORY_CONFIG_DIR", join(root, "config"));
  onTestFinished(() => void vi.unstubAllEnvs());
  noteCodeWorkspace(root, join(root, "all.code-workspace"));
  const editor = await loadSettings(root, { user: {}, codeWorkspaces: [{ "redaction.deny": ["ours"] }], workspace: {} });
  for (const each of [editor, await loadSettings(root)]) expect([each.settings["redaction.deny"], each.trusted["redaction.deny"]]).toEqual([["mine", "ours"], ["mine"]]);
  expect(editor.settings["retrieval.limit"]).toBe(8);
});
