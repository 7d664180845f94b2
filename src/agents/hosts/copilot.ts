import { join } from "node:path";
import type { MemoryEvent } from "../../api/events";
import { sleepSync } from "../../platform/waiting";
import { fieldsOf, listAt, textAt, type JsonObject } from "../fields";
import { answerEvents, isNarration, messageEvents, summaryEvents } from "../messages";
import type { ToolCall } from "../tool-calls/tool-call";
import { copilotFolder, copilotReader, copilotSessions, EXITED, outputOf, READS_SHELL, senderOfPrompt, startedShell } from "./copilot-log";
import { copilotTranscripts } from "./copilot-transcript";
import {
  PORTABLE_FILE,
  SERVER_NAME,
  tellsOfFailure,
  TIMEOUT_S,
  USUAL_EVENTS,
  usualReply,
  type AgentHost,
  type HookEvent,
  type UsualFields,
} from "./host";
import { latestLines, latestSteps, LONG_TAIL_BYTES } from "./transcript";

/** Where the editor looks for MCP servers. */
export const EDITORS_FILE = { path: ".vscode/mcp.json", key: "servers", isEditor: true } as const;

/** Enough for most turns, and little enough to read at the end of each. */
const TURN_BYTES = 2 * 1024 * 1024;
const LOG_WAIT_MS = { step: 25, most: 1000 };

/** Both in VS Code and on the command line. */
export const copilot: AgentHost = {
  name: "copilot",
  title: "Copilot",
  mcpClient: /^((github[ _-])?copilot([ _-](cli|chat|developer))?|(visual studio code|vs ?code)([ -]+insiders)?|code - oss|code-server)$/i,
  nextSteps: `Start a new Copilot chat or command-line session here, and trust the folder and the ${SERVER_NAME} server when it asks.`,
  hooksFile: {
    path: ".github/hooks/workspace-memory.json",
    version: 1,
    entries: (commandAt, isWindows) =>
      USUAL_EVENTS.map((event) => ({
        event,
        handler: {
          type: "command",
          ...(event === "PreToolUse" && { matcher: "Bash|run_in_terminal" }),
          [isWindows ? "powershell" : "bash"]: commandAt(event),
          timeoutSec: TIMEOUT_S,
        },
      })),
  },
  serverFiles: [EDITORS_FILE, { path: ".github/mcp.json", key: "mcpServers", fallbackFor: PORTABLE_FILE.path }, PORTABLE_FILE],
  userFiles: () => ({
    // The editor reads this hooks file too, and has its tools from the extension.
    hooks: join(copilotFolder(), "hooks", "workspace-memory.json"),
    servers: [{ path: join(copilotFolder(), "mcp-config.json"), key: "mcpServers" }],
    nextSteps: "Start a new Copilot chat or command-line session.",
  }),
  tools: {
    shell: /^(bash|powershell|shell|run_in_terminal)$/i,
    edit: /^(edit|multiedit|write|create|create_file|str_?replace(_editor)?|(multi_)?replace_string_in_file|insert_edit_into_file|apply_?patch)$/i,
    read: /^(read|view|read_file)$/i,
    // That is VS Code's. The command line keeps its list in SQL.
    todo: { name: /^manage_todo_list$/, keys: ["todoList", "title"] },
    lookUp: /web_?search|web_?fetch|fetch_webpage|^mcp[_:]/i,
    // The command line joins an MCP server's name to its tool's with a hyphen.
    quiet:
      /^(view|glob|grep|rg|task|agent|skill|\w*sql|report_intent|(read|list|get|stop|write|task|fetch)(_\w+)?|\w+_search|\w*todo\w*|[\w-]+-\w+)$/i,
    interpret: (call) => ({ ...call, isRunning: call.isRunning || (!call.isLate && fieldsOf(call.input).isBackground === true) }),
    neverRan: /^(?:Error: )?The user (?:rejected|chose to skip)/,
    unwrap(printed) {
      const [mark, ...codes] = EXITED.exec(printed.slice(-100)) ?? [];
      return mark ? { output: printed.slice(0, -mark.length), exitCode: Number(codes.find(Boolean)) } : undefined;
    },
    ownEvents: (call) => (/^(\w+_)?ask_?(user|questions)/i.test(call.name) ? answersIn(call) : undefined),
  },
  usualFields,
  momentOf: (name) => (/^userpromptsubmitted$/i.test(name) ? "prompt" : /^agentstop$/i.test(name) ? "stop" : undefined),
  parentSession: (payload) => textAt(payload, "parent_agent_id"),
  promptOf: (text) => ({ text, speaker: senderOfPrompt(text) }),
  ownEvents,
  completeCall: (call) => ({ ...call, isRunning: startedShell(call.output) !== undefined }),
  linesToCatchUp,
  lacksSessionEnd: true,
  lacksStartAfterCompaction: true,
  // It cuts what follows a tool at 10 KB.
  room: { most: 9500, unit: "bytes" },
  startStamp: "timestamp",
  reply(hook, context, notice) {
    if (!isCommandLine(hook)) {
      // VS Code's newer harness is the command line's runtime, perhaps without its variable. Only the older one always names a transcript.
      const mayBeRuntime = context && "timestamp" in hook.payload && !hook.transcript;
      return usualReply(hook, context, notice).map((reply) => ({ ...reply, ...(mayBeRuntime && { additionalContext: context }) }));
    }
    return [...(notice ? [{ type: "progress", message: notice }] : []), ...(context ? [{ additionalContext: context }] : [])];
  },
  // The command line reads the progress line, and VS Code the message.
  goneReply: (message) => ({ type: "progress", message, systemMessage: message }),
  transcripts: copilotTranscripts,
};

function usualFields(payload: JsonObject): UsualFields {
  const response = payload.tool_response ?? payload.tool_result ?? payload.toolResult;
  const result = typeof payload.tool_response === "string" ? {} : fieldsOf(response);
  const outcome = textAt(result, "resultType", "result_type") ?? "success";
  return {
    hook_event_name: textAt(payload, "hook_event_name", "hookEventName") ?? unnamedEvent(payload),
    session_id: textAt(payload, "session_id", "sessionId"),
    transcript_path: textAt(payload, "transcript_path", "transcriptPath"),
    tool_name: /denied|rejected/.test(outcome) ? "" : textAt(payload, "tool_name", "toolName"),
    tool_use_id: textAt(payload, "tool_use_id", "toolUseId"),
    tool_input: payload.tool_input ?? payload.toolArgs,
    tool_response: textAt(result, "textResultForLlm", "text_result_for_llm") ?? response,
    has_failed: outcome !== "success",
  };
}

/** The command line does not say which event it is sending. */
function unnamedEvent(payload: JsonObject): string {
  const signs = {
    toolResult: "postToolUse",
    source: "sessionStart",
    prompt: "userPromptSubmitted",
    stopReason: "agentStop",
    reason: "sessionEnd",
    trigger: "preCompact",
    toolArgs: "preToolUse",
    agentName: "subagentStart",
  };
  if ("toolName" in payload && "error" in payload) return "postToolUseFailure";
  return Object.entries(signs).find(([key]) => key in payload)?.[1] ?? "";
}

/** The command line takes VS Code's events, but not its replies. */
function isCommandLine({ name, payload }: HookEvent): boolean {
  return /^[a-z]/.test(name) || "tool_result" in payload || "initial_prompt" in payload || "COPILOT_CLI" in process.env;
}

/** Copilot's last event of a turn does not carry the reply. */
function lastReplyIn(transcript: string | undefined): string | undefined {
  const steps = latestSteps(copilotReader(), transcript, ".message");
  const said = steps.findLast((step) => step.kind === "prompt" || (step.kind === "reply" && step.text));
  if (said?.kind !== "reply") return undefined;
  // These only close the turn, or tick off its list.
  const wentOn = steps
    .slice(steps.indexOf(said))
    .some((step) => step.kind === "call" && !/^(task_complete|sql|manage_todo_list)$/.test(step.name));
  return wentOn && isNarration(said.text) ? undefined : said.text;
}

function ownEvents(hook: HookEvent): MemoryEvent[] | undefined {
  const { moment, payload, transcript } = hook;
  if (moment === "tool" && payload.tool_name === "sql") return todoTableEvents(hook);
  // The log may not have had the reply when the turn ended.
  if (moment === "end") return [...messageEvents("assistant", lastReplyIn(finishedLog(hook))), { type: "session_end" }];
  if (moment !== "stop") return undefined;
  return [...summariesIn(transcript), ...messageEvents("assistant", textAt(payload, "last_assistant_message") ?? lastReplyIn(transcript))];
}

/** Only a turn's end says where the log is. */
function logOf({ transcript, session = "" }: HookEvent): string | undefined {
  return transcript ?? (/^[\w-]+$/.test(session) ? join(copilotSessions(), session, "events.jsonl") : undefined);
}

/** The command line writes its log a moment late, and notes each hook in it. Once this one is there, so is the reply. */
function finishedLog(hook: HookEvent): string | undefined {
  const log = logOf(hook);
  const isBehind = (): boolean =>
    latestLines(log, '"hook.start"')
      .slice(0, 1)
      .some(({ data }) => fieldsOf(data).hookType !== "sessionEnd");
  for (let waited = 0; waited < LOG_WAIT_MS.most && isBehind(); waited += LOG_WAIT_MS.step) sleepSync(LOG_WAIT_MS.step);
  return log;
}

/** No hook is told what a compaction kept. Those of earlier turns are repeats, by their ids. */
function summariesIn(transcript: string | undefined): MemoryEvent[] {
  return latestSteps(copilotReader(), transcript, '"session.compaction_complete"', TURN_BYTES)
    .filter((step) => step.kind === "summary")
    .flatMap(({ text, time }) => summaryEvents(text).map((event): MemoryEvent => ({ ...event, time: time?.toString(), imported: "once" })));
}

/** No hook is told of a call that was refused, or of a shell that Copilot reads by itself when its command ends. */
function linesToCatchUp(hook: HookEvent): JsonObject[] {
  const { moment, payload } = hook;
  const calls = (bytes: number): JsonObject[] => latestLines(logOf(hook), '"tool.execution_', bytes).reverse();
  if ((moment === "stop" || moment === "end") && !payload.parent_agent_id)
    return calls(TURN_BYTES).filter(({ data }) => fieldsOf(data).toolName !== "sql");
  const [toolName = "", content = ""] = [textAt(payload, "tool_name"), textAt(payload, "tool_response")];
  if (!READS_SHELL.test(toolName) || !EXITED.test(content.trimEnd())) return [];
  // This call brings a slow command's end and names only its shell. The log has the command, but not yet this result.
  const [input, lines] = [fieldsOf(payload.tool_input), calls(LONG_TAIL_BYTES)];
  const ids = new Set(
    lines
      .map(({ data }) => fieldsOf(data))
      .flatMap((data) => (startedShell(outputOf(data)) === String(input.shellId) ? [data.toolCallId] : [])),
  );
  return [...lines.filter(({ data }) => ids.has(fieldsOf(data).toolCallId)), ...asLogged(hook)];
}

/** The call in hand, as the log will have it. */
function asLogged(hook: HookEvent): JsonObject[] {
  const { payload } = hook;
  return [
    { type: "tool.execution_start", data: { toolName: payload.tool_name, arguments: fieldsOf(payload.tool_input) } },
    { type: "tool.execution_complete", data: { success: !tellsOfFailure(hook), result: { content: payload.tool_response } } },
  ];
}

/** A query tells only what changed, so the earlier ones are followed first. */
function todoTableEvents(hook: HookEvent): MemoryEvent[] {
  const query = textAt(fieldsOf(hook.payload.tool_input), "query") ?? "";
  if (!/\btodos\b/i.test(query) || /^\s*select\b[^;]*;?\s*$/i.test(query)) return [];
  const lines = [...latestLines(logOf(hook), '"tool.execution_', LONG_TAIL_BYTES).reverse(), ...asLogged(hook)];
  const list = lines
    .map(copilotReader())
    .at(-1)
    ?.steps.find((step) => step.kind === "todo");
  return list ? [{ type: "todo", id: hook.fingerprint, open: list.open, done: list.done }] : [];
}

/** The command line asks one question, and VS Code several. */
function answersIn({ input, output }: ToolCall): MemoryEvent[] {
  const asked = fieldsOf(input);
  const said = (question: JsonObject, answer?: string): MemoryEvent[] => answerEvents(textAt(question, "question", "message"), answer);
  const answers = fieldsOf(fieldsOf(output).answers);
  const several = listAt(asked, "questions")
    .map(fieldsOf)
    .flatMap((question) => {
      const answer = fieldsOf(answers[textAt(question, "header") ?? ""]);
      return said(question, [...listAt(answer, "selected"), answer.freeText].filter(Boolean).map(String).join(", "));
    });
  return [...said(asked, /^User (?:selected|responded):\s([^]+)/.exec(output)?.[1]), ...several];
}
