import * as fs from "node:fs";
import { symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { describeFound } from "../../src/api/found-text";
import { LIMITS } from "../../src/api/limits";
import { MARKED, repository, scratchFolder, texts, workspace } from "../support/workspace";

vi.mock("node:fs", async (original) => {
  const real = await original<typeof fs>();
  return { ...real, watch: vi.fn(real.watch) };
});

const saying = (text, paths) => Object.fromEntries(paths.map((path) => [path, text]));
const pathsIn = async (memory) => (await memory.files()).map(({ path }) => path);
const many = (length, name) => Array.from({ length }, (_, at) => name(at));

test("what the project and its agents wrote down is read, and nothing of others'", async () => {
  const wanted = [
    ...["README.rst", ".github/CONTRIBUTING.md", "MEMORY.md", "docs/build/a.md", "docs/b.rst", "services/pay/adr/1.md", "src/coverage/docs/a.md", "src/api/AGENTS.md", "src/CLAUDE.local.md"],
    ...[".claude/CLAUDE.md", ".claude/rules/a.md", ".claude/agent-memory-local/x/MEMORY.md", ".cursorrules", "web/.cursor/rules/a.mdc", ".clinerules", ".serena/memories/a/b.md"],
    ...[".github/copilot-instructions.md", ".github/instructions/a.instructions.md"],
  ];
  const others = [
    ...["LICENSE.md", "src/notes.md", "docs/api/made.md", "docs/draft.md", "docs/node_modules/a/README.md", "node_modules/a/AGENTS.md", "vendor/a/docs/a.md", "build/docs/a.md"],
    ...["tmp/AGENTS.md", "lib/sub/.git", "lib/sub/AGENTS.md", ".claude/worktrees/a/CLAUDE.md", ".github/ISSUE_TEMPLATE/bug.md", "test/fixtures/a/AGENTS.md"],
  ];
  const ignores = { ".gitignore": "tmp/\n.claude/\n.serena/\n*.local.md\n/MEMORY.md\ndraft.md\n", "docs/.gitignore": "api/\n" };
  const place = workspace({ ...saying("zebra", [...wanted, ...others]), ...ignores });
  expect(await pathsIn(await place.open())).toEqual(wanted.sort());
  expect(await pathsIn(await place.open({ settings: { projectDocs: false } }))).toEqual([]);
  expect(await pathsIn(await place.open({ settings: { include: ["docs/api", "!.*", "!{services,src,web}", "!*.{md,rst}", "!docs/build"] } }))).toEqual(["docs/api/made.md", "docs/b.rst"]);
});

test("a link is read once, and only if it leads to text in the workspace", async () => {
  const outside = workspace({ "a.md": "zebra" }, scratchFolder());
  const place = workspace(saying("zebra", ["app/AGENTS.md", "core/intro.md", ".env", "docs/a.md"]));
  const links = { "app/CLAUDE.md": "AGENTS.md", "README.md": "core/intro.md", "docs/env.md": "../.env", "docs/out.md": outside.file("a.md"), "docs/out": outside.root };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, place.file(link));
  expect(await pathsIn(await place.open())).toEqual(["app/AGENTS.md", "core/intro.md", "docs/a.md"]);
});

test("a huge docs tree loses its deepest files, and status says so", async () => {
  const deep = many(LIMITS.docs, (at) => `docs/api/${at}.md`);
  const place = workspace({ ...saying("", [...deep, "README.md", "docs/z.md", "docs/z/adr/1.md"]), "docs/big.md": "a".repeat(LIMITS.docBytes + 1) });
  const memory = await place.open();
  const paths = await pathsIn(memory);
  expect([paths.length, paths.filter((path) => !deep.includes(path))]).toEqual([LIMITS.docs, ["README.md", "docs/z.md", "docs/z/adr/1.md"]]);
  expect((await memory.status()).warnings).toMatchObject([{ path: "docs/big.md" }, { message: expect.stringContaining("leaves out the deepest") }]);
});

test("a search finds each change made just before it, and a large repository is not all watched", async () => {
  const place = repository({ ...MARKED, ...saying("", many(400, (at) => `src/p${at}/a.ts`)), "src/z/deep/AGENTS.md": "zebra deep" });
  vi.mocked(fs.watch).mockClear();
  const memory = await place.open({ watch: true });
  const found = async () => (await texts(memory, "zebra")).sort();
  await memory.index();
  expect(vi.mocked(fs.watch).mock.calls.length).toBeLessThan(200);
  const steps: [() => unknown, string[]][] = [
    [() => place.write({ "src/z/deep/AGENTS.md": "zebra edited" }), ["zebra edited"]],
    [() => place.remove("src/z"), []],
    [() => place.write({ "docs/new/a.md": "zebra doc" }), ["zebra doc"]],
    [() => place.write({ "docs/.gitignore": "new/" }), []],
    [() => place.write({ "src/CLAUDE.md": "zebra near", ".cursor/rules/a.mdc": "zebra rule" }), ["zebra near", "zebra rule"]],
    [() => (place.write({ "src/y/docs/a.md": "zebra far" }), place.git("add", "src/y")), ["zebra far", "zebra near", "zebra rule"]],
  ];
  for (const [change, expected] of steps) {
    await sleep(25).then(found);
    change();
    expect(await found(), String(change)).toEqual(expected);
  }
});

test("hooks give a root MEMORY.md and what is pinned, but no other doc and nothing that a host loads", async () => {
  const place = workspace({
    ...MARKED,
    "AGENTS.md": "On `Error: connect ECONNREFUSED 127.0.0.1:5432`, start the zebra database.",
    "README.md": "Okapi builds need a cache.",
    "docs/knowledge_base/conventions/a.md": "---\nfiles: [a.ts]\ncommands: [npm test]\n---\nOn `Error: listen EADDRINUSE :::3000`, stop the other server.",
  });
  const given = async () => (await (await place.open()).prepareNotes()).map(({ text }) => text);
  expect(await given()).toEqual([]);
  place.write({ "MEMORY.md": "- Releases are signed.\n" });
  expect(await given()).toEqual(["Releases are signed."]);
  const memory = await place.open();
  for (const query of ["okapi", "zebra"]) await memory.pin({ id: (await memory.search({ query })).hits[0].id, pinned: true });
  expect(await given()).toEqual(["Okapi builds need a cache.", "Releases are signed."]);
});

test("nothing is made of a doc, and nothing changes it", async () => {
  const docs = {
    "docs/raw/2026-01-05-tests.md": "---\nagent: scout\n---\nWe use Jest for unit tests in `src/a.ts`.\n",
    "docs/insights/plan.md": "- [ ] Switched from npm to pnpm.\n",
    "docs/dates.md": "---\ndate: soon\n---\nText.\n",
  };
  const place = workspace({ ...MARKED, ...docs, "src/a.ts": "a\n", "memory/2026-02-01.md": "Switched from Jest to Vitest.\n", "memory/2026-01-01.md": "We use npm.\n" });
  const memory = await place.open();
  await memory.index();
  expect(await memory.notesOn({ file: "src/a.ts" })).toEqual([]);
  place.remove("src");
  const entries = (await Promise.all([...Object.keys(docs), "memory/2026-01-01.md"].map((path) => memory.entries(path)))).flat();
  expect(entries.map(({ layer, agent, stale, disputedBy, supersededBy }) => [layer, agent ?? stale ?? disputedBy ?? supersededBy])).toEqual(many(4, () => ["note", undefined]));
  expect((await memory.timeline()).items.map(({ path }) => path)).toEqual(["memory/2026-01-01.md", "memory/2026-02-01.md"]);
  expect((await memory.search({ query: "what happened today" })).hits.filter(({ document }) => document === "project")).toEqual([]);
  expect(await memory.status()).toMatchObject({ warnings: [], layers: { raw: { files: 0 }, insights: { files: 0 } } });

  const { id } = entries[1];
  await expect(memory.tick({ id, done: true })).rejects.toThrow(/project's own/);
  await expect(memory.erase({ id, confirmed: true })).rejects.toThrow(/project's own/);
  await memory.pin({ id, pinned: true });
  await memory.forget({ id });
  expect([await texts(memory, "pnpm"), Object.keys(docs).map(place.read)]).toEqual([expect.not.arrayContaining([entries[1].text]), Object.values(docs)]);
});

test("a doc that memory.include comes to name is a note from then on", async () => {
  const place = workspace({ ...MARKED, "docs/2026-01-05.md": "Chose Postgres." });
  await (await place.open()).index();
  expect((await (await place.open({ settings: { include: ["docs"] } })).files())[0].document).toBe("daily");
});

test("English docs do not outvote the language of the notes", async () => {
  const place = workspace({ ...saying("Plain words.", many(9, (at) => `docs/${at}.md`)), "memory/zh.md": "缓存每十分钟过期一次" });
  expect((await (await place.open({ model: "auto" })).status()).model.name).toBe("multilingual");
});

test("a fresh clone answers, keeps its index out of git's sight, and starting says what there is", () => {
  const place = repository({ "docs/a.md": "Releases are signed.", "docs/b.md": "Text." });
  expect(place.run(["search", "releases"]).stdout).toContain("docs/a.md:1");
  expect([place.list(".storage/memory").includes("manifest.jsonl"), place.git("status", "--porcelain", "-uall")]).toEqual([true, ""]);
  expect(place.run(["search", "zebra"]).stderr).toContain("memory.include");
  const agents = workspace({ "codex/sessions/rollout-1.jsonl": `${JSON.stringify({ type: "session_meta", timestamp: "2026-01-01T00:00:00Z", payload: { id: "s", cwd: place.root } })}\n` });
  const { stdout } = place.run(["init"], { env: { CODEX_HOME: agents.file("codex"), CLAUDE_CONFIG_DIR: agents.file("claude") } });
  expect(stdout).toMatch(/Found README.md and 2 files in docs\/.*`memory import codex`/s);
});

test("a long list of what was found is cut short", () => {
  expect(describeFound(many(8, (at) => `${at}.md`))).toContain("5.md and 2 more files");
});
