import type { Room } from "../../api/delivery";
import type { MemoryEvent } from "../../api/events";
import type { HostName } from "../../api/names";
import type { JsonObject } from "../fields";
import type { Prompt } from "../messages";
import type { HostTools, ToolCall } from "../tool-calls/tool-call";
import type { TranscriptFormat } from "./transcript";

/**
 * What is particular to one agent program. Every hook loads every host, so a host describes its files and imports no parser.
 * Instruction files, such as `CLAUDE.md`, are listed in engine/store/project-places.ts, since they are read with no host connected.
 */
export interface AgentHost {
  /** Also the agent name that its work is recorded under. */
  name: HostName;
  title: string;
  /** What its MCP clients call themselves. */
  mcpClient: RegExp;
  /** What is left for the person to do after setup, since every host asks before it runs a project's commands. */
  nextSteps: string;
  hooksFile: HooksFile | PluginFile;
  serverFiles: ServerFile[];
  /** What takes the place of those three when it is connected for all projects. The paths are absolute. */
  userFiles(): { hooks: string; servers: ServerFile[]; nextSteps: string };
  /** The name of the host that sent this, where others run this host's hooks too. */
  senderOf?(payload: JsonObject): string | undefined;
  /** The usual fields, where this host spells them otherwise. They are laid over its payload before anything else reads it. */
  usualFields?(payload: JsonObject): UsualFields;
  /** The moment of an event that has none of the usual names. */
  momentOf?(name: string, payload: JsonObject): HookEvent["moment"] | undefined;
  /** The session that a subagent's work belongs to, where the payload gives it one of its own. */
  parentSession?(payload: JsonObject): string | undefined;
  /** The subagent that an event is about, where that is not in `agent_id`. */
  subagentOf?(payload: JsonObject): string | undefined;
  /** What there is to keep of a prompt, and who wrote it, where that is not all of it and the person. `fields` came with the text. */
  promptOf?(text: string, fields: JsonObject): Prompt;
  /** Reads an event that only this host sends, or that it sends in its own way. */
  ownEvents?(hook: HookEvent): MemoryEvent[] | undefined;
  tools: HostTools;
  /** Adds what the payload leaves out. */
  completeCall?(call: ToolCall, hook: HookEvent): ToolCall;
  /** Where a command is about to run, if the payload leaves that out. */
  commandFolder?(hook: HookEvent): string | undefined;
  /** The transcript's last lines, oldest first, at a moment when they may hold what no hook tells of. */
  linesToCatchUp?(hook: HookEvent): JsonObject[];
  /** Its prompts are recorded from its transcript, and not at their hooks. */
  recordsPromptsLate?: boolean;
  /** Names the latest compaction, where no event tells of one. */
  lastCompaction?(hook: HookEvent): string | undefined;
  /** The field that differs between two starts of a session, and so tells a second delivery from a new start. */
  startStamp?: string;
  /** The environment variable that names the project, wherever the agent has wandered. */
  projectVariable?: string;
  /** Matches a path up to the root of a worktree that the host makes inside the project, and later removes. */
  ownWorktrees?: RegExp;
  /** Events that repeat another, with no id in common. */
  duplicateEvents?: string[];
  /** It may say nothing when a session ends, so a turn's end has to do. */
  lacksSessionEnd?: boolean;
  /** It may only say that a compaction is coming, and the playbook then goes with the next prompt or call. */
  lacksStartAfterCompaction?: boolean;
  /** It takes no context before a call, so a command's notes go with its result. */
  lacksContextBeforeTool?: boolean;
  /** How much context it passes on whole, where that is not the usual. */
  room?: Room;
  /** JSON objects, one to a line. `context` is for the agent and `notice` for the person. Either may be empty. */
  reply(hook: HookEvent, context: string, notice: string): object[];
  /** The launcher's reply to a session's start when the product is gone, if that is not a `systemMessage`. */
  goneReply?(notice: string): object;
  /** It shows no notices, so the model is asked to pass them on. */
  relaysNotices?: boolean;
  transcripts: TranscriptFormat;
}

/** Claude Code's spellings, which other hosts took up, and two for what it never says. */
export interface UsualFields {
  hook_event_name?: string;
  session_id?: string;
  transcript_path?: string;
  cwd?: string;
  /** Why a session starts. After `compact` or `clear`, it has lost what it did so far. */
  source?: string;
  /** Empty for a call that was refused. */
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: unknown;
  /** As a string, it is only what was printed, even when that is JSON. */
  tool_response?: unknown;
  error?: string;
  duration_ms?: number;
  /** The call failed, though the event is not named for that. */
  has_failed?: boolean;
  /** Where else the agent may be working. */
  other_folders?: string[];
}

export interface HooksFile {
  path: string;
  version?: number;
  /** `group` is for hosts that put handlers in groups: the group's other keys. Setup replaces a matcher that is one of our `formerMatchers`. */
  entries(
    /** `isGate` makes a gate of an event that is usually none. */
    commandAt: (event: string, isGate?: boolean) => string,
    isWindows: boolean,
  ): { event: string; handler: JsonObject; group?: JsonObject; formerMatchers?: string[] }[];
}

/** A module that the host loads, and that is wholly ours. It runs a hook's `line`, which never fails. */
export interface PluginFile {
  path: string;
  script(line: string, launcher: string): string;
}

/** A file that lists MCP servers: JSON that has them under `key`, or TOML. */
export type ServerFile = ({ key: string } | { tomlDefaults: JsonObject }) & {
  path: string;
  /** An editor starts its servers outside the project. */
  isEditor?: boolean;
  /** The host reads this file only where that one is missing. */
  fallbackFor?: string;
};

/** One delivery to a hook. */
export interface HookEvent {
  host: AgentHost;
  /** With its `usualFields`. */
  payload: JsonObject;
  /** As the host spells it, for the reply. */
  name: string;
  moment: "start" | "subagent" | "prompt" | "before" | "tool" | "compaction" | "stop" | "end" | "other";
  session?: string;
  /** It shares its parent's session, but not what its parent was told. */
  subagent?: string;
  transcript?: string;
  /** Where the agent is working, the nearest first. */
  folders: string[];
  /** The same for two deliveries of one event. */
  fingerprint: string;
}

/** A hook gives up by itself before this. */
export const TIMEOUT_S = 10;
/** The most that Codex allows the end of a session. No host's limit is shorter. */
export const SHORTEST_TIMEOUT_S = 3;
/** Claude Code's names, which other hosts took up, some in another case. */
const USUAL_MOMENTS: Record<string, HookEvent["moment"]> = {
  SessionStart: "start",
  SubagentStart: "subagent",
  UserPromptSubmit: "prompt",
  PreToolUse: "before",
  PostToolUse: "tool",
  PostToolUseFailure: "tool",
  Stop: "stop",
  SessionEnd: "end",
  PreCompact: "compaction",
};
export const USUAL_EVENTS = Object.keys(USUAL_MOMENTS);
/** Claude Code's list of servers, which Copilot reads too. */
export const PORTABLE_FILE = { path: ".mcp.json", key: "mcpServers" } as const;

export function usualMomentOf(name: string): HookEvent["moment"] {
  return Object.entries(USUAL_MOMENTS).find(([usual]) => usual.toLowerCase() === name.toLowerCase())?.[1] ?? "other";
}

/** Something is about to happen, and a host takes a hook's failure for a refusal of it. */
export function isGate(moment: HookEvent["moment"]): boolean {
  return moment === "before" || moment === "subagent" || moment === "compaction";
}

/** Claude Code's reply, likewise. Codex refuses any key that it does not know. */
export function usualReply({ name }: HookEvent, context: string, notice: string): object[] {
  const output = context && { hookSpecificOutput: { hookEventName: name, additionalContext: context } };
  return context || notice ? [{ ...(notice && { systemMessage: notice }), ...output }] : [];
}

export function tellsOfFailure({ name, payload }: HookEvent): boolean {
  return /failure/i.test(name) || payload.has_failed === true;
}

/** What agents know the MCP server by. They put it in the names of its tools. */
export const SERVER_NAME = "workspace-memory";
