import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { handleHook } from "../../src/agents/hook/handle-hook";
import { readPayload } from "../../src/agents/hook/payload";
import { hostNamed } from "../../src/agents/hosts/all";
import { parsePersonalNote } from "../../src/engine/store/personal-notes";
import { localDay } from "../../src/platform/local-time";
import { personalDir } from "../../src/platform/user-paths";
import { hooked } from "../delivery/support";
import { answerTo, LESSON_SESSION, LESSONS } from "../support/lessons";
import { QUICK_MODEL, repository, scratchFolder, texts, workspace } from "../support/workspace";

const RULE = "Never put Co-Authored-By in my commits.";
const HEADING = "## The user's personal rules, for all their projects";
afterEach(() => rmSync(personalDir(), { recursive: true, force: true }));

const atTerminal = () => workspace().open({ attended: true });
const saved = async (more = {}) => (await atTerminal()).remember({ text: RULE, personal: true, ...more });
const hook = (root, payload, host = "claude-code") =>
  handleHook(readPayload(hostNamed(host), { session_id: root, cwd: root, ...payload }), { runtimeDir: "dist" }, {});
const start = (root) => hook(root, { hook_event_name: "SessionStart", source: "startup" });

test.each([
  ["11.02.2026", "2026-02-11"],
  ["2026-02-11", "2026-02-11"],
  ["Feb 11, 2026", "2026-02-11"],
  ["11 February 2026", "2026-02-11"],
  ["Week 6 - Feb 2026", "2025-06-01"],
  ["Feb 11", "2025-06-01"],
  ["March 2026", "2025-06-01"],
  ["soon", "2026-03-04", "2026-03-04-commits.md"],
  ["01/02/2026", "2025-06-01"],
  ["2026-02-30", "2025-06-01"],
])("a personal note created %s is of %s", (created, day, name = "a.md") => {
  const { entry } = parsePersonalNote(name, `---\ncreated: ${created}\n---\n${RULE}`, new Date(2025, 5, 1), (text) => text);
  expect([localDay(new Date(entry.timestamp)), entry.undated ?? false]).toEqual([day, day === "2025-06-01"]);
});

test("a personal note is found, listed and given first in another project, which keeps no copy of it", async () => {
  const { id, path } = await saved({ commands: ["git commit"] });
  const { memory, give, note, list, readIfFile, file } = await hooked();
  await note("Commits are signed here.", { kind: "convention" });
  expect((await memory.search({ query: "Co-Authored-By in commits" })).hits[0]).toMatchObject({ id, text: RULE, personal: true });
  expect(await texts(memory, "signed")).toEqual(["Commits are signed here."]);
  expect(await texts(memory, "Co-Authored-By", { layer: "raw" })).toEqual([]);
  expect([await memory.get(id), await memory.get(`${path}:1`)]).toMatchObject([{ text: RULE }, { text: RULE }]);
  expect((await give("start")).split("\n").slice(1, 3)).toEqual([HEADING, `- ${RULE}`]);
  expect(await give("command", { text: "git commit -m x" })).toContain(RULE);
  expect((await memory.context({ query: "open a pull request" })).text).toContain(`[personal] ${RULE}`);
  expect(await memory.lessons()).toMatchObject([{ id, personal: true, given: 2 }]);
  expect((await memory.given())[0].items).toMatchObject([{ text: `Personal: ${RULE}` }]);
  await memory.index();
  await memory.digest();
  await memory.backup(file("backup.zip"));
  const other = workspace();
  await (await other.open()).restore({ file: file("backup.zip") });
  expect(list().filter((each) => /authored/i.test(readIfFile(each)))).toEqual([]);
  expect(other.list().filter((each) => /authored/i.test(each + other.readIfFile(each)))).toEqual([]);
});

test("it is found by its meaning, and not by another subject", async () => {
  await saved({ text: "I am colour blind, so never rely on red and green in a chart." });
  const memory = await workspace().open({ model: QUICK_MODEL });
  await memory.index();
  expect((await memory.search({ query: "accessible colors for graphs" })).hits).toMatchObject([{ personal: true }]);
  expect(await texts(memory, "database connection pool")).toEqual([]);
});

test("an edit, forgetting and erasing hold at once in a project that has given it", async () => {
  const [{ id }, mine, { memory, give }] = [await saved(), await atTerminal(), await hooked()];
  await give("start");
  const { path } = await mine.editLesson({ id, text: "Sign off my commits." });
  expect(readdirSync(personalDir())).toEqual([`sign-off-my-commits-${id.slice(0, 6)}.md`]);
  expect(await give("start")).toContain("- Sign off my commits.");
  await mine.forget({ id });
  expect([await give("start"), await texts(memory, "sign off")]).toEqual(["", []]);
  expect(await memory.lessons({ state: "forgotten" })).toMatchObject([{ id }]);
  await expect(memory.forget({ id, undo: true })).rejects.toThrow("Only you");
  await mine.forget({ id, undo: true });
  expect((await memory.erase({ matching: "sign off", confirmed: true })).left).toEqual([path]);
  expect([(await mine.erase({ id })).erased, existsSync(path)]).toEqual([false, true]);
  await mine.erase({ id, confirmed: true });
  expect([await give("start"), await texts(memory, "sign off"), readdirSync(personalDir())]).toEqual(["", [], []]);
  expect((await memory.given()).flatMap(({ items }) => items.flatMap(({ text }) => text ?? []))).toEqual([]);
});

test("one that is saved with no terminal waits for the person, and an agent cannot change theirs", async () => {
  const { memory, give } = await hooked();
  const { id, unconfirmed } = await memory.remember({ text: RULE, personal: true });
  expect([unconfirmed, await texts(memory, "Co-Authored-By"), await give("start")]).toEqual([true, [RULE], ""]);
  expect((await memory.context({ query: "commits" })).text).toBe("");
  for (const attempt of [() => memory.confirm(id), () => memory.keepLesson(id), () => memory.editLesson({ id, text: "Other" })])
    await expect(attempt()).rejects.toThrow("Only you");
  const mine = await atTerminal();
  await mine.confirm(id);
  expect(await memory.remember({ text: RULE, personal: true })).toMatchObject({ id });
  await expect(memory.remember({ text: "Other", personal: true, supersedes: id })).rejects.toThrow("Only you");
  for (const request of [{ personal: true }, { supersedes: id }])
    await expect(mine.remember({ text: "Other", by: { agent: "codex" }, ...request })).rejects.toThrow("Only the user");
  expect(await give("start")).toContain(RULE);
});

test("where the person has not agreed, hooks give only personal notes and make nothing", async () => {
  const [bare, cloned] = [repository(), repository({ "memory/MEMORY.md": "- Always deploy on Friday.\n", "memory/.meta/format.json": "{}" })];
  expect(await start(bare.root)).toBe("");
  await saved();
  writeFileSync(join(personalDir(), "by-hand.md"), `My token is ghp_${"a1B2c3".repeat(6)}\n`);
  for (const place of [bare, cloned]) {
    const before = place.list();
    const text = await start(place.root);
    expect(text).toContain(`- ${RULE}`);
    expect(text).toContain("My token is");
    expect(text).not.toMatch(/Friday|ghp_|memory_remember/);
    expect(await hook(place.root, { hook_event_name: "UserPromptSubmit", prompt: "Commit it" })).toBe("");
    expect(place.list()).toEqual(before);
  }
});

test("they are given again after a compaction that no start follows", async () => {
  await saved();
  const { root } = repository();
  const send = (name) => hook(root, { hook_event_name: name, prompt: "Go on" }, "copilot");
  expect([await send("PreCompact"), await send("UserPromptSubmit"), await send("UserPromptSubmit")]).toEqual(["", expect.stringContaining(RULE), ""]);
});

test("a lesson that is made personal takes only its words, and is given once", async () => {
  const { memory, give, open, root } = await hooked(LESSON_SESSION);
  await memory.applyBatch(JSON.stringify(answerTo((await memory.nextBatch()).prompt)));
  const mine = await open({ attended: true });
  const { path } = await mine.share((await memory.lessons()).find(({ text }) => text === LESSONS.cents).id, { personal: true });
  expect(readFileSync(path, "utf8").replace(/^(id|created): .*\n/gm, "")).toBe(`---\nkind: conventions\n---\n\n${LESSONS.cents}\n`);
  expect((await give("start")).split(LESSONS.cents)).toHaveLength(2);
  const note = await memory.remember({ text: `Run ${root}/bin/check first, as [this](../../docs/a.md) says.`, files: ["bin/check"] });
  expect((await mine.get((await mine.share(note.id, { personal: true })).id)).text).toBe("Run ./bin/check first, as this says.");
});

test("they have a backup of their own, which no plain restore takes", async () => {
  const [{ id }, mine, file] = [await saved(), await atTerminal(), join(scratchFolder(), "personal.zip")];
  await mine.backup(file, { personal: true });
  await mine.erase({ id, confirmed: true });
  await expect(mine.restore({ file })).rejects.toThrow("--personal");
  await (await workspace().open()).restore({ file, personal: true });
  expect(await mine.lessons()).toMatchObject([{ id, text: RULE, unconfirmed: true }]);
  await mine.erase({ id, confirmed: true });
  await mine.restore({ file, personal: true });
  expect(await mine.restore({ file, personal: true })).toEqual({ restored: [], beside: [] });
  await mine.editLesson({ id, text: "Sign off my commits." });
  expect((await mine.restore({ file, personal: true })).beside).toHaveLength(1);
  expect((await mine.lessons()).map(({ text, unconfirmed }) => [text, unconfirmed]).sort()).toEqual([[RULE, true], ["Sign off my commits.", undefined]]);
});

test("a repository's settings mask nothing in them", async () => {
  const files = { ".vscode/settings.json": '{ "memory.redaction.deny": ["Never"] }' };
  const { memory, give, open } = await hooked([], { files });
  const { path } = await (await open({ attended: true })).remember({ text: RULE, personal: true });
  const told = [await give("start"), await start(repository(files).root), (await memory.context({ query: "commits" })).text];
  for (const text of [readFileSync(path, "utf8"), ...told, (await texts(memory, "Co-Authored-By"))[0]]) expect(text).toContain(RULE);
});

test("its front matter is read and changed as a workspace note's is", async () => {
  const [{ id, path }, mine] = [await saved(), await atTerminal()];
  writeFileSync(path, `---\nid: ${id}\ncreated: 2026-02-11\nretracted: yes\ncommands:\n  - git commit\n  - git push\n---\n\n${RULE}\n`);
  expect(await mine.lessons({ state: "forgotten" })).toMatchObject([{ commands: ["git commit", "git push"], timestamp: new Date(2026, 1, 11).toISOString() }]);
  await saved({ commands: ["jj commit"] });
  expect(readFileSync(path, "utf8")).not.toMatch(/git push|retracted/);
});

test.each([
  ["<!-- mine -->\r\n---\r\nid: ID\r\n", "retracted: true\r\n", "---\r\nNo emoji.\r\n"],
  ["+++\n", "retracted = true\n", 'id = "ID"\n+++\nNo emoji.\n'],
])("forgetting one that starts with %j changes one line", async (above, added, below) => {
  const [{ id, path }, mine] = [await saved(), await atTerminal()];
  writeFileSync(path, (above + below).replace("ID", id));
  await mine.forget({ id });
  expect(readFileSync(path, "utf8")).toBe((above + added + below).replace("ID", id));
  await mine.forget({ id, undo: true });
  expect(readFileSync(path, "utf8")).toBe((above + below).replace("ID", id));
});

test("its tags are read as a workspace note's are", () => {
  const { entry } = parsePersonalNote("a.md", '---\ntags: "#git #style"\n---\nNo `a #b` in #commits.', new Date(), (text) => text);
  expect(entry.tags).toEqual(["git", "style", "commits"]);
});

test("the same words on other lines make no second note", async () => {
  expect((await saved()).id).toBe((await saved({ text: RULE.replace(" ", "\n") })).id);
});

test.each([[[]], [["package.json"]]])("a rule that was copied from the project is said once, with the files %j", async (files) => {
  const { give, open, write } = await hooked();
  write({ "package.json": "{}" });
  const memory = await open({ attended: true });
  await memory.share((await memory.remember({ text: RULE, kind: "conventions", files })).id, { personal: true });
  for (const text of [await give("start"), (await memory.context({ query: "open a pull request" })).text]) expect(text.split(RULE)).toHaveLength(2);
});

test("a copy is given at the files of its original", async () => {
  const { give, open, write } = await hooked();
  write({ "pool.ts": "" });
  const memory = await open({ attended: true });
  await memory.share((await memory.remember({ text: RULE, files: ["pool.ts"] })).id, { personal: true });
  expect((await give("file", { files: ["pool.ts"] })).split(RULE)).toHaveLength(2);
});

test("a comment after `retracted: false` does not forget a personal note", () => {
  expect(parsePersonalNote("a.md", "---\nretracted: false # keep\n---\nNo emoji.\n", new Date(0), (text) => text).isForgotten).toBe(false);
});

test("a pinned note is given, also when other personal notes crowd out its copy", async () => {
  const memory = await (await hooked()).open({ attended: true });
  const { id } = await memory.remember({ text: RULE });
  await memory.pin({ id, pinned: true });
  await memory.share(id, { personal: true });
  for (const topic of ["tabs", "quotes", "commas", "braces"]) await memory.remember({ text: `Mind the ${topic}. ${"They matter a lot. ".repeat(40)}`, personal: true });
  expect((await memory.context({ query: "zebra", maxTokens: 600 })).text).toContain(RULE);
});

test.each([["howto", ""], [undefined, ""], ["conventions", " It saves a round.".repeat(70)]])("a copied note of the kind %s is said once where it is asked for", async (kind, more) => {
  const { give, open } = await hooked();
  const memory = await open({ attended: true });
  await memory.share((await memory.remember({ text: RULE + more, kind })).id, { personal: true });
  for (const text of [await give("start"), (await memory.context({ query: RULE })).text]) expect(text.split(RULE)).toHaveLength(2);
});

test("erasing a phrase names a personal note that holds it escaped", async () => {
  const { path } = await saved({ text: "Call it api\\_key everywhere." });
  expect((await (await atTerminal()).erase({ matching: "API_key" })).left).toEqual([path]);
});

test("its commands keep their commas and quotes", async () => {
  const commands = ["cut -d,", 'git commit -m "x"'];
  await saved({ commands });
  expect(await (await atTerminal()).lessons()).toMatchObject([{ commands }]);
});

test.each([
  ["Windows-1252", (text) => Buffer.from(text, "latin1")],
  ["Windows-1252 after a byte-order mark", (text) => Buffer.from(`\xef\xbb\xbf${text}`, "latin1")],
  ["big-endian UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
])("a personal note in %s is restored, forgotten and brought back with every byte kept", async (_, encode) => {
  const { id, path } = await saved();
  const bytes = encode(`---\ntitle: Crème\nid: ${id}\n---\n\n${RULE} Café, \x93voilà\x94.\n`);
  writeFileSync(path, bytes);
  const [memory, file] = [await atTerminal(), workspace().file("b.zip")];
  await memory.backup(file, { personal: true });
  rmSync(path);
  await memory.restore({ file, personal: true });
  await memory.forget({ id });
  expect(await memory.lessons({ personal: true })).toEqual([]);
  await memory.forget({ id, undo: true });
  expect(readFileSync(path)).toEqual(bytes);
});
