import { spawnSync } from "node:child_process";
import { lstatSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { connectedLauncher, userLauncher } from "../../src/agents/hook/command-line";
import { handleHook } from "../../src/agents/hook/handle-hook";
import { readPayload } from "../../src/agents/hook/payload";
import { HOSTS, hostNamed } from "../../src/agents/hosts/all";
import { forUser } from "../../src/agents/hosts/user-level";
import { launcherFile } from "../../src/agents/setup/launcher";
import { applySetup, configDiffOf, planSetup } from "../../src/agents/setup/setup";
import { repository, workspace } from "../support/workspace";

afterEach(() => void vi.unstubAllEnvs());

function home(files = {}, moved = {}) {
  const place = workspace(files);
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, place.root);
  for (const name of ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"])
    vi.stubEnv(name, moved[name] && place.file(moved[name]));
  return place;
}

async function setUp(project, host, remove = false) {
  const plan = await planSetup(project.root, host, remove);
  await applySetup(plan, { runtime: process.execPath, runtimeDir: resolve("dist") });
  return plan;
}

test.each(HOSTS.map(({ name }) => name))("%s is connected in the home folder alone, once, and that is undone", async (name) => {
  const [own, project, host] = [home(), workspace(), hostNamed(name)];
  await setUp(project, forUser(host));
  expect([project.list(), userLauncher(host), connectedLauncher(own.root, host)]).toEqual([[], launcherFile(), undefined]);
  expect((await setUp(project, forUser(host))).changes).toEqual([]);
  await setUp(project, forUser(host), true);
  expect([own.list(), userLauncher(host)]).toEqual([[], undefined]);
});

test.each([
  ["claude-code", "CLAUDE_CONFIG_DIR", ["moved/.claude.json", "moved/settings.json"]],
  ["codex", "CODEX_HOME", ["moved/config.toml", "moved/hooks.json"]],
  ["copilot", "COPILOT_HOME", ["moved/hooks", "moved/hooks/workspace-memory.json", "moved/mcp-config.json"]],
  ["gemini", "GEMINI_CLI_HOME", ["moved/.gemini", "moved/.gemini/settings.json"]],
  ["opencode", "XDG_CONFIG_HOME", ["moved/opencode", "moved/opencode/plugins", "moved/opencode/plugins/workspace-memory.js"]],
])("%s obeys %s", async (name, variable, files) => {
  const own = home({}, { [variable]: "moved" });
  await setUp(workspace(), forUser(hostNamed(name)));
  expect(own.list()).toEqual(["moved", ...files]);
});

test("a link to dotfiles stays a link, and the diff shows none of the person's lines", async () => {
  const original = '{\n  "primaryApiKey": "theirs",\n  "mcpServers": {}\n}\n';
  const [own, dotfiles, host] = [home(), workspace({ "claude.json": original }), hostNamed("claude-code")];
  symlinkSync(dotfiles.file("claude.json"), own.file(".claude.json"));
  expect((await setUp(workspace(), forUser(host))).changes.map(configDiffOf).join()).not.toContain("theirs");
  expect([lstatSync(own.file(".claude.json")).isSymbolicLink(), dotfiles.read("claude.json")]).toEqual([true, expect.stringContaining("workspace-memory")]);
  await setUp(workspace(), forUser(host), true);
  expect(dotfiles.read("claude.json")).toBe(original);
});

test("of two hooks, whichever comes first acts, and one alone always does", async () => {
  const project = workspace();
  const memory = await project.open();
  await memory.init();
  await memory.setRecording("agree");
  await memory.remember({ text: "Commits are signed here.", kind: "convention" });
  await memory.prepareNotes();
  const payload = { hook_event_name: "SubagentStart", session_id: "s1", cwd: project.root };
  const told = [];
  for (const level of ["user", "project", "project", "user", "user", "user"]) {
    const options = { runtimeDir: resolve("dist"), setIn: { host: "claude-code", level } };
    told.push((await handleHook(readPayload(hostNamed("claude-code"), payload), options, {})).includes("Commits are signed"));
  }
  expect(told).toEqual([true, false, true, false, true, true]);
});

test.skipIf(process.platform === "win32")("the command agrees to nothing, and its hook is silent in a project with no memory", () => {
  const [own, project] = [home(), repository()];
  const before = project.list();
  expect(project.json(["setup", "claude-code", "--user"]).files).toHaveLength(2);
  const { command } = JSON.parse(own.read(".claude/settings.json")).hooks.SessionStart[0].hooks[0];
  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s1", cwd: project.root });
  const { status, stdout, stderr } = spawnSync(command, { shell: true, cwd: project.root, input, encoding: "utf8" });
  expect([status, stdout, stderr, project.list()]).toEqual([0, "", "", before]);
});

test("a session is recorded only in the project that it began in, its worktrees, or one inside it", async () => {
  const [parent, other] = [workspace({ "app/a.ts": "" }), repository()];
  const project = workspace({}, parent.file("app"));
  const tree = workspace().file("tree");
  project.git("init");
  project.git("commit", "--allow-empty", "-m", "Start");
  project.git("worktree", "add", tree);
  const memory = await project.open();
  await memory.init();
  await memory.setRecording("agree");
  const recorded = [];
  for (const [at, [began, cwd]] of [[other.root, project.root], [parent.root, project.root], [project.root, tree], [tree, project.root]].entries()) {
    vi.stubEnv("CLAUDE_PROJECT_DIR", began);
    const [payload, progress] = [{ hook_event_name: "UserPromptSubmit", session_id: `s${at}`, prompt: `Tidy pool ${at}`, cwd }, { hasRecorded: false }];
    await handleHook(readPayload(hostNamed("claude-code"), payload), { runtimeDir: resolve("dist") }, progress);
    recorded.push(progress.hasRecorded);
  }
  expect(recorded).toEqual([false, true, true, true]);
});
