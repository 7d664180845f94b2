import { spawnSync } from "node:child_process";
import { copyFileSync, cpSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { HOST_NAMES } from "../../src/api/names";
import { launcherFile } from "../../src/agents/setup/launcher";
import { hookLogFile } from "../../src/platform/user-paths";
import { CLI, scratchFolder, workspace } from "../support/workspace";

const QUIET = { MEMORY_ENABLE_SUMMARIES: "false" };

function connected(host = "claude-code") {
  const place = workspace({ "README.md": "" }, join(scratchFolder(), "shop"));
  place.json(["setup", host]);
  return place;
}

function copyOf(place) {
  const copy = workspace();
  cpSync(place.root, copy.root, { recursive: true });
  return copy;
}

const event = (place, name, more) => JSON.stringify({ hook_event_name: name, session_id: "s", cwd: place.root, prompt: `Asked at ${Math.random()}`, ...more });

function send(place, name, { host = "claude-code", env, ...more } = {}) {
  const { status, stdout } = place.run(["hook", host], { input: event(place, name, more), env: { ...QUIET, ...env } });
  expect(status).toBe(0);
  return stdout.split("\n").filter(Boolean).map((line) => JSON.parse(line));
}

const problemsIn = (place) => place.json(["status"]).agentTrouble.map(({ host, kind }) => `${host} ${kind}`);

test("a renamed clone goes on recording, with nothing to tell", () => {
  const { root } = connected();
  renameSync(root, `${root}-2`);
  const moved = workspace({}, `${root}-2`);
  expect(send(moved, "UserPromptSubmit")).toEqual([]);
  expect(moved.json(["timeline"]).items).toHaveLength(1);
});

test.each(["main", "linked"])("a worktree whose %s checkout was renamed is told to repair the link, and then records", (renamed) => {
  const parent = scratchFolder();
  const folders = { main: join(parent, "main"), linked: join(parent, "linked") };
  const git = (...args) => expect(spawnSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], { cwd: folders.main }).status).toBe(0);
  workspace({ "README.md": "" }, folders.main);
  git("init");
  git("commit", "--allow-empty", "-m", "Start");
  git("worktree", "add", folders.linked);
  workspace({}, folders.linked).json(["setup", "claude-code"]);
  renameSync(folders[renamed], (folders[renamed] += "-2"));
  const place = workspace({}, folders.linked);
  expect(send(place, "UserPromptSubmit")).toEqual([{ systemMessage: expect.stringContaining("git worktree repair") }]);
  expect(problemsIn(place)).toEqual(["claude-code worktree"]);
  git("worktree", "repair", folders.linked);
  expect([send(place, "UserPromptSubmit"), problemsIn(place)]).toEqual([[], []]);
});

test.each(HOST_NAMES)("in a copy, the person is told once that %s is not recorded", (host) => {
  const copy = copyOf(connected(host));
  copy.remove("memory");
  expect(problemsIn(copy)).toEqual([`${host} unagreed`]);
  const told = expect.stringMatching(/not recorded.*memory init/);
  expect(send(copy, "SessionStart", { host })).toEqual([host === "cursor" ? { additional_context: told } : { systemMessage: told }]);
  expect(send(copy, "SessionStart", { host })).toEqual([]);
  expect(copy.list()).not.toContain("memory");
  copy.json(["init"]);
  expect(problemsIn(copy)).toEqual([]);
});

test("Copilot's command line is told in a progress line, apart from the agent's context", () => {
  const [place, file] = [connected("copilot"), ".github/hooks/workspace-memory.json"];
  const { SessionStart } = JSON.parse(place.read(file)).hooks;
  place.write({ "memory/MEMORY.md": "- Deploys go out on Tuesdays.\n", [file]: JSON.stringify({ hooks: { SessionStart } }) });
  expect(send(place, "SessionStart", { host: "copilot", env: { COPILOT_CLI: "1" } })).toEqual([
    { type: "progress", message: expect.stringContaining("memory setup copilot") },
    { additionalContext: expect.stringContaining("Tuesdays") },
  ]);
});

test.each(["pause", "decline"])("a %s is no problem", async (change) => {
  const place = connected();
  await (await place.open()).setRecording(change);
  expect([send(place, "UserPromptSubmit"), problemsIn(place)]).toEqual([[], []]);
});

test("a failure that the host cannot show is told at the next prompt, once, and leaves status when hooks work again", () => {
  const place = connected();
  rmSync(place.file("memory/raw"), { recursive: true, force: true });
  place.write({ "memory/raw": "in the way" });
  expect(send(place, "PostToolUse", { tool_name: "Bash", tool_input: { command: "make" }, tool_response: { stdout: "built" } })).toEqual([]);
  expect(send(place, "UserPromptSubmit")).toEqual([{ systemMessage: expect.stringMatching(/A hook of Claude Code failed \(.+memory[\\/]raw.*\).*hooks\.log/) }]);
  expect(send(place, "UserPromptSubmit")).toEqual([]);
  expect(readFileSync(hookLogFile(), "utf8")).toContain(place.file("memory/raw"));
  expect(place.run(["status"]).stdout).toMatch(/Warning +A hook of Claude Code failed/);
  place.remove("memory/raw");
  expect([send(place, "UserPromptSubmit"), problemsIn(place)]).toEqual([[], []]);
});

test("a start that times out is told, and stays in status until a start is quick again", () => {
  const place = connected();
  const stuck = workspace({ "cli.js": "setTimeout(() => {}, 20_000);" });
  for (const name of ["hook.cjs", "hook-main.cjs"]) copyFileSync(join(dirname(CLI), name), stuck.file(name));
  const options = { input: event(place, "SessionStart"), env: { ...process.env, ...QUIET }, encoding: "utf8" };
  const { status, stdout } = spawnSync(process.execPath, [stuck.file("hook.cjs"), "claude-code"], options);
  expect([status, JSON.parse(stdout)]).toEqual([0, { systemMessage: expect.stringMatching(/timed out.*memory index/) }]);
  expect([send(place, "UserPromptSubmit"), problemsIn(place)]).toEqual([[], ["claude-code slow"]]);
  send(place, "SessionStart");
  expect(problemsIn(place)).toEqual([]);
});

test("an agent that an earlier version connected is recorded, and the person is told once to run setup again", () => {
  const place = connected("codex");
  const { hooks } = JSON.parse(place.read(".codex/hooks.json"));
  place.write({ ".codex/hooks.json": JSON.stringify({ hooks: { ...hooks, PreToolUse: undefined, SubagentStart: undefined, PreCompact: undefined } }) });
  expect(send(place, "SessionStart", { host: "codex" })).toEqual([{ systemMessage: expect.stringContaining("`memory setup codex` again") }]);
  expect([send(place, "UserPromptSubmit", { host: "codex" }), problemsIn(place)]).toEqual([[], ["codex outdated"]]);
  expect(JSON.stringify(send(place, "SessionStart", { host: "codex" }))).not.toContain("memory setup");
  place.json(["setup", "codex"]);
  expect(problemsIn(place)).toEqual([]);
});

test("status finds a launcher that is gone, and setup mends it", () => {
  const place = connected("codex");
  rmSync(launcherFile());
  expect(problemsIn(place)).toEqual(["codex launcher"]);
  place.json(["setup", "codex"]);
  expect(problemsIn(place)).toEqual([]);
});
