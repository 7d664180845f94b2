import { join } from "node:path";
import { fromUrlPath } from "../../platform/windows-paths";
import { fieldsOf, listAt, numberAt, textAt, type JsonObject } from "../fields";
import { messageEvents } from "../messages";
import { toolEvents } from "../tool-calls/tool-events";
import { cursorFolder, cursorPrompt, cursorTranscripts, parentOf } from "./cursor-transcript";
import { SERVER_NAME, TIMEOUT_S, type AgentHost, type UsualFields } from "./host";

const EVENTS = [
  "sessionStart",
  "subagentStart",
  "beforeSubmitPrompt",
  "preToolUse",
  "postToolUse",
  "postToolUseFailure",
  "afterFileEdit",
  "afterAgentResponse",
  "preCompact",
  "sessionEnd",
];
const NEXT_STEPS = `Turn on ${SERVER_NAME} in Cursor's MCP settings, then start a new chat.`;
/** Cursor shows a hook's message only when the hook blocks. */
const PASS_ON = "Tell the user this once, and leave the remedy to them.";

const tools: AgentHost["tools"] = {
  shell: /^(shell|bash|run_terminal_c\w+)$/i,
  edit: /^(edit|multiedit|write|delete|str_?replace|apply_?patch)$/i,
  read: /^read$/i,
  todo: { name: /^todo_?write$/i },
  lookUp: /web_?search|web_?fetch|^mcp[_:]/i,
  quiet: /^(read\w*|grep|rg|glob|ls|task|subagent|await\w*|semantic_?search|switch_?mode)$/i,
  unwrap(printed) {
    // Only a command that printed nothing has its code told.
    const code = /^Command failed with exit code (-?\d+)$/.exec(printed)?.[1];
    return code === undefined ? undefined : { output: "", exitCode: Number(code) };
  },
};

export const cursor: AgentHost = {
  name: "cursor",
  title: "Cursor",
  mcpClient: /^cursor([ _-](vscode|agent|cli))?$/i,
  nextSteps: NEXT_STEPS,
  hooksFile: {
    path: ".cursor/hooks.json",
    version: 1,
    entries: (commandAt) =>
      EVENTS.map((event) => ({
        event,
        handler: {
          // On Windows, Cursor puts PowerShell's `&` before a quoted command itself, and a second one would be a syntax error.
          command: commandAt(event).replace(/^& /, ""),
          ...(event === "preToolUse" && { matcher: "^Shell$" }),
          timeout: TIMEOUT_S,
        },
      })),
  },
  serverFiles: [{ path: ".cursor/mcp.json", key: "mcpServers", isEditor: true }],
  userFiles: () => ({
    hooks: join(cursorFolder(), "hooks.json"),
    servers: [{ path: join(cursorFolder(), "mcp.json"), key: "mcpServers", isEditor: true }],
    nextSteps: NEXT_STEPS,
  }),
  tools,
  usualFields,
  momentOf: (name) => (name === "beforeSubmitPrompt" ? "prompt" : undefined),
  parentSession,
  // The call that started a subagent is all that its start and its tools have in common.
  subagentOf: (payload) =>
    "subagent_id" in payload
      ? textAt(payload, "tool_call_id", "subagent_id")
      : (textAt(payload, "parent_tool_call_id") ?? (parentSession(payload) && textAt(payload, "session_id"))),
  lacksStartAfterCompaction: true,
  // A command that exits with anything but 0 arrives as a failure, with no code.
  completeCall: (call, { payload }) =>
    call.failed ? { ...call, failsOnExit: true, interrupted: call.interrupted || payload.failure_type === "timeout" } : call,
  promptOf: (text) => ({ text: cursorPrompt(text), speaker: "user" }),
  ownEvents({ name, payload, folders, fingerprint }) {
    if (name === "afterAgentResponse") return messageEvents("assistant", textAt(payload, "text"));
    if (name !== "afterFileEdit") return undefined;
    return toolEvents({ name: "Edit", id: fingerprint, input: payload, output: "", result: {}, failed: false, cwd: folders[0] }, tools);
  },
  duplicateEvents: ["afterFileEdit"],
  reply({ moment }, context, notice) {
    const text = [notice && `${PASS_ON} ${notice}`, context].filter(Boolean).join("\n\n");
    const reply = { ...(moment === "prompt" && { continue: true }), ...(text && { additional_context: text }) };
    return Object.keys(reply).length > 0 ? [reply] : [];
  },
  goneReply: (notice) => ({ additional_context: `${PASS_ON} ${notice}` }),
  relaysNotices: true,
  startStamp: "generation_id",
  transcripts: cursorTranscripts,
};

function usualFields(payload: JsonObject): UsualFields {
  const folderOf = (path: unknown): string => (typeof path === "string" ? fromUrlPath(path) : "");
  const result = fieldsOf(payload.tool_output);
  return {
    session_id: textAt(payload, "conversation_id", "session_id"),
    cwd: folderOf(payload.cwd) || undefined,
    other_folders: listAt(payload, "workspace_roots").map(folderOf),
    tool_name: payload.failure_type === "permission_denied" ? "" : textAt(payload, "tool_name"),
    tool_response: payload.tool_response ?? (Object.keys(result).length > 0 ? result : payload.tool_output),
    error: textAt(payload, "error", "error_message"),
    duration_ms: numberAt(payload, "duration_ms", "duration"),
  };
}

function parentSession(payload: JsonObject): string | undefined {
  if ("subagent_id" in payload) return textAt(payload, "parent_conversation_id") || undefined;
  return parentOf(textAt(payload, "transcript_path") ?? "");
}
