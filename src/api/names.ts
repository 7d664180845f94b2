/** The publisher and the name in `package.json`. */
export const EXTENSION_ID = "workspace-memory.workspace-memory";

/** The agent under which the person's own work is recorded. It is not a message's role. */
export const PERSON_AGENT = "user";

/** The engine needs these names, and may not import their owners. A host, tool or command whose name is missing here does not compile. */

export const HOST_NAMES = ["claude-code", "copilot", "cursor", "codex", "gemini", "opencode"] as const;
export type HostName = (typeof HOST_NAMES)[number];

/** Each after `memory_`. */
export const TOOL_NAMES = ["context", "search", "get", "timeline", "why", "fix", "remember", "learn"] as const;
export type ToolName = `memory_${(typeof TOOL_NAMES)[number]}`;

export const COMMAND_NAMES = [
  ...(["search", "context", "get", "fix", "timeline", "why", "handover", "given", "lessons", "status", "profiles"] as const),
  ...(["remember", "confirm", "pin", "share", "forget", "erase", "observe", "pause", "resume", "import", "digest", "learn"] as const),
  ...(["init", "repair", "setup", "index", "backup", "restore", "bench", "mcp", "hook", "prepare-notes", "look-up-fix"] as const),
];
export type CommandName = (typeof COMMAND_NAMES)[number];
