import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { agentModels } from "../../src/agents/headless/agent-models";
import { OWN_RUN_FOLDER } from "../../src/agents/headless/own-run";
import { chooseLearning, noteLearningAsked, providerToAdopt, shouldOfferLearning } from "../../src/agents/setup/learning-choice";
import { CLI, scratchFolder, workspace } from "../support/workspace";
import { loggedCalls } from "./mock-chat";
import { ANSWER, LESSON, lessonTexts, poolSession } from "./sample-sessions";

const PATIENTLY = { timeout: 30_000 };
const RESULT = { type: "result", result: JSON.stringify(ANSWER), usage: { input_tokens: 5, cache_creation_input_tokens: 900, output_tokens: 95 } };
const CALL = { type: "assistant", message: { content: [{ type: "tool_use", name: "Bash" }] } };

afterEach(() => void vi.unstubAllEnvs());

function installFake(folder: string): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "claude"), `#!/bin/sh\nexec '${process.execPath}' '${resolve("test/chat/fake-agent.mjs")}' "$@"\n`, { mode: 0o755 });
  return folder;
}

/** PATH holds nothing but the fake, so that no real agent can be found. Without `exit` the fake hangs. */
async function setUp(does: { lines?: object[]; exit?: number }, settings = {}) {
  const [place, bin] = [workspace(), installFake(scratchFolder())];
  writeFileSync(join(bin, "does"), JSON.stringify(does));
  for (const [name, value] of Object.entries({ PATH: bin, FAKE_AGENT: bin, MEMORY_CONFIG_DIR: scratchFolder() })) vi.stubEnv(name, value);
  const chat = { agent: agentModels({ workspace: place.root, runtimeDir: dirname(CLI) }) };
  const memory = await place.open({ settings: { "llm.provider": "claude-code", ...settings }, chat });
  await memory.setRecording("agree");
  await memory.observe(poolSession("shop"));
  const seen = () => JSON.parse(readFileSync(join(bin, "seen.json"), "utf8"));
  // A dead process that nobody has collected yet is still listed.
  const living = () => spawnSync("/bin/ps", ["-o", "stat=", "-p", seen().pids.join()], { encoding: "utf8" }).stdout.match(/^\s*[^Z\s]/gm) ?? [];
  const started = () => expect.poll(() => existsSync(join(bin, "seen.json")), PATIENTLY).toBe(true);
  const nothingLeft = () => expect.poll(() => [living(), existsSync(seen().cwd)], PATIENTLY).toEqual([[], false]);
  return { ...place, bin, memory, seen, living, started, nothingLeft };
}

describe.skipIf(process.platform === "win32")("an agent's program as the model", () => {
  it("gets the prompt on stdin in an empty folder, and is counted", async () => {
    const { memory, root, seen, nothingLeft } = await setUp({ lines: [RESULT], exit: 0 }, { "llm.model": "small" });
    await memory.digest();
    expect(await lessonTexts(memory)).toContain(LESSON);
    expect(seen()).toMatchObject({ files: [], isMarked: "1", input: expect.stringContaining("twenty connections"), args: expect.arrayContaining(["--model=small"]) });
    expect(loggedCalls(root)).toMatchObject([{ purpose: "learn", tokens: 1000, estimated: false, outcome: "ok" }]);
    await nothingLeft();
  });

  it.each<[string, string, { lines?: object[]; exit?: number }]>([
    ["tool-call", "called a tool", { lines: [CALL, RESULT] }],
    ["cut-off", "cut off", { lines: [{ ...RESULT, stop_reason: "max_tokens" }], exit: 0 }],
    ["declined", "declined", { lines: [{ ...RESULT, stop_reason: "refusal" }], exit: 0 }],
    ["agent-failed", "signed in", { lines: [{ ...RESULT, is_error: true }], exit: 1 }],
    ["agent-failed", "no answer", { exit: 0 }],
    ["timeout", "within 5 s", {}],
  ])("stores nothing and leaves nothing after %s (%#)", async (outcome, problem, does) => {
    if (outcome === "timeout") vi.stubEnv("MEMORY_LLM_TIMEOUT_SECONDS", "5");
    const { memory, root, nothingLeft } = await setUp(does);
    expect(await memory.learn()).toMatchObject({ added: 0, left: { sessions: 1 }, problem: expect.stringContaining(problem) });
    expect(loggedCalls(root)).toMatchObject([{ outcome }]);
    await nothingLeft();
  });

  it("ends when we are killed", async () => {
    const { start, started, living, nothingLeft } = await setUp({});
    const learning = start(["learn"], { MEMORY_LLM_PROVIDER: "claude-code" });
    await started();
    expect(living()).toHaveLength(3);
    learning.kill("SIGKILL");
    await nothingLeft();
  });

  it("is never taken from the workspace, even through a link", async () => {
    const { memory, root, file } = await setUp({ lines: [RESULT], exit: 0 });
    const [own, linking] = [installFake(file("node_modules/.bin")), scratchFolder()];
    symlinkSync(join(own, "claude"), join(linking, "claude"));
    vi.stubEnv("PATH", [own, linking, "node_modules/.bin", ""].join(delimiter));
    expect((await memory.learn()).problem).toContain("not on PATH");
    expect(loggedCalls(root)).toEqual([]);
  });

  it("is started by the digest that a hook starts, which does not wait for it", async () => {
    const { run, root, started, seen, living, nothingLeft } = await setUp({});
    const input = JSON.stringify({ hook_event_name: "SessionEnd", session_id: "next", cwd: root });
    expect(run(["hook", "claude-code"], { input, env: { MEMORY_LLM_PROVIDER: "claude-code" } }).status).toBe(0);
    await started();
    expect(living()).toHaveLength(3);
    for (const pid of [...seen().pids].reverse()) process.kill(pid, "SIGKILL");
    await nothingLeft();
    await expect.poll(() => loggedCalls(root), PATIENTLY).toMatchObject([{ outcome: "agent-failed" }]);
  });

  it("is neither recorded, served nor imported", async () => {
    const { run, root, list } = await setUp({});
    const [before, env] = [list("memory/raw"), { MEMORY_BACKGROUND_RUN: "1" }];
    const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "ours", cwd: root, prompt: "You keep the lessons." });
    expect(run(["hook", "copilot"], { input, env })).toMatchObject({ status: 0, stdout: "" });
    expect(run(["mcp"], { env }).stderr).toContain("own background run");
    const saved = workspace({
      "events.jsonl": [
        { type: "session.start", data: { sessionId: "ours", context: { cwd: `/tmp/${OWN_RUN_FOLDER}abc` } } },
        { type: "user.message", timestamp: "2026-02-11T12:00:00Z", data: { content: "You keep the lessons." } },
      ].map((line) => `${JSON.stringify(line)}\n`).join(""),
    });
    expect(run(["import", "copilot", saved.root]).stderr).toContain("There is no Copilot transcript");
    expect(list("memory/raw")).toEqual(before);
  });
});

describe.skipIf(process.platform === "win32")("opting in", () => {
  it("is done by setup --learn alone, and undone by --no-learn", async () => {
    const { run, json } = await setUp({});
    expect(json(["setup", "claude-code"]).learning).toBe("none");
    expect(run(["setup", "claude-code", "--learn", "--dry-run"]).stderr).toMatch(/would be on.*secrets masked.*Claude Code.*100,000 tokens/);
    expect(run(["setup", "cursor", "--learn"]).stderr).toContain("cannot be run in the background");
    expect(json(["status"]).chat).toBeUndefined();
    expect(json(["setup", "claude-code", "--learn"]).learning).toBe("claude-code");
    expect(json(["status"]).chat).toMatchObject({ provider: "claude-code" });
    json(["setup", "claude-code", "--no-learn"]);
    expect(json(["status"]).chat).toBeUndefined();
  });

  it("is offered once, and only for a program that is there", async () => {
    const { memory, root } = await setUp({}, { "llm.provider": "none" });
    const settings = await memory.settings();
    const offered = () => ["claude-code", "codex", "cursor"].filter((host) => shouldOfferLearning(host, settings, root));
    expect(offered()).toEqual(["claude-code"]);
    noteLearningAsked();
    expect(offered()).toEqual([]);
  });

  it("reaches the editor, unless the person has changed it there since", async () => {
    vi.stubEnv("MEMORY_CONFIG_DIR", scratchFolder());
    await chooseLearning("codex");
    expect([providerToAdopt(undefined, undefined), providerToAdopt("none", "none")]).toEqual(["codex", "codex"]);
    expect([providerToAdopt("none", "codex"), providerToAdopt(undefined, "codex"), providerToAdopt("codex", "codex")]).toEqual([undefined, undefined, undefined]);
    await chooseLearning("none");
    expect([providerToAdopt("codex", "codex"), providerToAdopt(undefined, undefined)]).toEqual(["none", undefined]);
  });
});
