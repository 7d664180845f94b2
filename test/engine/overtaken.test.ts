import { describe, expect, test } from "vitest";
import { workspace } from "../support/workspace";
import { CHANGES, LOOK_ALIKES } from "./change-pairs";

const [OLD, NEW] = ["memory/2026-02-01.md", "memory/2026-03-01.md"];
const dated = (old, news) => workspace({ [OLD]: `${old}\n`, [NEW]: `${news}\n` });
const marks = (entries) => entries.map(({ supersededBy, disputedBy }) => (supersededBy ? "superseded" : disputedBy ? "disputed" : ""));
const found = async (memory, query) => {
  const { hits } = await memory.search({ query });
  return hits.map(({ text }, at) => `${text} ${marks(hits)[at]}`.trim());
};

describe("a later note that reports a change", () => {
  test("leads after two plain `remember` commands, and the earlier is marked", () => {
    const { json, run } = workspace();
    const [old, news] = ["We use npm", "We moved to pnpm"].map((text) => json(["remember", text]));
    json(["remember", "The npm registry is slow on Mondays"]);
    const { hits } = json(["search", "use npm"]);
    expect(hits).toMatchObject([{ id: news.id }, { id: old.id, supersededBy: news.id }, { text: expect.stringContaining("registry") }]);
    expect(marks(hits)).toEqual(["", "superseded", ""]);
    expect(run(["search", "npm"]).stdout).toContain(`superseded by ${news.id}`);
  });

  test.each([
    ["We use npm", "We moved to pnpm", "npm"],
    ["- We use npm to install packages.", "- We switched from npm to pnpm.", "install packages"],
    ["We use Jest for unit tests.", "We now use Vitest for unit tests.", "jest"],
    ["The API timeout is 30 seconds.", "The API timeout is now 60 seconds.", "30 seconds"],
    ["The pool size is 10.", "We raised the pool size to 50.", "pool size 10"],
    ["The importer uses Redis.", "The importer no longer uses Redis.", "importer redis"],
    ["We moved to yarn.", "We moved to pnpm.", "yarn"],
    ["We use Node 18.", "We upgraded to Node 22.", "node 18"],
    ["Releases are hosted on Netlify.", "Releases are now hosted on Vercel.", "netlify"],
    ["连接池上限是 10。", "连接池上限改为 50。", "连接池 10"],
    ["我们使用 npm。", "我们改用 pnpm 了。", "npm"],
  ])("%j gives way to %j", async (old, news, query) => {
    const place = dated(old, news);
    expect(await found(await place.open(), query)).toEqual([news, `${old} superseded`]);
    expect(place.read(OLD)).toBe(`${old}\n`);
  });

  test.each([
    ["We use npm", "We moved to Berlin"],
    ["We use Postgres", "We moved to pnpm"],
    ["We use pnpm", "We moved to pnpm"],
    ["The npm registry is slow", "We moved to pnpm"],
    ["We used npm in 2020", "We moved to pnpm"],
    ["We use npm for the docs site", "We moved to pnpm for the backend"],
    ["## Frontend\nWe use npm", "## Backend\nWe moved to pnpm"],
    ["---\nfiles: [a/package.json]\n---\nWe use npm", "---\nfiles: [b/package.json]\n---\nWe moved to pnpm"],
    ["We use npm", "We should have moved to pnpm"],
    ["We use pnpm", "We haven't moved to pnpm"],
    ["We use npm", "Have we moved to pnpm?"],
    ["We use npm", "- [ ] We moved to pnpm"],
    ["We use npm", "> We moved to pnpm"],
    ["We use npm", "We use pnpm for now"],
    ["The staging timeout is 30 seconds", "The production timeout is now 60 seconds"],
    ["The API timeout is 30 seconds", "The API timeout is 60 seconds"],
    ["We moved to pnpm", "We use npm"],
    ...LOOK_ALIKES,
  ])("%j is not marked by %j", async (old, news) => {
    const memory = await dated(old, news).open();
    expect(marks([...(await memory.entries(OLD)), ...(await memory.entries(NEW))])).toEqual(["", ""]);
  });

  test.each(CHANGES)("%j follows %j in a search and a context", async (old, news, query) => {
    const memory = await dated(old, news).open();
    expect(await found(memory, query)).toEqual([news, expect.stringMatching(/ (superseded|disputed)$/)]);
    expect((await memory.context({ query })).text).toContain(`${NEW}:1 ${news}\n${OLD}:1 [${marks(await memory.entries(OLD))[0].trim()} by ${NEW}:1, which says "`);
  });

  test("that names what it left leads a file edited since, and is quoted wherever that file is pinned", async () => {
    const news = "Switched from Jest to Vitest";
    const memory = await workspace({ "memory/MEMORY.md": "- We use Jest for unit tests\n", "memory/2020-01-01.md": `${news}\n` }).open();
    expect(await found(memory, "unit tests")).toEqual([news, "- We use Jest for unit tests disputed"]);
    expect((await memory.context({ query: "billing" })).text).toContain(`says "${news}"]`);
  });

  test("disputes a mention above it, and leaves one below it alone", async () => {
    const memory = await workspace({ "memory/MEMORY.md": "- Redis needs a password\n- Dropped Redis\n- Redis keys can go\n" }).open();
    expect(marks(await memory.entries("memory/MEMORY.md"))).toEqual(["disputed", "", ""]);
  });

  test("leads through a chain of replacements, even back to the start", async () => {
    const notes = ["- We use Jest for unit tests", "- Switched from Jest to Vitest", "- Replaced Vitest with Jest"];
    const memory = await workspace({ "memory/MEMORY.md": `${notes.join("\n")}\n` }).open();
    expect((await found(memory, "unit tests"))[0]).toBe(notes[2]);
  });

  test("only disputes an entry that says more, is pinned, or may be the later one", async () => {
    const longer = await dated("We use npm. Deploys are on Friday.", "We moved to pnpm").open();
    expect(await found(longer, "npm")).toEqual(["We moved to pnpm", "We use npm. Deploys are on Friday. disputed"]);
    const pinned = await dated("We use npm", "We moved to pnpm").open();
    await pinned.pin({ id: (await pinned.entries(OLD))[0].id, pinned: true });
    expect(await found(pinned, "npm")).toEqual(["We moved to pnpm", "We use npm disputed"]);
    const undated = await workspace({ "memory/MEMORY.md": "- We use npm\n", "memory/2020-01-01.md": "We moved to pnpm\n" }).open();
    expect(await found(undated, "npm")).toEqual(["- We use npm disputed"]);
    const undatedChange = await workspace({ "memory/2020-01-01.md": "We use npm\n", "memory/MEMORY.md": "- We moved to pnpm\n" }).open();
    expect(await found(undatedChange, "npm")).toEqual(["- We moved to pnpm", "We use npm disputed"]);
    const below = await workspace({ "memory/MEMORY.md": "- We moved to pnpm\n- We use npm\n" }).open();
    expect(await found(below, "npm")).toContain("- We use npm disputed");
  });

  test("gives way to the next change", async () => {
    const memory = await workspace({ "memory/MEMORY.md": "- We use npm\n- We moved to yarn\n- We moved to pnpm\n" }).open();
    expect(await found(memory, "npm yarn")).toEqual(["- We moved to pnpm", expect.stringMatching(/superseded$/), expect.stringMatching(/superseded$/)]);
  });

  test("takes nothing out of a context, which says what has changed", async () => {
    const { text } = await (await dated("We use npm", "We moved to pnpm").open()).context({ query: "npm" });
    expect(text).toContain(`${NEW}:1 We moved to pnpm\n${OLD}:1 [superseded by ${NEW}:1, which says "We moved to pnpm"] We use npm`);
  });

  test("counts for nothing once it is forgotten, or a person says that both hold", async () => {
    const memory = await dated("We use npm", "We moved to pnpm").open();
    const [{ id }] = await memory.entries(NEW);
    await memory.forget({ id });
    expect(marks(await memory.entries(OLD))).toEqual([""]);
    await memory.forget({ id, undo: true });
    await memory.digest();
    expect(marks(await memory.entries(OLD))).toEqual(["superseded"]);
    await memory.settle({ id: (await memory.entries("memory/insights/contradictions.md")).at(-1).id });
    await memory.digest();
    expect(marks(await memory.entries(OLD))).toEqual([""]);
  });

  test("from an agent leaves a person's note as it is", async () => {
    const memory = await workspace({ [OLD]: "We use npm\n" }).open({ now: "2026-03-01T10:00:00Z" });
    await memory.remember({ text: "We moved to pnpm", by: { agent: "bot" } });
    expect(await found(memory, "npm")).toEqual(["We use npm"]);
  });
});
