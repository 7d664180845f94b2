import { appendFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { hostNamed } from "../../src/agents/hosts/all";
import { findSources } from "../../src/agents/import/find-sources";
import { importHistory } from "../../src/agents/import/import-history";
import { repository, workspace } from "../support/workspace";
import { assistant, chat, chatLog, claude, claudeStory, codex, copilotLog, POOL_ERROR, PROMPT, REPLY, START, tool, user } from "./import-samples";

const STORY = ["User message", "Command failed", "File edited", "Command passed", "Assistant message"];
const nameOf = (folder) => folder.replace(/[^a-z\d]/gi, "-");

/** A workspace, and a home in which the hosts keep their history. */
function setUp() {
  const [project, home] = [workspace(), workspace()];
  const env = { HOME: home.root, USERPROFILE: home.root, CLAUDE_CONFIG_DIR: home.file("claude"), CODEX_HOME: home.file("codex"), COPILOT_HOME: home.file("copilot") };
  const raw = () => project.list("memory/raw").filter((name) => name.endsWith(".md")).map((name) => project.read(`memory/raw/${name}`)).join("");
  const argsOf = (host, path) => ["import", host, ...(path ? [home.file(path)] : [])];
  return {
    project,
    home,
    raw,
    headings: () => Array.from(raw().matchAll(/^## (.+) · /gm), ([, label]) => label),
    claudeFolder: `claude/projects/${nameOf(project.root)}`,
    load: (host, path = "") => project.json(argsOf(host, path), { env }),
    run: (host, path = "") => project.run(argsOf(host, path), { env }),
  };
}

describe("each host's history", () => {
  const storage = ".vscode-server/data/User/workspaceStorage";
  const inEditor = (name, text, root, id) => ({ [`${storage}/${id}/workspace.json`]: JSON.stringify({ folder: pathToFileURL(root).href }), [`${storage}/${id}/chatSessions/${name}`]: text });
  test.each([
    ["claude-code", "transcript", (root, id) => ({ [`claude/projects/${nameOf(root)}/${id}.jsonl`]: claude(root) })],
    ["codex", "rollout", (root, id) => ({ [`codex/sessions/2026/02/11/rollout-${id}.jsonl`]: codex(root) })],
    ["copilot", "event log", (root, id) => ({ [`copilot/session-state/${id}/events.jsonl`]: copilotLog(root) })],
    ["copilot", "chat", (root, id) => inEditor("s1.json", JSON.stringify(chat(root), null, 2), root, id)],
    ["copilot", "chat log", (root, id) => ({ ...inEditor("s1.jsonl", chatLog(root), root, id), [`${storage}/${id}/GitHub.copilot-chat/transcripts/s1.jsonl`]: copilotLog(root) })],
  ])("%s's %s becomes a record and a fix, once, and another folder's does not", (host, _, filesOf) => {
    const { project, home, load, raw, headings } = setUp();
    // Claude Code gives both of these folders one name.
    home.write({ ...filesOf(project.root, "ours"), ...filesOf(project.root.replace("memory-test", "memory.test"), "theirs") });
    expect(load(host)).toMatchObject({ files: 1, sessions: 1, recorded: 5, skipped: 0, passedOver: { unknown: 0, unreadable: 0 }, found: { digests: 1, fixes: 1, inbox: 1 } });
    expect(headings()).toEqual(STORY);
    expect(raw()).toContain(`agent: ${host}\nsession: s1\n`);
    expect(project.json(["fix", POOL_ERROR]).fixes).toMatchObject([{ command: "npm test", files: ["src/pool.ts"], agent: host }]);
    expect(load(host)).toMatchObject({ unchanged: 1, recorded: 0 });
  });

  test.each([["cursor", ".cursor"], ["specstory", ".specstory"], ["claude-code", "projects"], ["codex", "archived_sessions"], ["copilot", "workspaceStorage"]])("with none of %s's, it says where, and starts no memory", (host, place) => {
    const { project, run } = setUp();
    expect(run(host)).toMatchObject({ status: 1, stderr: expect.stringContaining(place) });
    expect(project.list()).toEqual([]);
  });

  test("leaves out another worktree of a bare repository, which has a memory of its own", async () => {
    const [source, home] = [repository(), workspace()];
    home.git("clone", "--bare", source.root, "shop.git");
    for (const name of ["a", "b"]) home.git("-C", "shop.git", "worktree", "add", home.file(name));
    home.write({ "b.jsonl": claude(home.file("b")) });
    const isOursIn = async (name) => (await findSources({ host: hostNamed("claude-code"), workspace: home.file(name), paths: [home.file("b.jsonl")] })).sources[0].isOurs;
    expect([await isOursIn("a"), await isOursIn("b")]).toEqual([false, true]);
  });

  test("includes subfolders and linked worktrees, and a subagent's work but not its orders", () => {
    const { project, home, load, raw, claudeFolder } = setUp();
    project.git("init");
    project.git("commit", "--allow-empty", "-m", "first");
    project.git("worktree", "add", home.file("side"));
    const subagent = [user("Search the code"), ...tool("t9", "Bash", { command: "npm run lint" }, "clean"), assistant("Nothing found")];
    home.write({
      [`${claudeFolder}-api/a.jsonl`]: claude(project.file("api")),
      [`${claudeFolder}-api/s1/subagents/agent-1.jsonl`]: claude(project.file("api"), subagent.map((line) => ({ ...line, isSidechain: true }))),
      [`claude/projects/${nameOf(home.file("side"))}/b.jsonl`]: claude(home.file("side"), undefined, { session: "s2" }),
    });
    expect(load("claude-code")).toMatchObject({ files: 3, sessions: 2, recorded: 11 });
    for (const text of ["`api/src/pool.ts`", "`src/pool.ts`", "npm run lint", "branch: pool-size"]) expect(raw()).toContain(text);
    expect(raw()).not.toMatch(/Search the code|Nothing found/);
  });
});

describe("a path", () => {
  test.each([
    ["compressed", gzipSync(claude("/elsewhere/app"))],
    ["from Windows, in UTF-16", Buffer.from(`\ufeff${claude("C:\\work\\app", claudeStory("C:\\work\\app", "\\")).replaceAll("\n", "\r\n")}`, "utf16le")],
  ])("is imported from any folder: %s", (_, bytes) => {
    const { home, load, raw, headings } = setUp();
    home.write({ "old/a.jsonl.gz": bytes });
    load("claude-code", "old");
    expect(headings()).toEqual(STORY);
    expect(raw()).toContain("```sh\nnpm test\n```\n\nExit 1\n");
    expect(raw()).toContain("\n`src/pool.ts`\n");
  });

  test.each([["none.jsonl", "does not exist"], ["codex.jsonl", "import it as codex"], ["text.jsonl", "not a Claude Code transcript"], ["empty", "There is no Claude Code transcript in"]])("%s is refused clearly", (path, message) => {
    const { home, run } = setUp();
    home.write({ "codex.jsonl": codex("/app"), "text.jsonl": "hello\n", "empty/a.txt": "" });
    expect(run("claude-code", path)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  });
});

describe("what is taken", () => {
  test("a long explanation between calls, and a failure with no exit code; not a refused call, nor what the host wrote as the user", () => {
    const { home, load, raw, headings } = setUp();
    const explanation = "The driver opens a connection for each worker, and holds it until the worker ends. ".repeat(4);
    const lines = [
      user("Caveat", { isMeta: true }),
      user("<command-name>/clear</command-name>"),
      assistant(explanation),
      ...tool("a", "Bash", { command: "./deploy.sh" }, "no luck", true),
      ...tool("b", "WebSearch", { query: "pool" }, "Claude requested permissions to use WebSearch, but you haven't granted it yet.", true),
      ...tool("c", "Bash", { command: "rm ~/x" }, "rm in '~/x' was blocked. For security, Claude Code may only remove files here.", true),
      user([{ type: "text", text: "[Request interrupted by user]" }]),
    ];
    home.write({ "a.jsonl": claude("/app", lines) });
    load("claude-code", "a.jsonl");
    expect(headings()).toEqual(["Assistant message", "Command failed"]);
    expect(raw()).toContain("Exit unknown");
  });

  test("odd lines are counted, and one that was cut off is picked up once it is whole", () => {
    const { home, load, headings } = setUp();
    const whole = claude("/app");
    home.write({ "a.jsonl": `{"type":"novel"}\n${"x".repeat(17 * 1024 * 1024)}\n${whole.slice(0, -40)}` });
    expect(load("claude-code", "a.jsonl")).toMatchObject({ recorded: 4, passedOver: { unknown: 1, overlong: 1, unreadable: 1 } });
    appendFileSync(home.file("a.jsonl"), whole.slice(-40));
    expect(load("claude-code", "a.jsonl")).toMatchObject({ recorded: 1, passedOver: { unknown: 0, overlong: 0, unreadable: 0 } });
    expect(headings()).toEqual(STORY);
    home.write({ "a.jsonl": claude("/app", [user("Rename the pool module"), ...claudeStory("/app")]) });
    expect(load("claude-code", "a.jsonl")).toMatchObject({ recorded: 1, reasons: { repeat: 5 } });
  });

  test("what was erased or forgotten stays so, even in a fork of the session", () => {
    const { project, home, load, raw } = setUp();
    const lines = claudeStory("/app").map((line, at) => ({ ...line, uuid: `u${at}` }));
    home.write({ "a.jsonl": claude("/app", lines) });
    load("claude-code", "a.jsonl");
    project.json(["erase", "--matching", "too small", "--yes"]);
    const asked = () => project.json(["search", PROMPT, "--layer", "raw"]).hits.filter(({ text }) => text.includes(PROMPT));
    project.json(["forget", asked()[0].id]);
    home.write({ "copy.jsonl": claude("/app", lines), "fork.jsonl": claude("/app", [...lines, user("Now add a retry")], { session: "s2" }) });
    expect(load("claude-code", ".")).toMatchObject({ recorded: 1 });
    expect(raw()).not.toContain("too small");
    expect(asked()).toEqual([]);
  });

  test("what hooks recorded is not doubled", () => {
    const { project, home, load, headings } = setUp();
    project.json(["init"]);
    for (const payload of [
      { hook_event_name: "UserPromptSubmit", prompt: PROMPT },
      { hook_event_name: "PostToolUseFailure", tool_name: "Bash", tool_use_id: "t1", tool_input: { command: "npm test" }, error: `Exit code 1\n${POOL_ERROR}` },
    ])
      project.run(["hook", "claude-code"], { input: JSON.stringify({ session_id: "s1", cwd: project.root, ...payload }) });
    home.write({ "a.jsonl": claude(project.root, claudeStory(project.root).with(1, assistant("The suite has many parts. ".repeat(20)))) });
    load("claude-code", "a.jsonl");
    expect(headings()).toEqual(STORY);
  });

  test("nor is what Copilot's hooks recorded under no id, and a session that has shut down is ended", () => {
    const { project, home, load, headings } = setUp();
    project.json(["init"]);
    const payload = { hook_event_name: "PostToolUse", session_id: "s1", cwd: project.root, tool_name: "Edit", tool_input: { path: "src/pool.ts", old_str: "max: 2", new_str: "max: 20" } };
    project.run(["hook", "copilot"], { input: JSON.stringify(payload) });
    home.write({ "a.jsonl": `${copilotLog(project.root)}${JSON.stringify({ type: "session.shutdown", timestamp: new Date() })}` });
    expect(load("copilot", "a.jsonl")).toMatchObject({ recorded: 4, reasons: { repeat: 1 } });
    expect(headings().sort()).toEqual(STORY.toSorted());
    expect(project.json(["status"]).capture.sessions).toEqual([]);
  });

  test("a pause refuses the import, and what was said during one never comes in", () => {
    const { project, home, load, run, headings } = setUp();
    home.write({ "a.jsonl": claude("/app") + claude("/app", [user("Something private")], { start: START + 3_600_000 }) });
    project.json(["init"]);
    project.json(["pause", "--now", "2026-02-11T10:30:00Z"]);
    expect(run("claude-code", "a.jsonl")).toMatchObject({ status: 1, stderr: expect.stringContaining("paused") });
    project.json(["resume", "--now", "2026-02-11T12:00:00Z"]);
    expect(load("claude-code", "a.jsonl").reasons).toEqual({ "during a pause": 1 });
    expect(headings()).toEqual(STORY);
  });

  test("a live session stays open, and its latest words wait", () => {
    const { project, home, load, raw } = setUp();
    home.write({ "a.jsonl": claude("/app", undefined, { start: Date.now() - 10_000 }) });
    expect(load("claude-code", "a.jsonl").found.inbox).toBe(0);
    expect(project.json(["status"]).capture.sessions).toMatchObject([{ session: "s1" }]);
    expect(raw()).not.toContain(REPLY);
  });

  test("a cancelled import goes on from where it stopped", async () => {
    const { project, home, headings } = setUp();
    home.write({ "a.jsonl": claude("/app", Array.from({ length: 500 }, (_, at) => user(`Request ${at}`))) });
    const [memory, stop, request] = [await project.open(), new AbortController(), { host: "claude-code" as const, paths: [home.file("a.jsonl")] }];
    await expect(importHistory(memory, request, { workspace: project.root, signal: stop.signal, onProgress: () => stop.abort() })).rejects.toThrow();
    expect(await importHistory(memory, request, { workspace: project.root })).toMatchObject({ recorded: 300, skipped: 1 });
    expect(headings()).toHaveLength(500);
  });
});

test("a memory file is masked, stays local, and is updated around what was erased or added", () => {
  const { project, home, load, raw, claudeFolder } = setUp();
  project.git("init");
  const note = (...facts) => home.write({ [`${claudeFolder}/memory/deploy.md`]: `---\nname: deploy\ndescription: How releases go out\n---\n${facts.join("\n\n")}\n` });
  note("Staging is at port 8443.", "The canary is called zebra.", "DB_PASSWORD=hunter2hunter2");
  expect(load("claude-code")).toMatchObject({ notes: 1 });
  project.json(["erase", "--matching", "zebra", "--yes"]);
  appendFileSync(project.file(`memory/raw/${project.list("memory/raw").find((name) => name.endsWith(".md"))}`), "\nAsk before Fridays.\n");
  note("Staging is at port 9443.", "The canary is called zebra.", "DB_PASSWORD=hunter2hunter2", "\x1b[32mTags start with v.\x1b[0m");
  expect(load("claude-code")).toMatchObject({ notes: 1 });
  for (const text of ["How releases go out", "9443", "Tags start with v.", "Ask before Fridays."]) expect(raw().split(text)).toHaveLength(2);
  expect(raw()).not.toMatch(/8443|zebra|hunter2|\[32m/);
  expect(project.json(["search", "staging port"]).hits[0].text).toContain("9443");
  expect(project.git("status", "--porcelain", "-uall")).not.toContain("raw/");
});
