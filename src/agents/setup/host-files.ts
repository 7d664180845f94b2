import type { Host } from "../hosts";
import type { ConfigEdit } from "./config-edit";
import { hooksInJson, serverInJson } from "./json-edits";
import { hookLine } from "./shell-words";
import { serverInToml } from "./toml-edit";

/** Seconds. A hook gives up by itself before this. */
const TIMEOUT = 10;
/** Reading and searching are most of an agent's steps, and leave nothing to record. */
const CLAUDE_TOOLS = "^(Bash|PowerShell|Edit|MultiEdit|Write|WebFetch|WebSearch|mcp__.*)$";
const EVENTS = ["SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop", "SessionEnd"];
const CURSOR_EVENTS = [
  "sessionStart",
  "beforeSubmitPrompt",
  "postToolUse",
  "postToolUseFailure",
  "afterFileEdit",
  "afterAgentResponse",
  "sessionEnd",
];

/** Claude Code reads the first. So does Copilot's command line, which reads the second only where the first is missing. */
export const [SHARED_SERVERS, COPILOT_SERVERS] = [".mcp.json", ".github/mcp.json"];

/** What is left for the person to do, since every host asks before it runs a project's commands. */
export const NEXT_STEPS: Record<Host, string> = {
  "claude-code": "Start a new Claude Code session here, and approve the workspace-memory server when it asks.",
  copilot: "Start a new Copilot chat or command-line session here, and trust the folder and the workspace-memory server when it asks.",
  cursor: "Turn on workspace-memory in Cursor's MCP settings, then start a new chat.",
  codex: "Start Codex here, trust the project, and approve the new hooks with /hooks.",
};

/** Our part of each of a host's files, by its path in the workspace. The hooks come first. */
export function hostFiles(host: Host, launcher: string, platform: NodeJS.Platform): Record<string, ConfigEdit> {
  const command = hookLine(launcher, host, platform);
  const isWindows = platform === "win32";
  // A command-line host starts its servers in the project. An editor starts them elsewhere.
  const server = { command: launcher, args: ["mcp"] };
  const editorServer = { command: launcher, args: ["mcp", "--workspace", "${workspaceFolder}"] };
  switch (host) {
    case "claude-code":
      return {
        ".claude/settings.local.json": hooksInJson(
          EVENTS.map((event) => ({
            event,
            group: event.startsWith("PostToolUse") ? { matcher: CLAUDE_TOOLS } : {},
            handler: { type: "command", command, ...(isWindows && { shell: "powershell" }), timeout: TIMEOUT },
          })),
        ),
        [SHARED_SERVERS]: serverInJson("mcpServers", server),
      };
    case "copilot":
      return {
        ".github/hooks/workspace-memory.json": hooksInJson(
          EVENTS.map((event) => ({
            event,
            handler: { type: "command", [isWindows ? "powershell" : "bash"]: command, timeoutSec: TIMEOUT },
          })),
          { version: 1 },
        ),
        ".vscode/mcp.json": serverInJson("servers", editorServer),
        [COPILOT_SERVERS]: serverInJson("mcpServers", server),
        [SHARED_SERVERS]: serverInJson("mcpServers", server),
      };
    case "cursor":
      return {
        ".cursor/hooks.json": hooksInJson(
          CURSOR_EVENTS.map((event) => ({ event, handler: { command, timeout: TIMEOUT } })),
          { version: 1 },
        ),
        ".cursor/mcp.json": serverInJson("mcpServers", editorServer),
      };
    case "codex":
      return {
        ".codex/hooks.json": hooksInJson(
          EVENTS.filter((event) => event !== "PostToolUseFailure").map((event) => ({
            event,
            group: {},
            // Codex allows the end of a session no longer.
            handler: { type: "command", command, timeout: event === "SessionEnd" ? 3 : TIMEOUT },
          })),
        ),
        // Codex passes a server only the variables that are listed.
        ".codex/config.toml": serverInToml(server, { env_vars: ["MEMORY_MODEL_CACHE", "XDG_CACHE_HOME"] }),
      };
  }
}
