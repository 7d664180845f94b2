import { basename, join } from "node:path";
import { textAt, type JsonObject } from "../fields";
import { summaryEvents } from "../messages";
import { claudePrompt, summaryText } from "./claude-code-prompts";
import { ANNOUNCED_TOOLS, claudeTools, RECORDED_TOOLS, startingFolder } from "./claude-code-tools";
import { claudeReader } from "./claude-code-transcript";
import { PORTABLE_FILE, SERVER_NAME, TIMEOUT_S, USUAL_EVENTS, usualReply, type AgentHost, type HookEvent } from "./host";
import { CATCH_UP_BYTES, transcriptFilesIn, foldersIn, latestLines, type Transcript, type TranscriptSearch } from "./transcript";
import { hostFolder } from "./user-level";

const FORMER_MATCHERS = ["^(Bash|PowerShell|Edit|MultiEdit|Write|WebFetch|WebSearch|mcp__.*)$"];
const HISTORY_FILES = /\.jsonl(\.gz)?$|\/memory\/[^/]+\.md$/i;
/** Claude Code cuts a longer folder name here, and adds a hash. */
const LONGEST_NAME = 200;

export const claudeCode: AgentHost = {
  name: "claude-code",
  title: "Claude Code",
  mcpClient: /^claude[ _-]?code$/i,
  nextSteps: `Start a new Claude Code session here, and approve the ${SERVER_NAME} server when it asks.`,
  hooksFile: {
    path: ".claude/settings.local.json",
    entries: (commandAt, isWindows) =>
      [...USUAL_EVENTS.filter((event) => event !== "PreCompact"), "PostCompact"].map((event) => ({
        event,
        group: event.startsWith("PostToolUse") ? { matcher: RECORDED_TOOLS } : event === "PreToolUse" ? { matcher: ANNOUNCED_TOOLS } : {},
        formerMatchers: FORMER_MATCHERS,
        handler: { type: "command", command: commandAt(event), ...(isWindows && { shell: "powershell" }), timeout: TIMEOUT_S },
      })),
  },
  serverFiles: [PORTABLE_FILE],
  userFiles: () => ({
    hooks: join(claudeFolder(), "settings.json"),
    servers: [{ path: join(hostFolder("CLAUDE_CONFIG_DIR", ""), ".claude.json"), key: "mcpServers" }],
    nextSteps: "Start a new Claude Code session.",
  }),
  senderOf: (payload) => ("cursor_version" in payload ? "cursor" : "timestamp" in payload ? "copilot" : undefined),
  tools: claudeTools,
  promptOf: claudePrompt,
  ownEvents: ({ name, payload }) =>
    name === "PostCompact" ? summaryEvents(summaryText(textAt(payload, "compact_summary") ?? "")) : undefined,
  linesToCatchUp,
  completeCall: (call, { transcript }) => ({ ...call, cwd: startingFolder(call, transcript) }),
  projectVariable: "CLAUDE_PROJECT_DIR",
  ownWorktrees: /^.*?[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/,
  reply: usualReply,
  transcripts: {
    pattern: HISTORY_FILES,
    folders: () => [claudeProjects()],
    find: findTranscripts,
    identify: ({ path }) => Promise.resolve(/\.md$/i.test(path) ? { kind: "note" } : undefined),
    lineReader: claudeReader,
  },
};

function claudeFolder(): string {
  return hostFolder("CLAUDE_CONFIG_DIR", ".claude");
}

function claudeProjects(): string {
  return join(claudeFolder(), "projects");
}

/** Many folders share one such name, so it only says where to look. */
function claudeNameOf(folder: string): string {
  return folder
    .replace(/[^a-z\d]/gi, "-")
    .slice(0, LONGEST_NAME)
    .toLowerCase();
}

async function findTranscripts({ checkouts, examine }: TranscriptSearch): Promise<Transcript[]> {
  const [names, found] = [checkouts.map(claudeNameOf), [] as Transcript[]];
  for (const project of foldersIn(claudeProjects())) {
    const name = claudeNameOf(basename(project));
    if (!names.some((each) => name.startsWith(each))) continue;
    const all = await examine(transcriptFilesIn(project, HISTORY_FILES));
    // Memory files name no folder, so the transcripts beside them have to say whose they are.
    const placed = all.filter(({ root }) => root);
    const ownsNotes = placed.length > 0 ? placed.every(({ isOurs }) => isOurs) : names.includes(name);
    found.push(...all.filter(({ kind, isOurs }) => (kind === "note" ? ownsNotes : isOurs)));
  }
  return found;
}

function linesToCatchUp({ moment, payload, transcript }: HookEvent): JsonObject[] {
  const isNotice = moment === "prompt" && textAt(payload, "prompt")?.includes("<task-notification>");
  if (!isNotice && moment !== "stop" && moment !== "end") return [];
  const lines = latestLines(transcript, '"type"', CATCH_UP_BYTES).reverse();
  // The transcript gets a prompt only after its hook.
  return isNotice ? [...lines, { type: "user", timestamp: new Date().toISOString(), message: { content: payload.prompt } }] : lines;
}
