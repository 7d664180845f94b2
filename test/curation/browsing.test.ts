import { expect, test } from "vitest";
import { localDay } from "../../src/platform/local-time";
import { edit, fail, pass, POOL_STORY, recording, say, START } from "../support/events";
import { workspace } from "../support/workspace";

const by = (agent, events) => [...events, { type: "session_end" }].map((event) => ({ ...event, agent, session: `${agent}-1` }));
const TWO_SESSIONS = [
  ...by("claude", [say("user", "Make the tests pass"), ...POOL_STORY, say("user", "Remember that the pool is too small.")]),
  ...by("user", [pass("npm run build")]),
];

test("an insight steps down to its digest, and that to the raw lines", async () => {
  const { memory } = await recording(TWO_SESSIONS);
  await memory.digest();
  const insight = (await memory.entries("memory/insights/key_findings.md")).find(({ text }) => text.includes("too small"));
  const digests = await memory.sources(insight.id);
  expect(digests).toMatchObject([{ layer: "digest", title: expect.stringMatching(/Findings$/) }]);
  const records = await memory.sources(digests[0].id);
  expect(records).toMatchObject([{ layer: "raw", text: expect.stringContaining("too small") }]);
  expect(await memory.sources(records[0].id)).toEqual([]);
  expect([insight, digests[0], records[0]].map(({ hasSources }) => hasSources)).toEqual([true, true, undefined]);
});

test("sessions, fixes, agents and activity are listed", async () => {
  const { memory, paths } = await recording(TWO_SESSIONS);
  await memory.digest();
  expect(await memory.sessions()).toMatchObject({
    total: 2,
    sessions: [
      { id: "user-1", topic: "Ran `npm run build`", commands: 1, failures: 0 },
      { id: "claude-1", topic: "Make the tests pass", commands: 2, failures: 1, fixes: 1, files: 1, open: false, digest: paths("digest/by_session")[0] },
    ],
  });
  expect(await memory.fixes()).toMatchObject({ total: 1, fixes: [{ command: "npm test" }] });
  expect(await memory.agents()).toEqual(["claude", "user"]);
  expect(await memory.activity()).toEqual([{ day: localDay(new Date(START)), sessions: 2, commands: 3, failures: 1, fixes: 1, notes: 0 }]);
});

test("activity follows the timeline's filters", async () => {
  const { memory } = await recording([...TWO_SESSIONS, ...by("codex", [pass("node --check docs/map.js")])]);
  const day = { day: localDay(new Date(START)), sessions: 1, commands: 1, failures: 0, fixes: 0, notes: 0 };
  expect(await memory.activity({ agent: "Claude" })).toEqual([{ ...day, commands: 2, failures: 1, fixes: 1 }]);
  expect(await memory.activity({ session: "user-1" })).toEqual([day]);
  expect(await memory.activity({ file: "docs/map.js" })).toEqual([day]);
  expect(await memory.activity({ file: "docs/map.js", agent: "user" })).toEqual([]);
  const ids = async (filters) => (await memory.sessions(filters)).sessions.map(({ id }) => id).join();
  expect([await ids({ agent: "Claude" }), await ids({ session: "user-1" }), await ids({ file: "docs/map.js" })]).toEqual(["claude-1", "user-1", "codex-1"]);
});

test("a file's timeline has the notes that list it, however they spell it", async () => {
  const about = ["./src/a.ts", "/src/a.ts", "src\\a.ts", "src/a.ts:3", "src/", "*.ts"];
  const notes = [...about, "src/b.ts", "**"].map((file, at) => [`memory/note${at}.md`, `---\ncreated: 2026-02-11\nfiles: ['${file}']\n---\nRule ${at}\n`]);
  const { memory } = await recording([], { files: Object.fromEntries(notes) });
  const { items } = await memory.timeline({ file: "src/a.ts" });
  expect(items.map(({ path }) => path)).toEqual(about.map((_, at) => `memory/note${at}.md`));
});

test("a file's timeline leaves out what names a file with a longer name", async () => {
  const commands = ["tsc data.ts", "tsc a.tsx my_a.ts _a.ts", "tsc ./a.ts", "make _a.ts_", "lint --file=a.ts."];
  const files = { "memory/2026-02-11.md": "Keep data.ts small." };
  const { memory } = await recording(commands.map((command) => ({ type: "exec", command, exitCode: 0 })), { files });
  expect((await memory.timeline({ file: "a.ts" })).items.map(({ text }) => text)).toEqual(commands.slice(2).map((command) => `\`${command}\` passed`));
});

test("the timeline filters by agent and kind, and follows new events", async () => {
  const { memory } = await recording(TWO_SESSIONS);
  const kinds = async (request) => (await memory.timeline(request)).items.map(({ kind }) => kind);
  expect(await kinds({ kinds: ["failure", "fix"] })).toEqual(["failure", "fix"]);
  expect(await kinds({ agent: "User" })).toEqual(["command"]);
  await memory.observe([pass("make")]);
  expect(await kinds({ agent: "user" })).toEqual(["command", "command"]);
});

test("a session's manifest gives its topic and status, with or without records", async () => {
  const memory = await workspace({
    "memory/MEMORY.md": "",
    "memory/sessions/a/manifest.yaml": "\ufeff---\r\nsession_id: s-a\r\ncreated: 2026-02-01\r\ntopic: 向量检索\r\nstatus: done\r\n",
    "memory/sessions/a/raw/scout/20260201_100000_first.md": "## Findings\n- Graphs help.\n",
    "memory/sessions/b/manifest.yaml": "created: 2026-03-01\ntopic: Ranking: what next?\nstatus: planned\n",
  }).open();
  expect((await memory.sessions()).sessions).toMatchObject([
    { id: "b", topic: "Ranking: what next?", status: "planned", records: [] },
    { topic: "向量检索", status: "done", agents: ["scout"], manifest: "memory/sessions/a/manifest.yaml" },
  ]);
});

test("a hit names the words that matched, and a context and the status add up by layer", async () => {
  const { memory } = await recording(TWO_SESSIONS, { files: { "memory/MEMORY.md": "- Pools are shared between workers.\n", "memory/insights/open_questions.md": "- Why does the pool time out?\n" } });
  await memory.digest();
  expect((await memory.search({ query: "pool worker zeppelin", layer: "note" })).hits[0].matchedWords).toEqual(["Pools", "workers"]);
  const { tokens, tokensByLayer } = await memory.context({ query: "pool timeout" });
  expect(tokensByLayer.note).toBeGreaterThan(0);
  expect(tokensByLayer.insights).toBeGreaterThan(0);
  expect(Object.values(tokensByLayer).reduce((sum, each) => sum + each)).toBeLessThan(tokens);
  const { layers, entries, storage } = await memory.status();
  const total = (key) => Object.values(layers).reduce((sum, layer) => sum + layer[key], 0);
  expect([total("entries"), total("bytes"), layers.raw.files]).toEqual([entries, storage.notesBytes, 2]);
});

test("the timeline's pages reach every event of a busy second", async () => {
  const events = Array.from({ length: 9 }, (_, at) => pass(`make step${at}`, { time: new Date(START + Math.floor(at / 7) * 1000).toISOString() }));
  const { memory } = await recording(events);
  const seen = [];
  for (let page = { earlier: localDay(new Date(START)) }; page.earlier; seen.unshift(...page.items)) page = await memory.timeline({ until: page.earlier, limit: 3 });
  expect(seen.map(({ text }) => text)).toEqual(events.map(({ command }) => `\`${command}\` passed`));
});

test("a line of the timeline has no Markdown marks, host's wrapping or JSON", async () => {
  const { memory } = await recording([
    say("user", "<system_instruction>Be brief.</system_instruction>\n## Goal\n\nSpeed up `__init__`"),
    { type: "tool", tool: "lookup", input: { query: 'the "pool"', tags: ["a", "b"], limit: 3 } },
    say("assistant", "## Result\n\n**Done**, see [the plan](docs/plan.md).\n\n---"),
    say("assistant", 'API Error: {"error":{"message":"Expired"}} for `{"a":1}`'),
  ]);
  expect((await memory.timeline()).items.map(({ text }) => text.replace(/^.*said: /, ""))).toEqual([
    "Goal Speed up `__init__`",
    '`lookup` called query: the "pool", tags: a, b, limit: 3',
    "Result Done, see the plan.",
    'API Error: error: message: Expired for `{"a":1}`',
  ]);
});

const THREE_REQUESTS = by("claude", [
  say("user", "Make the checkout tests pass"),
  say("assistant", "The pool looks too small for the load."),
  ...POOL_STORY,
  say("assistant", "## Summary\n\nThe pool now has **twenty** connections."),
  say("user", "yes, go ahead"),
  pass("git commit -am 'Grow the pool'"),
  say("assistant", "The larger pool is committed on main."),
  say("user", "Why does the cover importer use threads?"),
  say("assistant", "Resizing a cover blocks the event loop."),
  say("user", "Switch the basket to strict types"),
  say("assistant", "The basket module needs new annotations."),
  edit("src/basket.ts", "any", "string"),
  fail("npm run typecheck", "src/basket.ts(4,7): error TS2322: Type 'string' is not assignable to type 'number'."),
]);

test("a session folds into its requests, each with how it ended and its steps", async () => {
  const { memory } = await recording([...THREE_REQUESTS, ...by("user", [pass("npm run build")])]);
  const requests = await memory.requests(["claude-1"]);
  expect(requests).toMatchObject([
    { title: "Make the checkout tests pass", outcome: "The larger pool is committed on main.", committed: true, commands: 3, files: 1 },
    { title: "Why does the cover importer use threads?", outcome: "Resizing a cover blocks the event loop.", committed: false, steps: 2 },
    { title: "Switch the basket to strict types", outcome: "", failing: expect.stringMatching(/^`npm run typecheck` was left failing.*TS2322/) },
  ]);
  expect(requests[0].failing).toBeUndefined();
  const steps = await memory.steps(requests[0]);
  expect(steps.map(({ kind }) => kind).join(" ")).toBe("message message failure edit command fix message message command message");
  expect(steps[6].said).toEqual({ role: "assistant", markdown: "## Summary\n\nThe pool now has **twenty** connections." });
  expect(await memory.requests(["user-1"])).toMatchObject([{ title: "", commands: 1, steps: 1 }]);
});

test("a forgotten request is not shown, and its outcome does not pass to the one before", async () => {
  const { memory, paths } = await recording(THREE_REQUESTS);
  await memory.forget({ id: (await memory.entries(paths("raw")[0])).find(({ text }) => text.includes("use threads")).id });
  const requests = await memory.requests(["claude-1"]);
  expect(requests[0].outcome).toBe("The larger pool is committed on main.");
  expect(JSON.stringify([requests, await Promise.all(requests.map((request) => memory.steps(request)))])).not.toContain("threads");
});

test("filters with no words list the newest entries that they let through", async () => {
  const files = { "memory/2026-02-10.md": "# Covers\n\nCovers are resized.\n", "memory/2026-01-05.md": "# Deploys\n\nOn Fridays.\n", "README.md": "# Shop\n\nA shop.\n" };
  const { memory } = await recording([...by("claude", [pass("npm test"), pass("npm run lint")]), ...by("user", [pass("npm run build")])], { files });
  const newest = async (filters) => (await memory.newest({ layer: "notes", limit: 9, ...filters })).map(({ title, agent }) => agent ?? title);
  expect(await newest({})).toEqual(["Covers", "Deploys"]);
  expect(await newest({ since: "7d" })).toEqual(["Covers"]);
  expect(await newest({ until: "2026-01" })).toEqual(["Deploys"]);
  expect(await newest({ layer: "raw" })).toEqual(["user", "claude"]);
  expect(await newest({ layer: "raw", session: "claude-1" })).toEqual(["claude"]);
  await expect(newest({ since: "blue" })).rejects.toThrow("is not a time");
});

test("a listed key finding names the lesson that it repeats", async () => {
  const { memory } = await recording(by("claude", [say("user", "From now on, always use `pnpm` for installs.")]));
  await memory.digest();
  const [{ id }] = await memory.lessons();
  expect((await memory.newest({ layer: "insights", limit: 9 })).map(({ copyOf }) => copyOf)).toContain(id);
});

test("with isolation, no list has another session's work", async () => {
  const memory = await (await recording(TWO_SESSIONS)).open({ settings: { isolateBySession: true } });
  expect([(await memory.sessions()).sessions, await memory.newest({ layer: "digest,raw", limit: 9 }), (await memory.fixes()).fixes]).toEqual([[], [], []]);
  expect((await memory.newest({ layer: "raw", session: "Claude-1", limit: 9 })).map(({ session }) => session)).toEqual(["claude-1"]);
  const [request] = await memory.requests((await memory.sessions({ session: "claude-1" })).sessions.map(({ id }) => id));
  expect((await memory.steps(request))[0]).toMatchObject({ session: "claude-1", startLine: request.startLine });
});

test("a request is previewed without its host's wrapping, and a fix's note is known by its front matter", async () => {
  const { memory, paths } = await recording(by("claude", [say("user", "[Image #1] Make the tests pass"), ...POOL_STORY]));
  await memory.digest();
  expect((await memory.entries(paths("raw")[0])).flatMap(({ preview }) => preview ?? [])).toEqual(["Make the tests pass"]);
  const own = await memory.remember({ text: "# Fix for flaky login\n\nWait for the cookie.", kind: "fix" });
  const [proven] = await memory.entries(paths("knowledge_base/inbox").find((path) => path.includes("/fix-")));
  expect(proven).toMatchObject({ provenFix: true, standsForNote: true, hasSources: true });
  expect((await memory.entries(own.path))[0].provenFix).toBeUndefined();
});

test("a superseded line is neither shared nor pinned, and a search says why it found nothing", async () => {
  const { memory } = await recording(TWO_SESSIONS);
  await memory.digest();
  const said = (await memory.search({ query: "too small", layer: "raw" })).hits[0];
  const { id } = await memory.remember({ text: "The pool is large enough.", supersedes: said.id });
  await expect(memory.share(said.id)).rejects.toThrow(`superseded by ${id}`);
  await expect(memory.pin({ id: said.id, pinned: true })).rejects.toThrow(`superseded by ${id}`);
  const missOf = async (request) => (await memory.search(request)).miss;
  expect([await missOf({ query: "pool" }), await missOf({ query: "xylophone" }), await missOf({ query: "pool", agent: "nobody" })]).toEqual([undefined, "weak", "filtered"]);
});
