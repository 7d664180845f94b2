import { describe, expect, test } from "vitest";
import { notes, workspace } from "../support/workspace";

test("a note's life, from a script", () => {
  const { json } = workspace();
  expect(json(["init"]).path).toBe("memory");
  expect(json(["init"]).created).toEqual([]);
  const { id, path } = json(["remember", "-", "--kind", "fix", "--tag", "db"], { input: Buffer.from("\ufeffRaise the pool\r\nto 20", "utf16le") });
  expect(json(["index"])).toEqual({ files: 1, entries: 1, embedded: 0, mode: "keyword", reason: expect.any(String), warnings: [] });
  expect(json(["search", "pool"])).toMatchObject({ mode: "keyword", hits: [{ id, path, text: "Raise the pool\nto 20", full: true, layer: "note" }] });
  expect(json(["get", id])).toMatchObject({ path, text: "Raise the pool\nto 20", startLine: 9 });
  json(["forget", id.slice(0, 6)]);
  expect(json(["status"])).toMatchObject({ entries: 0, forgotten: 1, forgottenIds: [id], storage: { totalBytes: expect.any(Number) } });
  json(["forget", id, "--undo"]);
  expect(json(["search", "pool"]).hits).toHaveLength(1);
});

test("the timeline marks a note that was corrected, by a decision or by a later note's words", () => {
  const { json, run } = workspace({
    "memory/2026-02-11.md": "The courier comes at noon.",
    "memory/2026-02-12.md": "We use npm for installs.",
    "memory/2026-02-13.md": "We switched from npm to pnpm for installs.",
  });
  const { id } = json(["remember", "The courier comes at one.", "--supersedes", json(["search", "courier"]).hits[0].id]);
  const moved = json(["search", "switched"]).hits[0].id;
  expect(json(["timeline"]).items.map(({ supersededBy }) => supersededBy)).toEqual([id, moved, undefined, undefined]);
  expect(run(["timeline"]).stdout).toContain(`[superseded by ${id}] The courier comes at noon.`);
});

test("a search loads none of the packages that are slow to load", () => {
  const place = workspace({ "memory/a.md": "Raise the pool.", "loaded.cjs": 'process.on("exit", () => console.error(Object.keys(require.cache).join()));' });
  const loadedBy = (...args) => place.run(args, { env: { NODE_OPTIONS: `--require ${JSON.stringify(place.file("loaded.cjs"))}` } }).stderr;
  expect(loadedBy("context", "pool")).toMatch(/packages.tokens\.cjs/);
  expect(loadedBy("search", "pool")).not.toMatch(/packages.\w+\.cjs/);
});

test("words keep their order after one that starts with a dash", () => {
  const { json } = workspace();
  const { id, path } = json(["remember", "--force is needed", "for", "--kind", "howto", "deploys"]);
  expect([json(["get", id]).text, path]).toEqual(["--force is needed for deploys", expect.stringContaining("howto")]);
});

test("a one-off hand-over leaves out an agent's echo of a rule that was corrected", () => {
  const { json } = workspace();
  const events = [
    { type: "message", role: "user", text: "Add a coupon column. From now on use pnpm, not npm." },
    { type: "exec", command: "make", exitCode: 0 },
    { type: "message", role: "assistant", text: "Added the coupon column. I will use pnpm from now on." },
    { type: "session_end" },
  ];
  json(["observe"], { input: events.map((event) => JSON.stringify({ ...event, agent: "codex" })).join("\n") });
  json(["digest"]);
  json(["remember", "Use yarn.", "--supersedes", json(["lessons"]).lessons[0].id]);
  expect(json(["handover"]).text).toMatch(/^(?![^]*pnpm)[^]*Add a coupon column/);
});

test("a person gets results on stdout and remarks on stderr, with no control characters from notes", () => {
  const { run } = workspace({ "memory/2026-02-11.md": "# Pool\nRaise the \x1b[2Jlimit of the pool" });
  const { stdout, stderr } = run(["search", "pool", "size"]);
  expect(stdout).toMatch(/1\. memory\/2026-02-11\.md:1 {2}\w{10} · 2026-02-11\n {3}Pool\n {3}Raise the \ufffd\[2Jlimit of the pool\n$/);
  expect(stderr).toMatch(/^Searched by keyword only/);
  expect(run(["search", "pool"], { env: { NO_COLOR: "", FORCE_COLOR: "1" } }).stdout).toContain("\x1b[33mpool");
});

test.each([
  [["serch"], 2, /Did you mean search/],
  [["search"], 2, /Say what to search for/],
  [["search", "a", "--limit", "0"], 2, /whole number/],
  [["search", "a", "--profile", "nope"], 2, /choices are default, nanobot/],
  [["search", "a", "--now", "whenever"], 2, /not a time/],
  [["index", "--model", "englsh"], 2, /Unknown model/],
  [["remember", "use", "node", "-V"], 2, /put the text in quotes/],
  [["get", "0000000000"], 1, /No entry has the id/],
  [["status", "--workspace", "missing"], 1, /not a folder/],
])("%j exits %i with one plain line", (args, code, message) => {
  const { status, stdout, stderr } = workspace().run(args);
  expect([status, stdout, stderr]).toEqual([code, "", expect.stringMatching(/^memory: .*\n$/)]);
  expect(stderr).toMatch(message);
});

test("--model takes a relative folder, though its name looks like a Hub id", () => {
  const place = workspace({ "memory/MEMORY.md": "", "models/mini/tokenizer.json": "{}" });
  expect(place.json(["status", "--model", "models/mini"]).model.name).toMatch(/.[\\/]models[\\/]mini$/);
});

test("remember takes a bullet as text, and a file as relative to the current folder", () => {
  const place = workspace({ "memory/MEMORY.md": "", "README.md": "", "app/README.md": "" });
  const { path } = place.json(["remember", "- a bullet", "--file", "README.md"], { cwd: place.file("app") });
  expect(place.read(path)).toMatch(/files:\n {2}- app\/README.md\n.*---\n\n- a bullet\n$/s);
  expect(place.run(["remember", "--personal", "- my bullet"]).status).toBe(0);
});

test("a slip in the settings file keeps the deny list in force, and is reported", () => {
  const place = workspace({ ".vscode/settings.json": '{"a": 1\n"memory.redaction.deny": ["bluebird"]}' });
  const { stdout, stderr } = place.run(["remember", "Project bluebird starts"]);
  expect([stdout.includes("bluebird"), stderr]).toEqual([false, expect.stringContaining("line 2 is not valid JSON")]);
});

test("a batch answers each line in order, a bad one too", () => {
  const input = '\ufeff{"query":"zebra"}\r\n\r\nnot json\r\n{"query":"tiger","now":"2026-01-01T00:00:00Z"}';
  const { stdout, stderr, status } = workspace(notes("zebra", "tiger")).run(["search", "--batch"], { input });
  expect(stdout.trim().split("\n").map(JSON.parse)).toMatchObject([{ hits: [{ text: "zebra" }] }, { error: expect.any(String) }, { hits: [{ text: "tiger" }] }]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("line 3")]);
});

test("the workspace is the nearest folder upward with a memory, else the git root", () => {
  const place = workspace({ "app/memory/MEMORY.md": "", "app/src/a.ts": "", "lib/memory/pool.c": "" });
  place.git("init");
  expect(place.json(["status"], { cwd: place.file("app/src") }).workspace).toBe(place.file("app"));
  expect(place.json(["status"], { cwd: place.file("lib") }).workspace).toBe(place.root);
});

describe("settings", () => {
  const files = notes("zebra 1", "zebra 2", "zebra 3");

  test("come from the user's file, the workspace's and variables, the later winning", () => {
    const place = workspace({ ...files, "config/settings.json": '{"memory.retrieval.limit": 1}' });
    const count = (env) => place.json(["search", "zebra"], { env: { MEMORY_CONFIG_DIR: place.file("config"), ...env } }).hits.length;
    expect(count()).toBe(1);
    place.write({ ".vscode/settings.json": Buffer.from('\ufeff{\r\n// comment\r\n"memory.retrieval.limit": 2,\r\n}', "utf16le") });
    expect([count(), count({ MEMORY_RETRIEVAL_LIMIT: "3" })]).toEqual([2, 3]);
  });

  test.each([
    ['{"memory.embeddingModel": "someone/model"}', /must be one of auto/],
    ['{"memory.redaction.allow": ["*"]}', /only be set in user settings/],
    ['{"memory.include": ["../**"]}', /inside the workspace/],
    ['{"memory.retrieval.limit": "many"}', /whole number/],
    ['{"memory.embedingModel": "none"}', /Did you mean memory.embeddingModel/],
    ['{"memory.profile": "nope"}', /The default is used/],
    ['{\n"a" 1}', /line 2 is not valid JSON/],
  ])("a workspace's %s is ignored, with the cause", (text, message) => {
    const { warnings, entries } = workspace({ ...files, ".vscode/settings.json": text }).json(["status"]);
    expect([entries, warnings]).toMatchObject([3, [{ message: expect.stringMatching(message) }]]);
  });
});

test("the built command reads a rules file, and diffs whole texts", () => {
  const rules = "retrieval_triggers:\n  on_task_start:\n    always_load: [pinned.md]\n";
  const { json } = workspace({ "memory/pinned.md": "Always zebra", "memory/.meta/retrieval_rules.yaml": rules });
  expect(json(["observe"], { input: JSON.stringify({ type: "edit_file", path: "a.ts", before: "lion", after: "tiger" }) }).recorded).toBe(1);
  expect(json(["context", "tiger"]).text).toMatch(/Always zebra[^]*-lion\s+\+tiger/);
  expect(json(["status"]).warnings).toEqual([]);
});
