import { readdirSync, writeFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { notes, QUICK_MODEL, repository, texts, workspace } from "../support/workspace";

const PROFILES = "default nanobot tim memorybank memgpt a-mem memoryos hipporag hipporag2 ld-agent scm mem0 mem0g secom".split(" ");
const dated = (day, text) => ({ [`memory/${day}.md`]: `${text}\n` });
const own = (yaml) => ({ "memory/.meta/profiles/mine.yaml": yaml });
const using = (profile, more = {}) => ({ settings: { profile }, ...more });
const NPM = dated("2026-01-05", "We use npm for the web app.");
const PNPM = dated("2026-02-05", "We use pnpm for the web app.");
const FACTS = notes("The billing service stores invoices in Postgres.", "Deploys go through the staging cluster first.", "Alerts page the platform team.");

test("every built-in profile finds a note with the real model, at its file and line, and leaves the Markdown alone", async () => {
  const here = workspace(FACTS);
  for (const profile of PROFILES) {
    const memory = await here.open(using(profile, { model: QUICK_MODEL }));
    await memory.index();
    const { hits, explain } = await memory.search({ query: "Where does the billing service store invoices?", explain: true });
    expect([profile, hits[0]?.path, hits[0]?.startLine]).toEqual([profile, "memory/n0.md", 1]);
    expect(explain.filter(({ error }) => error)).toEqual([]);
    expect(new Set(explain.map(({ stage }) => stage)).size).toBe(profile === "default" ? 3 : 6);
    expect((await memory.profiles()).profiles.map(({ name }) => name)).toEqual(PROFILES);
    await memory.close();
  }
  for (const [path, text] of Object.entries(FACTS)) expect(here.read(path)).toBe(text);
}, 120_000);

test("in every profile an old note and a commit are found, an answer from memory follows its source, and the counts are true", async () => {
  const filler = "The runbook was written after the long outage and has been revised by each team since then. ".repeat(3);
  const here = repository({ ...dated("2019-03-01", `${filler}ACM renews the certificates.`), ...dated("2026-01-05", "Invoices are kept in Postgres."), "memory/.meta/profiles/latest.yaml": "structure: {type: short_term, capacity: 2}\n" });
  here.git("commit", "--allow-empty", "-m", "Drop the zanzibar cron job");
  const first = await here.open();
  await first.setRecording("agree");
  const say = (role, text, recalled) => ({ type: "message", agent: "codex", role, text, recalled });
  await first.observe([say("user", "Check that ACM renews the certificates."), say("user", "Where are invoices kept?", true), say("assistant", "Where are invoices kept? Invoices are kept in Postgres.", true)]);
  await first.close();
  for (const profile of [...PROFILES, "latest"]) {
    const memory = await here.open(using(profile));
    const paths = async (query, more = {}) => (await memory.search({ query, ...more })).hits.map(({ path }) => path);
    expect(await paths("ACM renews certificates"), profile).toContain("memory/2019-03-01.md");
    expect((await paths("Where are invoices kept?"))[0], profile).toBe("memory/2026-01-05.md");
    for (const more of [{}, { layer: "commit" }]) expect((await paths("zanzibar cron", more))[0], profile).toMatch(/^git:/);
    const [{ searched }, { entries, layers, holdings }] = [await memory.search({ query: "zeppelin" }), await memory.status()];
    expect(searched, profile).toBe(holdings?.entries ?? entries);
    // A profile that gives no warning holds all but the commits and the two echoes.
    const { leavesOut } = (await memory.profiles()).profiles.find(({ active }) => active);
    if (holdings && !leavesOut) expect(searched, profile).toBe(entries - layers.commit.entries - 2);
    if (profile === "latest") expect([searched, leavesOut]).toEqual([2, "It holds only the latest 2 entries."]);
    await memory.close();
  }
}, 120_000);

test("the command line says what a profile leaves out, when it is listed and when it is chosen", () => {
  const here = workspace({ ...NPM, ...PNPM });
  expect(here.run(["profiles"]).stdout.match(/(?<=^ +)\S+(?= .*\. It )/gm)).toEqual(["tim", "memorybank", "memoryos", "ld-agent", "scm", "mem0", "mem0g"]);
  expect(here.run(["index", "--profile", "mem0"]).stderr).toContain("The mem0 profile does not search everything. It drops an entry");
  expect(here.run(["status", "--profile", "mem0"]).stdout).toContain("Searches 1 of 2 entries.");
});

test("switching profiles embeds only text that no profile has embedded", async () => {
  const here = workspace(FACTS);
  const embedded = [];
  for (const profile of ["default", "mem0", "tim", "default", "tim"]) {
    const memory = await here.open(using(profile, { model: QUICK_MODEL }));
    embedded.push((await memory.index({ rebuild: true })).embedded);
    await memory.close();
  }
  expect(embedded).toEqual([3, 0, 3, 0, 0]);
}, 120_000);

test("a rebuild does not embed again the summary of an entry that was then forgotten", async () => {
  const long = "The kestrel queue drains every hour into the archive. ".repeat(3) + "Nobody has looked at its dashboards since the spring, and the alerts are muted.";
  const here = workspace({ ...dated("2020-01-05", long), ...dated("2026-01-05", "Lunch is at noon.") });
  const embedded = [];
  while (embedded.length < 2) {
    const memory = await here.open(using("memorybank", { model: QUICK_MODEL }));
    embedded.push((await memory.index({ rebuild: true })).embedded);
    expect((await memory.status()).holdings.counts.items).toBe(1);
    await memory.close();
  }
  expect(embedded).toEqual([3, 0]);
}, 120_000);

test("what a profile drops is still there for get, for the lists and for other profiles", async () => {
  const here = workspace({ ...NPM, ...PNPM });
  const memory = await here.open(using("mem0"));
  expect(await texts(memory, "web app")).toEqual(["We use pnpm for the web app."]);
  expect((await memory.get("memory/2026-01-05.md")).text).toContain("npm");
  expect(await memory.status()).toMatchObject({ entries: 2, holdings: { structure: "hybrid", counts: { items: 1 }, pending: 0 } });
  expect(await texts(await here.open(), "web app")).toHaveLength(2);
});

test.each([
  ["deleted", (here) => here.remove("memory/2026-02-05.md")],
  ["reworded", (here) => here.write(dated("2026-02-05", "Lunch is at noon."))],
  ["forgotten", async (_, memory) => memory.forget({ id: (await memory.search({ query: "pnpm" })).hits[0].id })],
])("an entry comes back when the one that replaced it is %s, also after a restart", async (_, change) => {
  const here = workspace({ ...NPM, ...PNPM });
  const first = await here.open(using("mem0"));
  await first.index();
  await first.close();
  const memory = await here.open(using("mem0"));
  await change(here, memory);
  expect(await texts(memory, "web app")).toEqual(["We use npm for the web app."]);
});

test("a merged item is shown as all its entries, and loses a deleted one's words", async () => {
  const said = "The nightly backup job copies the orders database to cold storage";
  const here = workspace({ ...dated("2026-01-05", `${said}.`), ...dated("2026-01-06", `${said} quietly.`) });
  const memory = await here.open(using("secom"));
  expect(await texts(memory, "quietly")).toHaveLength(2);
  expect((await memory.status()).holdings.counts.items).toBe(1);
  here.remove("memory/2026-01-06.md");
  expect(await texts(memory, "quietly")).toEqual([]);
  expect(await texts(memory, "backup")).toEqual([`${said}.`]);
});

test("lines added above an entry move its hit, and it is not taken in again", async () => {
  const here = workspace({ "memory/2026-01-05.md": "## Pool\n\nThe pool holds twenty.\n" });
  const memory = await here.open(using("memgpt"));
  await memory.index();
  here.write({ "memory/2026-01-05.md": "## Cache\n\nThe cache is warm.\n\n## Pool\n\nThe pool holds twenty.\n" });
  const { hits, explain } = await memory.search({ query: "pool", explain: true });
  expect(hits[0].endLine).toBe(7);
  expect(explain.find(({ stage }) => stage === "insert").output).toBe("2 inserted");
});

test("recall strengthens an entry across restarts, so that it outlives its twin; typing and trials do not", async () => {
  const here = workspace({ ...dated("2026-01-05", "The kestrel queue drains hourly."), ...dated("2026-01-06", "The osprey ledger closes monthly.") });
  const first = await here.open(using("memorybank", { now: "2026-03-01T00:00:00Z" }));
  await first.search({ query: "kestrel" });
  await first.search({ query: "osprey", typing: true });
  await first.tryProfile({ profile: "memorybank", query: "osprey" });
  await first.close();
  here.write(dated("2026-08-01", "Summer hours begin."));
  const later = await here.open(using("memorybank", { now: "2026-08-02T00:00:00Z" }));
  const [kept, faded] = [await later.search({ query: "kestrel" }), await later.search({ query: "osprey" })];
  expect([kept, faded].map(({ hits }) => hits.map(({ text }) => text))).toEqual([["The kestrel queue drains hourly."], ["The osprey ledger closes monthly."]]);
  expect([kept, faded].map(({ reason }) => /so default answered/.test(reason))).toEqual([false, true]);
});

test("tiers and links are the same after a restart, with nothing taken in again", async () => {
  const days = Array.from({ length: 9 }, (_, at) => dated(`2026-0${at + 1}-01`, `The gateway retries payment requests against region ${"abcdefghi"[at]}x.`));
  const here = workspace(Object.assign({}, ...days));
  for (const [profile, count] of [["ld-agent", "long"], ["a-mem", "related_edges"]]) {
    const first = await here.open(using(profile, { now: "2026-10-01T00:00:00Z" }));
    await first.index();
    const [{ holdings }, found] = [await first.status(), await texts(first, "gateway cx")];
    expect(holdings.counts[count]).toBeGreaterThan(0);
    await first.close();
    const second = await here.open(using(profile, { now: "2026-10-01T00:00:00Z" }));
    expect(await texts(second, "gateway cx")).toEqual(found);
    expect((await second.status()).holdings).toEqual(holdings);
  }
});

test("links wait for the end of the session", async () => {
  const here = workspace();
  const memory = await here.open(using("a-mem"));
  await memory.setRecording("agree");
  const say = (text) => ({ type: "message", role: "user", agent: "claude-code", session: "s1", text });
  await memory.observe([say("The gateway retries failed payment requests twice."), say("Should the gateway keep retrying failed payment requests?")]);
  const related = async () => (await memory.index(), (await memory.status()).holdings.counts.related_edges);
  expect(await related()).toBeUndefined();
  await memory.observe([{ type: "session_end", agent: "claude-code", session: "s1" }]);
  expect(await related()).toBeGreaterThan(0);
});

test("a damaged index of a profile is built again", async () => {
  const here = workspace(FACTS);
  await (await here.open(using("hipporag"))).index();
  const folder = here.file(".storage/memory/profiles/hipporag");
  for (const name of readdirSync(folder)) writeFileSync(`${folder}/${name}`, "rubbish");
  expect(await texts(await here.open(using("hipporag")), "billing service")).toEqual([expect.stringContaining("invoices")]);
});

test("erasing leaves the text in no profile's files", async () => {
  const here = workspace();
  const memory = await here.open(using("tim"));
  await memory.setRecording("agree");
  await memory.observe([{ type: "message", role: "user", agent: "codex", text: "The zanzibar cluster holds the backups." }]);
  await memory.index();
  await memory.tryProfile({ profile: "mem0g", query: "zanzibar" });
  const holding = () => here.list().filter((path) => here.readIfFile(path).includes("zanzibar"));
  expect(holding().filter((path) => path.includes("profiles/"))).toHaveLength(2);
  await memory.erase({ since: "1h", confirmed: true });
  expect(await texts(memory, "zanzibar")).toEqual([]);
  await memory.close();
  expect(holding()).toEqual([]);
});

test("a deletion alone leaves the profile's file, and --rebuild clears the profiles that are not in use", async () => {
  const here = workspace(FACTS);
  const holding = () => here.list(".storage").filter((path) => here.readIfFile(`.storage/${path}`).includes("staging cluster"));
  for (const profile of ["nanobot", "scm"]) here.json(["index", "--profile", profile]);
  here.remove("memory/n1.md");
  here.json(["search", "alerts", "--profile", "nanobot"]);
  expect(holding()).toEqual(["memory/profiles/scm/none.bin"]);
  here.json(["index", "--rebuild"]);
  expect(holding()).toEqual([]);
});

test("a process that has not seen another's erasure does not save the text again", async () => {
  const here = workspace();
  const memory = await here.open();
  await memory.setRecording("agree");
  await memory.observe([{ type: "message", role: "user", agent: "codex", text: "The zanzibar cluster holds the backups." }]);
  const behind = await here.open(using("nanobot"));
  await behind.status();
  await memory.index();
  await memory.erase({ matching: "zanzibar", confirmed: true });
  await behind.search({ query: "cluster", assumeCurrent: true });
  expect(here.list(".storage").filter((path) => path.includes("profiles/") && here.readIfFile(`.storage/${path}`).includes("zanzibar"))).toEqual([]);
});

test("an erasure of something else, or a new query-time option, takes nothing in again", async () => {
  const graph = (damping) => own(`structure:\n  type: graph\n  damping: ${damping}\npre-insert: [extract.keyword]\n`);
  const here = workspace({ ...FACTS, ...graph(0.5) });
  const memory = await here.open(using("mine"));
  await memory.setRecording("agree");
  await memory.observe([{ type: "message", role: "user", agent: "codex", text: "The zanzibar cluster holds the backups." }]);
  await memory.index();
  await memory.erase({ matching: "zanzibar", confirmed: true });
  here.write(graph(0.6));
  await memory.index();
  const { holdings, timings } = await memory.status();
  expect([holdings.counts.items, timings["pre-insert"].count]).toEqual([3, 4]);
});

test("a note that a hit links to joins the context, though it shares no word with the query", async () => {
  const files = { "memory/outage.md": "Checkout went down on Friday. See [[zebra]].\n", "memory/zebra.md": "An expired certificate.\n" };
  const here = workspace({ ...files, ...own("structure: {type: hybrid, indexes: [text, graph]}\npost-retrieval: [merge.link_expand]\n") });
  const contextOf = async (profile) => (await (await here.open(using(profile))).context({ query: "checkout went down" })).text.includes("certificate");
  expect([await contextOf("mine"), await contextOf("default")]).toEqual([true, false]);
});

test.each(["rerank.proximity", "merge.neighbours", "merge.multi_query"])("a linked note stays in the context after %s", async (step) => {
  const files = { "memory/outage.md": "Checkout went down on Friday. See [[zebra]].\n", "memory/zebra.md": "An expired certificate.\n" };
  const here = workspace({ ...files, ...own(`structure: {type: hybrid, indexes: [text, graph]}\npost-retrieval: [merge.link_expand, ${step}]\n`) });
  expect((await (await here.open(using("mine"))).context({ query: "checkout went down" })).text).toContain("certificate");
});

test.each(["filter.repeats", "merge.link_expand"])("standing context is still marked after %s", async (step) => {
  const here = workspace({ ...notes("Checkout went down on Friday.", "My name is Ada."), ...own(`structure: {type: hybrid, indexes: [text, graph]}\npost-retrieval: [augment, ${step}]\n`) });
  const { hits } = await (await here.open(using("mine"))).search({ query: "checkout went down" });
  expect(hits.filter(({ standing }) => standing).map(({ path }) => path)).toEqual(["memory/n1.md"]);
});

test("when nothing matches, a profile that has dropped entries says so", async () => {
  const memory = await workspace({ ...NPM, ...PNPM }).open(using("mem0"));
  expect((await memory.search({ query: "zebra" })).advice).toContain("The mem0 profile holds only 1 of 2 entries");
});

test("an edit to the profile's file takes effect in an open memory, and a fault in it leaves search working", async () => {
  const here = workspace({ ...NPM, ...PNPM, ...own("structure: hybrid\n") });
  const memory = await here.open(using("mine"));
  expect(await texts(memory, "web app")).toHaveLength(2);
  here.write(own("structure:\n  type: short_term\n  capacity: 1\n"));
  expect(await texts(memory, "web app")).toEqual(["We use pnpm for the web app."]);
  here.write(own("structure: heap\n"));
  const { hits, warnings } = await memory.search({ query: "web app" });
  expect([hits.length, warnings[0].message]).toEqual([2, expect.stringContaining("The default is used")]);
});

test("a running editor builds the profile by itself, and follows new notes", async () => {
  const here = workspace(NPM);
  const memory = await here.open(using("mem0", { watch: true }));
  await memory.setRecording("agree");
  here.write(PNPM);
  await vi.waitFor(async () => expect((await memory.status()).holdings?.steps.find(({ step }) => step === "crud")?.output).toContain("1 fewer"), 20_000);
});

test("a trial answers with another profile and its stages, and leaves the one in force", async () => {
  const memory = await workspace({ ...NPM, ...PNPM }).open();
  const { result, holdings } = await memory.tryProfile({ profile: "Mem0", query: "web app" });
  expect([result.hits.length, holdings.counts.items]).toEqual([1, 1]);
  expect(result.explain.find(({ step }) => step === "extract.entity").forms).toEqual({ chat: 0, rules: 2 });
  expect((await memory.tryProfile({ profile: "default", query: "web app" })).result.hits).toHaveLength(2);
  expect((await memory.status()).profile).toBe("default");
  await expect(memory.tryProfile({ profile: "nope", query: "a" })).rejects.toThrow("The choices are default, nanobot, tim");
});

test("a profile that declines to ask memory says so", async () => {
  const { hits, advice } = await (await workspace(notes("Thanks go to the team.")).open(using("scm"))).search({ query: "thanks!" });
  expect([hits, advice]).toEqual([[], "The scm profile did not ask memory, because it is only a pleasantry."]);
});

test("status has the timings of earlier processes, and a damaged file of them is passed over", () => {
  const here = workspace(FACTS);
  here.json(["index"]);
  for (const query of ["billing", "alerts"]) here.json(["search", query]);
  expect(here.json(["status"]).timings).toMatchObject({ "pre-insert": { count: 3 }, retrieval: { count: 2 } });
  expect(here.run(["status"]).stdout).toMatch(/retrieval +mean [\d.]+ ms, from .* over 2 runs/);
  here.write({ ".storage/memory/timings.json": '{"default retrieval":{"count":"x"},"default insert":null}' });
  expect(here.json(["status"]).timings).toEqual({});
});
