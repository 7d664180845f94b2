import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hostNamed } from "../../src/agents/hosts/all";
import { isLauncherBroken, launcherFile, refreshLauncher, writeLauncher } from "../../src/agents/setup/launcher";
import { windowsScript } from "../../src/agents/setup/launcher-scripts";
import { hostFiles } from "../../src/agents/setup/setup";
import { hookLine, isHookLine } from "../../src/agents/hook/command-line";
import { CLI, scratchFolder, workspace } from "../support/workspace";

const AWKWARD = "R&D café's $HOME";
/** No Node on it. */
const BARE = { PATH: "/nonexistent" };

function awkwardHome() {
  const home = join(scratchFolder(), AWKWARD);
  vi.stubEnv("MEMORY_CONFIG_DIR", join(home, "config"));
  onTestFinished(() => void vi.unstubAllEnvs());
  return home;
}

describe.skipIf(process.platform === "win32")("through the shell", () => {
  const HOOK_FILES = { "claude-code": ".claude/settings.local.json", copilot: ".github/hooks/workspace-memory.json", cursor: ".cursor/hooks.json", codex: ".codex/hooks.json", gemini: ".gemini/settings.json" };

  test.each(Object.keys(HOOK_FILES))("every hook written for %s fires", (host) => {
    const place = workspace({ "README.md": "" }, join(awkwardHome(), "shop"));
    place.json(["setup", host]);
    const events = Object.entries(JSON.parse(place.read(HOOK_FILES[host])).hooks);
    for (const [event, [entry]] of events) {
      const { command, bash } = entry.hooks?.[0] ?? entry;
      // A prompt or a command for each, since every line is then seen to record.
      const said = host === "gemini" ? { hook_event_name: "AfterTool", tool_name: "run_shell_command", tool_input: { command: `make "Sent by ${event}"` } } : { hook_event_name: "UserPromptSubmit", prompt: `Sent by ${event}` };
      const input = JSON.stringify({ session_id: "s1", cwd: place.root, ...said });
      expect(spawnSync("/bin/sh", ["-c", command ?? bash], { input, env: BARE, encoding: "utf8" })).toMatchObject({ status: 0, stderr: "" });
    }
    expect(place.json(["timeline"]).items.map(({ text }) => /Sent by (\w+)/.exec(text)?.[1])).toEqual(events.map(([event]) => event));
  });

  test.each(Object.keys(HOOK_FILES))("%s is never refused an action because the launcher is damaged or gone", (host) => {
    const place = workspace({ "damaged/bin/workspace-memory": "#!/bin/sh\nif" });
    chmodSync(place.file("damaged/bin/workspace-memory"), 0o755);
    for (const folder of ["damaged", "gone"]) {
      const { hooks } = JSON.parse(hostFiles(hostNamed(host), place.file(`${folder}/bin/workspace-memory`))[HOOK_FILES[host]].add(""));
      const gates = Object.keys(hooks).filter((event) => host === "gemini" || /^(pre|subagent)/i.test(event));
      expect(gates.join()).toMatch(/subagentStart,preToolUse|BeforeTool/i);
      for (const [entry] of gates.map((event) => hooks[event])) {
        const { command, bash } = entry.hooks?.[0] ?? entry;
        expect(spawnSync("/bin/sh", ["-c", `${command ?? bash} <<'END'\n{}\nEND`], { env: BARE, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
      }
    }
  });

  test("the server that was written answers", async () => {
    const place = workspace({ "memory/MEMORY.md": "- Deploys go out on Tuesdays.\n" }, join(awkwardHome(), "shop"));
    place.json(["setup", "claude-code"]);
    const { command, args } = JSON.parse(place.read(".mcp.json")).mcpServers["workspace-memory"];
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ command, args, cwd: place.root, env: { ...BARE, MEMORY_EMBEDDING_MODEL: "none" } }));
    const { content } = await client.callTool({ name: "memory_search", arguments: { query: "deploys" } }).finally(() => client.close());
    expect(content[0].text).toContain("Tuesdays");
  });

  test("the launcher follows updates of the extension and the editor, and says once that they are gone", async () => {
    const home = awkwardHome();
    const extension = (version) => `extensions/workspace-memory.workspace-memory-${version}-linux-x64/dist`;
    const saying = (version) => ["hook.cjs", "cli.js"].map((name) => [`${extension(version)}/${name}`, `console.log("${version}", process.env.ELECTRON_RUN_AS_NODE)`]);
    const place = workspace(Object.fromEntries(["0.1.0", "0.9.0", "0.10.0"].flatMap(saying)), home);
    const server = (digit) => join(home, "servers", `Stable-${digit.repeat(40)}`);
    mkdirSync(server("a"), { recursive: true });
    symlinkSync(process.execPath, join(server("a"), "node"));
    await writeLauncher({ runtime: join(server("a"), "node"), runtimeDir: place.file(extension("0.1.0")) });
    const run = (word) => spawnSync(launcherFile(), [word], { input: "{}\n".repeat(30_000), env: BARE, encoding: "utf8" });
    const start = (host) => spawnSync(launcherFile(), ["hook", host], { input: '{"hook_event_name":"SessionStart"}', env: BARE, encoding: "utf8" });
    const expectGone = (host, key) => {
      const [first, second] = [start(host), start(host)];
      expect(JSON.parse(first.stdout)[key]).toContain(`run memory setup ${host}`);
      expect([first, second]).toMatchObject([{ status: 0, stderr: "" }, { status: 0, stdout: "", stderr: "" }]);
      expect(isLauncherBroken(launcherFile())).toBe(true);
      expect(run("hook")).toMatchObject({ status: 0, stdout: "", stderr: "" });
      expect(run("hook").error).toBeUndefined();
      expect(run("mcp")).toMatchObject({ status: 1, stderr: expect.stringContaining("Workspace Memory was not found") });
    };

    expect(run("hook").stdout).toBe("0.1.0 1\n");
    place.remove(dirname(extension("0.1.0")));
    renameSync(server("a"), server("b"));
    expect([run("hook").stdout, run("mcp").stdout]).toEqual(["0.10.0 1\n", "0.10.0 1\n"]);
    place.remove("extensions");
    expectGone("codex", "systemMessage");
    rmSync(server("b"), { recursive: true });
    expectGone("claude-code", "systemMessage");
    expectGone("copilot", "message");
    expectGone("cursor", "additional_context");
    await writeLauncher({ runtime: process.execPath, runtimeDir: dirname(CLI) });
    expect(isLauncherBroken(launcherFile())).toBe(false);
  });
});

test("activation writes no launcher for someone who has connected nothing", async () => {
  const home = awkwardHome();
  await refreshLauncher({ runtime: process.execPath, runtimeDir: dirname(CLI) });
  expect(existsSync(home)).toBe(false);
});

test("on Windows a hook is a PowerShell call, and the script is ASCII where it can be", () => {
  const line = hookLine("C:\\Users\\R&D d’Été\\bin\\workspace-memory.cmd", "codex", "win32");
  expect([line, isHookLine(line)]).toEqual(["& 'C:\\Users\\R&D d’’Été\\bin\\workspace-memory.cmd' hook codex", true]);
  const script = windowsScript(["C:\\Users\\Été\\100%\\Code.exe"], "C:\\Users\\Été");
  expect(script).toContain('set "MEMORY_NODE=%USERPROFILE%\\100%%\\Code.exe"\r\n');
  expect(script).toContain('"%~dp0start.cjs" %*');
  expect(script).not.toMatch(/\P{ASCII}|chcp/u);
  expect(windowsScript(["D:\\Été\\Code.exe"], "C:\\Users\\x")).toMatch(/chcp.*65001.*Été/s);
});
