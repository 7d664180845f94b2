import { appendFileSync, cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { cachedModel } from "../models/fixtures";
import { LATER, POOL_ERROR, POOL_STORY, say, timed } from "../support/events";
import { QUICK_MODEL, repository as emptyRepository, workspace } from "../support/workspace";

const lines = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");
const TALK = [say("user", "We decided to keep the ledger in Postgres."), say("user", "TODO: rotate the kestrel certificates")];
const markdown = (place) => Object.fromEntries(place.list("memory").flatMap((path) => (path.endsWith(".md") ? [[path, place.read(`memory/${path}`)]] : [])));
const holding = (place, text) => place.list().filter((path) => place.readIfFile(path).includes(text));

async function repository() {
  const place = emptyRepository();
  const memory = await place.open({ now: LATER });
  await memory.init();
  await memory.setRecording("agree");
  await memory.observe(timed([...POOL_STORY, ...TALK]));
  await memory.digest();
  await memory.close();
  return place;
}

test("after git clean -fdx, restore brings back records, edited insights, decisions and uncommitted notes", async () => {
  const place = await repository();
  place.json(["remember", "Staging is wiped on Mondays.", "--now", LATER]);
  appendFileSync(place.file("memory/insights/action_items.md"), "- [ ] Ask about the osprey budget\n");
  place.json(["forget", place.json(["search", "ledger Postgres", "--layer", "raw"]).hits[0].id, "--now", LATER]);
  const before = markdown(place);
  expect(place.git("status", "--porcelain")).toBe("?? memory/\n");

  place.git("clean", "-fdx");
  expect(place.list().filter((path) => path.startsWith("memory"))).toEqual([]);
  expect(place.run(["search", "staging"]).stderr).toContain("`memory restore` brings it back");
  expect(place.json(["status"]).vanished).toBeGreaterThan(5);
  place.json(["restore", "--now", LATER]);

  const withoutCounters = (files) => Object.entries(files).map(([path, text]) => [path, text.replace(/^(update_count|last_updated): .*/gm, "")]);
  expect(withoutCounters(markdown(place))).toEqual(withoutCounters(before));
  expect(place.json(["status"])).toMatchObject({ forgotten: 1, warnings: [] });
  expect(place.json(["fix", POOL_ERROR]).fixes).toHaveLength(1);
  expect(place.git("status", "--porcelain", "--untracked-files=all")).not.toMatch(/raw|local|insights/);
  expect(place.json(["restore"]).restored).toEqual([]);
});

test("after a clean, a backup is refused and the earlier one stays", async () => {
  const [place, outside] = [await repository(), workspace()];
  const { files } = place.json(["backup", outside.file("b.zip")]);
  const good = readFileSync(outside.file("b.zip"));
  place.git("clean", "-fdx");
  for (const name of ["b.zip", "new.zip"])
    expect(place.run(["backup", outside.file(name)])).toMatchObject({ status: 2, stderr: expect.stringMatching(/Run `memory restore`.*then back up/) });
  expect([outside.list(), readFileSync(outside.file("b.zip"))]).toEqual([["b.zip"], good]);
  place.json(["restore", "--now", LATER]);
  expect(place.json(["backup", outside.file("b.zip")]).files).toBeGreaterThanOrEqual(files);
});

test.each([[[]], [["memory/raw"]]])("after git clean -fdx %j, each command says so once, until the files are back", async (paths) => {
  const place = await repository();
  const { id } = place.json(["remember", "Staging is wiped on Mondays.", "--now", LATER]);
  place.git("add", ".");
  place.git("commit", "-m", "Add the notes");
  const commands = [["search", "staging"], ["context", "staging"], ["timeline"], ["fix", POOL_ERROR], ["get", id], ["get", "memory/raw/a.md"], ["status"], ["index"], ["remember", "More."], ["digest"], ["search", "staging", "--json"]];
  const mentions = (args) => {
    const { stdout, stderr } = place.run(args);
    return [args[0], `${stdout}${stderr}`.split("`memory restore` brings it back").length - 1];
  };
  place.git("clean", "-fdx", ...paths);
  expect(commands.map(mentions)).toEqual(commands.map(([name]) => [name, 1]));
  expect([["restore"], ["search", "staging"], ["timeline"]].map(mentions)).toEqual([["restore", 0], ["search", 0], ["timeline", 0]]);
});

test.each([[[], true], [["memory"], false]])("restoring after git clean -fdx %j names memory setup if the hooks went too", async (paths, isNamed) => {
  const place = await repository();
  place.json(["setup", "cursor"]);
  place.json(["observe"], { input: lines([{ ...say("user", "About herons"), agent: "cursor" }]) });
  place.git("clean", "-fdx", ...paths);
  expect(place.run(["restore"]).stderr.includes("`memory setup cursor`")).toBe(isNamed);
});

test("erasing keeps the other entries' vectors, and both it and restoring say when some are missing", async () => {
  await cachedModel(QUICK_MODEL);
  const place = await repository();
  const run = (...args) => place.run([...args, "--model", QUICK_MODEL]);
  const model = () => place.json(["status", "--model", QUICK_MODEL]).model;
  run("index");
  expect(run("erase", "--matching", "kestrel", "--yes").stderr).toBe("");
  expect(model().pending).toBe(0);
  expect(model().embedded).toBeGreaterThan(5);
  place.git("clean", "-fdx");
  const advice = /Search now works by keyword only.*Run `memory index`/;
  expect(run("restore").stderr).toMatch(advice);
  expect(run("erase", "--matching", "Postgres", "--yes").stderr).toMatch(advice);
});

test("what only a hook recorded survives, and so does what is recorded between two cleans", async () => {
  const place = await repository();
  const hook = (prompt) => place.run(["hook", "claude-code"], { input: JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "s", cwd: place.root, prompt }) });
  for (const prompt of ["First about herons", "Then about egrets"]) hook(prompt);
  place.git("clean", "-fdx");
  hook("Last about storks");
  place.git("clean", "-fdx");
  place.json(["restore"]);
  for (const bird of ["herons", "egrets", "storks"]) expect(place.json(["search", bird, "--layer", "raw"]).hits).toHaveLength(1);
});

test("cleaning one folder loses nothing, while a record that is deleted by hand goes from the copy too", async () => {
  const place = await repository();
  place.git("clean", "-fdx", "memory/raw");
  place.json(["digest"]);
  const [record] = place.json(["restore"]).restored.filter((path) => path.startsWith("memory/raw/"));
  place.remove(record);
  place.json(["digest"]);
  expect([place.json(["status"]).vanished, holding(place, "kestrel")]).toEqual([undefined, []]);
});

test("erasing reaches the copy, and is refused while it could not", async () => {
  const place = await repository();
  expect(holding(place, "kestrel").some((path) => path.startsWith(".git/"))).toBe(true);
  place.json(["erase", "--matching", "kestrel", "--yes"]);
  expect(holding(place, "kestrel")).toEqual([]);
  place.git("clean", "-fdx");
  expect(place.run(["erase", "--matching", "Postgres", "--yes"])).toMatchObject({ status: 2, stderr: expect.stringContaining("memory restore") });
  place.json(["restore", "--discard"]);
  expect(holding(place, "Postgres")).toEqual([]);
});

test("what is erased in a copied workspace does not come back", async () => {
  const place = workspace();
  cpSync((await repository()).root, place.root, { recursive: true });
  place.json(["erase", "--matching", "kestrel", "--yes"]);
  expect([place.json(["status"]).vanished, holding(place, "kestrel")]).toEqual([undefined, []]);
});

test("nothing has vanished from a copied workspace that is edited at once, until it is cleaned", async () => {
  const place = workspace();
  cpSync((await repository()).root, place.root, { recursive: true });
  place.write({ "memory/insights/action_items.md": "- [ ] Ask about the osprey budget\n" });
  const status = async () => {
    const memory = await place.open({ now: LATER });
    return memory.status().finally(() => memory.close());
  };
  expect(await status()).toMatchObject({ warnings: [] });
  place.git("clean", "-fdx");
  expect((await status()).vanished).toBeGreaterThan(5);
  expect(holding(place, "osprey")).toHaveLength(1);
});

test.each([
  ["with new times", false, false],
  ["with its times", true, false],
  ["in a workspace that was just copied", false, true],
])("when an older copy takes the place of memory/, %s, the newer records can be restored", async (_, preserveTimestamps, isCopied) => {
  const [first, older] = [await repository(), workspace()];
  const using = async (place, work) => {
    const memory = await place.open({ now: LATER });
    return work(memory).finally(() => memory.close());
  };
  cpSync(first.file("memory"), older.root, { recursive: true, preserveTimestamps });
  await using(first, (memory) => memory.observe([{ ...say("user", "About herons"), agent: "codex", session: "later" }]));
  const place = isCopied ? workspace() : first;
  if (isCopied) cpSync(first.root, place.root, { recursive: true });
  rmSync(place.file("memory"), { recursive: true });
  cpSync(older.root, place.file("memory"), { recursive: true, preserveTimestamps });
  await using(place, (memory) => memory.digest());
  expect((await using(place, (memory) => memory.status())).vanished).toBeGreaterThan(0);
  await using(place, (memory) => memory.restore({}));
  expect(holding(place, "About herons").filter((path) => path.startsWith("memory/raw/"))).toHaveLength(1);
  expect(await using(place, (memory) => memory.status())).toMatchObject({ warnings: [] });
});

test("restoring from a linked worktree puts the main checkout's notes back in it", async () => {
  const [place, elsewhere] = [await repository(), workspace()];
  const { path } = place.json(["remember", "Staging is wiped on Mondays.", "--now", LATER]);
  place.git("worktree", "add", elsewhere.file("linked"));
  place.git("clean", "-fdx");
  place.json(["restore"], { cwd: elsewhere.file("linked") });
  expect(place.read(path)).toContain("Staging");
});

test("after git clean -fd, the next command says that an uncommitted note has vanished, and restore brings it back", async () => {
  const place = await repository();
  const { path } = place.json(["remember", "Staging is wiped on Mondays.", "--now", LATER]);
  place.git("clean", "-fd");
  for (let run = 0; run < 2; run++) expect(place.run(["search", "staging"]).stderr).toContain("1 file vanished");
  expect(place.json(["restore"]).restored).toEqual([path]);
  expect(place.json(["search", "staging"])).toMatchObject({ hits: [{ path }] });
});

test.each(["-fd", "-fdx"])("git clean %s in a linked worktree loses none of its own notes", async (flags) => {
  const [main, elsewhere] = [await repository(), workspace()];
  main.git("worktree", "add", elsewhere.file("linked"));
  const place = workspace({}, elsewhere.file("linked"));
  const { path } = place.json(["remember", "Staging is wiped on Mondays.", "--now", LATER]);
  place.git("clean", flags);
  expect(place.json(["restore"]).restored).toEqual([path]);
  expect([place.read(path).includes("Mondays"), main.list().includes(path)]).toEqual([true, false]);
});

test("a deleted note can be had back for 30 days, and comes back only when asked", async () => {
  const place = await repository();
  const [kept, old] = ["Staging is wiped on Mondays.", "Herons nest in March."].map((text) => place.json(["remember", text]).path);
  place.remove(old);
  place.json(["status"]);
  const deleted = ".git/workspace-memory/memory/deleted";
  renameSync(place.file(`${deleted}/${place.list(deleted)[0]}`), place.file(`${deleted}/${Date.now() - 31 * 86_400_000}`));
  place.remove(kept);
  expect(place.json(["status"]).warnings).toEqual([]);
  expect(place.json(["restore"])).toMatchObject({ restored: [], deleted: [{ path: kept }] });
  expect(holding(place, "Herons").filter((path) => path.startsWith(".git/"))).toEqual([]);
  expect(place.run(["restore", "--deleted", old])).toMatchObject({ status: 1, stderr: expect.stringContaining("is not among") });
  expect(place.json(["restore", "--deleted", kept])).toMatchObject({ restored: [kept], deleted: [] });
  expect(place.read(kept)).toContain("Mondays");
});

test("an erased note is not kept, nor is a deleted one that holds erased text", async () => {
  const place = await repository();
  const [erased, deleted] = ["Staging is wiped on Mondays.", "Herons nest in March."].map((text) => place.json(["remember", text]));
  place.json(["erase", erased.id, "--yes"]);
  place.remove(deleted.path);
  expect(place.run(["erase", "--matching", "HERONS"])).toMatchObject({ status: 2, stderr: expect.stringContaining(deleted.path) });
  place.json(["erase", "--matching", "HERONS", "--yes"]);
  expect([holding(place, "Mondays"), holding(place, "Herons"), place.json(["restore"]).deleted]).toEqual([[], [], []]);
});

test("restore works from the subfolder of a monorepo whose memory was cleaned away", () => {
  const place = emptyRepository({ "apps/web/src/a.js": "" });
  const { path } = place.json(["remember", "Staging is wiped on Mondays.", "--workspace", "apps/web"]);
  place.git("clean", "-fdx");
  expect(place.json(["restore"], { cwd: place.file("apps/web/src") }).restored).toContain(path);
});

test("a file over the size limit is not copied", async () => {
  const place = await repository();
  place.write({ "memory/big.md": "", "memory/raw/user/big.md": "" });
  for (const path of ["memory/big.md", "memory/raw/user/big.md"]) truncateSync(place.file(path), 17 * 2 ** 20);
  place.json(["index"]);
  expect(place.list(".git").filter((path) => path.endsWith("big.md"))).toEqual([]);
});

const CHECKOUTS = {
  "a submodule": (outer, origin, name) => outer.git("-c", "protocol.file.allow=always", "submodule", "add", origin.root, name),
  "a sparse submodule": (outer, origin, name) => {
    CHECKOUTS["a submodule"](outer, origin, name);
    outer.git("-C", name, "sparse-checkout", "set", "memory");
  },
  "a bare repository's worktree": (outer, origin, name) => {
    outer.git("clone", "--bare", origin.root, "bare.git");
    outer.git("-C", "bare.git", "worktree", "add", "--detach", outer.file(name));
  },
};

test.each(Object.keys(CHECKOUTS))("in %s, git clean -fdx loses nothing and erasing reaches the copy", async (kind) => {
  const [outer, name] = [workspace(), "libs/c# café"];
  outer.git("init");
  CHECKOUTS[kind](outer, await repository(), name);
  const place = workspace({}, outer.file(name));
  place.json(["init"]);
  place.json(["observe"], { input: lines(TALK) });
  place.json(["remember", "Staging is wiped on Mondays.", "--now", LATER]);
  place.git("clean", "-fdx");
  expect(holding(place, "kestrel")).toEqual([]);
  place.json(["restore"]);
  for (const word of ["kestrel", "Mondays"]) expect(place.json(["search", word]).hits).not.toEqual([]);
  place.json(["erase", "--matching", "kestrel", "--yes"]);
  expect(holding(outer, "kestrel")).toEqual([]);
});

test.each(["../other/.git", "../other/.git/modules/lib", "inner"])("a .git file that names %s gets no copy there", (target) => {
  const outer = workspace({
    "other/.git/config": "[core]\n",
    "other/.git/modules/lib/config": "[core]\n\tworktree = ../../../lib\n",
    "other/lib/.git": "gitdir: ../.git/modules/lib\n",
    "download/inner/config": "[core]\n\tworktree = ..\n",
    "download/.git": `gitdir: ${target}\n`,
  });
  const place = workspace({}, outer.file("download"));
  place.json(["init"]);
  expect(place.json(["observe"], { input: lines(TALK) }).recorded).toBe(2);
  expect(outer.list().filter((path) => path.includes("workspace-memory"))).toEqual([]);
});

test("a running editor copies a note that is typed by hand, and keeps the copy when the folder is wiped under it", async () => {
  const place = await repository();
  const memory = await place.open({ watch: true });
  place.write({ "memory/plan.md": "Move the heron queue.\n" });
  await vi.waitFor(() => expect(holding(place, "heron").some((path) => path.startsWith(".git/"))).toBe(true), 20_000);
  place.git("clean", "-fdx");
  await memory.observe([say("user", "Carry on with the egret work.")]);
  await memory.digest();
  await memory.restore({});
  for (const word of ["heron", "egret", "kestrel"]) expect((await memory.search({ query: word })).hits).not.toEqual([]);
});

test("nothing is written through a link in the git folder, and status says so", async () => {
  const [place, outside] = [workspace(), workspace()];
  mkdirSync(place.file(".git"));
  symlinkSync(outside.root, place.file(".git/workspace-memory"));
  const memory = await place.open({ watch: true });
  await memory.setRecording("agree");
  expect((await memory.observe([say("user", "A private thought.")])).recorded).toBe(1);
  await vi.waitFor(async () => expect((await memory.status()).warnings[0]?.message).toContain("is a symbolic link"), 20_000);
  expect(outside.list()).toEqual([]);
});

test("a repository with no memory gets no copy", () => {
  const place = workspace();
  place.git("init");
  for (const args of [["search", "a"], ["status"], ["restore"]]) place.json(args);
  expect(place.list().filter((path) => /memory/.test(path))).toEqual([]);
});
