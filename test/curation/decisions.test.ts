import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fail, POOL_STORY, recording, say } from "../support/events";
import { workspace } from "../support/workspace";

const first = async (memory, query, more = {}) => (await memory.search({ query, ...more })).hits[0];
const always = async (memory) => (await memory.context({ query: "zeppelin" })).text;
const END = { type: "session_end" };

describe("pinning", () => {
  test("our own note says so in its front matter, and is then in every context", async () => {
    const place = workspace();
    const memory = await place.open();
    const { id, path } = await memory.remember({ text: "Deploys go out on Tuesdays." });
    const before = place.read(path);
    expect(await always(memory)).toBe("");
    await memory.pin({ id, pinned: true });
    expect(place.read(path)).toContain("---\npinned: true\n");
    expect(await always(memory)).toContain("Deploys go out on Tuesdays.");
    expect(await first(memory, "deploys")).toMatchObject({ id, pinned: true });
    await memory.pin({ id, pinned: false });
    expect(place.read(path)).toBe(before);
    expect(await always(memory)).toBe("");
  });

  test("someone else's note is left alone, and the pin holds through a typo fix and a restart", async () => {
    const note = "---\npinned: true\n---\n# Deploys\nThey go out on Tuesdays, never on Firdays.\n";
    const place = workspace({ "memory/2026-01-01.md": note });
    const memory = await place.open();
    expect(await always(memory)).toBe("");
    await memory.pin({ id: (await first(memory, "deploys")).id, pinned: true });
    expect(place.read("memory/2026-01-01.md")).toBe(note);
    place.write({ "memory/2026-01-01.md": note.replace("Firdays", "Fridays") });
    const later = await place.open();
    expect(await always(later)).toContain("never on Fridays");
    await later.pin({ id: (await first(later, "deploys")).id, pinned: false });
    expect(await always(later)).toBe("");
  });

  test("a pinned finding stays among the key findings when newer ones push it out", async () => {
    const finding = (session, text) => [say("user", `Remember that ${text}.`, { session }), { ...END, session }];
    const { memory, read } = await recording(finding("old", "the cache key ignores the locale"));
    await memory.digest();
    const { id } = await first(memory, "locale", { layer: "insights" });
    const pinned = await memory.pin({ id, pinned: true });
    const causes = ["the queue drops retries", "uploads lack a timeout", "DNS answers expire early", "the mailer reuses sockets", "backups skip indexes", "fonts load twice"];
    await memory.observe(causes.flatMap((cause, at) => finding(`s${at}`, cause)));
    await memory.digest();
    expect(read("memory/insights/key_findings.md").match(/locale/g)).toHaveLength(1);
    expect(await first(memory, "locale", { layer: "insights" })).toMatchObject({ id: pinned.id, pinned: true });
    expect(await always(memory)).toMatch(/ignores the locale\.\n/);
  });

  test("a copy of a pinned note can be unpinned, and one that cannot be rewritten says so", async () => {
    const place = workspace();
    const memory = await place.open();
    const { id, path } = await memory.remember({ text: "Deploys go out on Tuesdays." });
    await memory.pin({ id, pinned: true });
    place.write({ "memory/zcopy.md": place.read(path), [path]: Buffer.from(`${place.read(path)}Caf\xe9\n`, "latin1") });
    const later = await place.open();
    await later.pin({ id: (await later.entries("memory/zcopy.md"))[0].id, pinned: false });
    expect(place.read("memory/zcopy.md")).not.toContain("pinned");
    await expect(later.pin({ id, pinned: false })).rejects.toThrow("Take it out yourself");
  });

  test("the mark is not searched, and erasing a record takes its pinned copies along", async () => {
    const { memory, everything } = await recording([say("user", "Remember that the cache ignores the locale."), END]);
    await memory.digest();
    for (const layer of ["insights", "digest", "raw"]) await memory.pin({ id: (await first(memory, "locale", { layer })).id, pinned: true });
    expect(await first(memory, "pinned")).toBeUndefined();
    await memory.erase({ id: (await first(memory, "locale", { layer: "raw" })).id, confirmed: true });
    expect(everything()).not.toContain("locale");
  });

  test("a bullet too long for one entry is pinned without being changed", async () => {
    const insight = `- Deploys go out on Tuesdays. ${"Nothing else matters here. ".repeat(80)}\n`;
    const place = workspace({ "memory/MEMORY.md": "", "memory/insights/long.md": insight });
    const memory = await place.open();
    await memory.pin({ id: (await first(memory, "deploys")).id, pinned: true });
    expect((await first(memory, "deploys")).pinned).toBe(true);
    expect(place.read("memory/insights/long.md")).toBe(insight);
  });

  test("a forgotten entry is in no context, pinned or not", async () => {
    const memory = await workspace({ "memory/2026-01-01.md": "Deploys go out on Tuesdays.\n" }).open();
    const { id } = await first(memory, "deploys");
    await memory.pin({ id, pinned: true });
    await memory.forget({ id });
    expect(await always(memory)).toBe("");
    await memory.forget({ id, undo: true });
    expect(await always(memory)).toContain("Tuesdays");
  });
});

test("a correction takes over the kind and the pin, and `get` marks the old lines", async () => {
  const memory = await workspace().open();
  const old = await memory.remember({ text: "Deploys go out on Tuesdays.", kind: "convention" });
  await memory.pin({ id: old.id, pinned: true });
  const { id, path } = await memory.remember({ text: "Deploys go out on Mondays.", supersedes: old.id });
  expect(path).toContain("knowledge_base/conventions/");
  expect(await always(memory)).toContain("Mondays");
  expect(await always(memory)).not.toContain("Tuesdays");
  await expect(memory.remember({ text: "Fridays.", supersedes: old.id })).rejects.toThrow(`already superseded by ${id}`);
  expect((await memory.get(old.path)).outdated).toMatchObject([{ supersededBy: id }]);
});

describe("ticking", () => {
  test("closes an action item for good, and can be taken back", async () => {
    const { memory, read } = await recording([fail("npm test", "Error: pool timeout"), END]);
    await memory.digest();
    const path = "memory/insights/action_items.md";
    const ticked = await memory.tick({ id: (await memory.entries(path))[0].id, done: true });
    await memory.digest();
    expect(read(path).match(/^- \[.\]/gm)).toEqual(["- [x]"]);
    await memory.tick({ id: ticked.id, done: false });
    await memory.digest();
    expect(read(path).match(/^- \[.\]/gm)).toEqual(["- [ ]"]);
  });

  test.each([
    ["CRLF and a byte-order mark", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
    ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ])("changes one character of a file saved with %s", async (_, saved) => {
    const place = workspace({ "memory/MEMORY.md": "", "memory/insights/todo.md": saved("# To do\n\n- [ ] 备份\n- [ ] Rotate keys\n") });
    const memory = await place.open();
    await memory.tick({ id: (await first(memory, "rotate")).id, done: true });
    expect(readFileSync(place.file("memory/insights/todo.md"))).toEqual(saved("# To do\n\n- [ ] 备份\n- [x] Rotate keys\n"));
  });

  test("refuses an entry with no checkbox", async () => {
    const memory = await workspace({ "memory/MEMORY.md": "- Rotate keys\n" }).open();
    await expect(memory.tick({ id: (await first(memory, "rotate")).id, done: true })).rejects.toThrow("does not start with a checkbox");
  });
});

describe("settling", () => {
  async function contradiction() {
    const files = { "memory/2026-01-01.md": "The connection pool size is 10.\n" };
    const place = await recording([say("user", "We decided that the connection pool size is 20."), END], { files });
    const listed = async () => (await place.memory.digest(), place.memory.entries("memory/insights/contradictions.md"));
    return { ...place, listed, id: (await listed())[0].id };
  }

  test("supersedes the side that lost without touching it, and can be taken back", async () => {
    const { memory, read, listed, id } = await contradiction();
    const sides = await memory.sides(id);
    expect(sides.map(({ entry }) => entry.layer)).toEqual(["note", "raw"]);
    const lost = await memory.settle({ id, keep: 1 });
    expect(await listed()).toEqual([]);
    expect(read("memory/2026-01-01.md")).toBe("The connection pool size is 10.\n");
    expect(await memory.entries(lost.path)).toMatchObject([{ supersededBy: sides[1].entry.id }]);
    expect((await memory.context({ query: "pool size" })).text).not.toContain("is 10");
    await memory.forget({ id: lost.id, undo: true });
    expect(await listed()).toHaveLength(1);
  });

  test("follows the winner through a typo fix", async () => {
    const { memory, write, open, id } = await contradiction();
    const lost = await memory.settle({ id, keep: 0 });
    write({ "memory/2026-01-01.md": "The conection pool size is 10.\n" });
    const later = await open();
    const [winner] = await later.entries("memory/2026-01-01.md");
    expect(await later.entries(lost.path)).toMatchObject([{ supersededBy: winner.id }]);
  });

  test.each([
    ["forgotten", (memory, id) => memory.forget({ id })],
    ["erased", (memory, id) => memory.erase({ id, confirmed: true })],
  ])("is void once the winner is %s", async (_, remove) => {
    const { memory, id } = await contradiction();
    const [, winner] = await memory.sides(id);
    await memory.settle({ id, keep: 1 });
    await remove(memory, winner.entry.id);
    const { text } = await memory.context({ query: "pool size" });
    expect(text).toContain("is 10");
    expect(text).not.toContain("is 20");
  });

  test("leaves the other findings of a message that lost", async () => {
    const said = "We decided that the connection pool size is 20. Remember that the cache key ignores the locale.";
    const { memory, text } = await recording([say("user", said), END], { files: { "memory/2026-01-01.md": "The connection pool size is 10.\n" } });
    await memory.digest();
    await memory.settle({ id: (await memory.entries("memory/insights/contradictions.md"))[0].id, keep: 0 });
    expect(text("insights")).toContain("ignores the locale");
    expect(text("insights")).not.toContain("is 20");
  });

  test("has two sides when one of them cites several lines", async () => {
    const item = "- [ ] The amounts differ:\n  - It is 10. ([note](../a.md#L1), [line 3](../a.md#L3))\n  - It is 20. ([note](../b.md#L1))\n";
    const memory = await workspace({ "memory/insights/contradictions.md": item, "memory/a.md": "It is 10.\n", "memory/b.md": "It is 20.\n" }).open();
    const sides = await memory.sides((await memory.entries("memory/insights/contradictions.md"))[0].id);
    expect(sides.map(({ text, entry }) => [text, entry.path])).toEqual([["It is 10.", "memory/a.md"], ["It is 20.", "memory/b.md"]]);
  });

  test("with no side ticks the item", async () => {
    const { memory, listed, id } = await contradiction();
    await memory.settle({ id });
    expect((await listed()).map(({ text }) => text.slice(0, 5))).toEqual(["- [x]"]);
  });
});

describe("sharing", () => {
  test("moves an inbox note to its kind's folder, where git sees it, and it is not proposed again", async () => {
    const { memory, paths, git } = await recording([...POOL_STORY, END]);
    git("init");
    await memory.digest();
    const [note] = await memory.entries(paths("knowledge_base/inbox")[0]);
    expect(note.local).toBe(true);
    const { id, path } = await memory.share(note.id);
    await memory.digest();
    expect(id).toBe(note.id);
    expect(paths("knowledge_base")).toEqual([path]);
    expect(git("status", "--short", "-uall")).toContain("memory/knowledge_base/fixes/");
    await expect(memory.share(id)).rejects.toThrow("shared already");
    expect((await memory.erase({ since: "2026-01-01" })).left).toEqual([path]);
  });

  test("saves an insight as a note, without its links to local records", async () => {
    const { memory, read, write, remove } = await recording([say("user", "Remember that the cache key ignores the locale."), END]);
    await memory.digest();
    const { id } = await first(memory, "locale", { layer: "insights" });
    const { path } = await memory.share(id);
    expect((await memory.share(id)).path).toBe(path);
    expect(read(path).split("---\n")[2].trim()).toBe("the cache key ignores the locale.");
    const renamed = "memory/knowledge_base/caching.md";
    write({ [renamed]: read(path) });
    remove(path);
    expect((await memory.share(id)).path).toBe(renamed);
  });
});

describe("a decision holds", () => {
  test("when a new rule masks part of its entry", async () => {
    const place = workspace({ "memory/MEMORY.md": "- The portal of Blackbird is slow.\n- Blackbird pays in May.\n" });
    const memory = await place.open();
    await memory.forget({ id: (await first(memory, "portal")).id });
    await memory.pin({ id: (await first(memory, "pays")).id, pinned: true });
    const later = await place.open({ settings: { "redaction.deny": ["Blackbird"] } });
    expect(await later.entries("memory/MEMORY.md")).toMatchObject([{ text: "- [redacted:custom] pays in May.", pinned: true }]);
  });

  test("for the same record in the main checkout, when it was made in a linked worktree", async () => {
    const main = await recording(["claude", "codex"].map((agent) => say("user", "The okapi sleeps at noon.", { agent })));
    const linked = workspace({}, workspace().file("linked"));
    for (const command of [["init"], ["commit", "--allow-empty", "-m", "Start"], ["worktree", "add", linked.root]]) main.git(...command);
    const there = await linked.open();
    await there.forget({ id: (await first(there, "okapi", { layer: "raw", agent: "codex" })).id });
    for (const memory of [there, main.memory]) expect((await memory.search({ query: "okapi", layer: "raw" })).hits.map(({ agent }) => agent)).toEqual(["claude"]);
  });
});
