import { join } from "node:path";
import type { MemoryEvent } from "../../api/events";
import { fieldsOf, textAt, textOf, type JsonObject } from "../fields";
import { HOOK_CONTEXT, messageEvents, summaryEvents } from "../messages";
import { geminiTools, HOOKED_TOOLS } from "./gemini-tools";
import { geminiHome, geminiTranscripts, promptIn, SUMMARY_TAG, summaryIn } from "./gemini-transcript";
import { SERVER_NAME, TIMEOUT_S, usualReply, type AgentHost, type HookEvent } from "./host";
import { CATCH_UP_BYTES, latestLines } from "./transcript";

const SETTINGS = ".gemini/settings.json";
/** `PreCompress` is of no use: it comes before every request, whether or not a compaction follows. */
const EVENTS: Record<string, JsonObject> = {
  SessionStart: {},
  BeforeAgent: {},
  BeforeTool: { matcher: "^invoke_agent$" },
  AfterTool: { matcher: HOOKED_TOOLS },
  AfterAgent: {},
  SessionEnd: {},
};
const MOMENTS = new Map(Object.entries({ BeforeAgent: "prompt", AfterTool: "tool", AfterAgent: "stop" } as const));
/** Any other subagent may be a remote service, which must not be sent the playbook. */
const LOCAL_SUBAGENTS = ["generalist", "codebase_investigator"];

export const gemini: AgentHost = {
  name: "gemini",
  title: "Gemini CLI",
  mcpClient: /^gemini([ _-]cli)?([ _-]mcp-client)?$/i,
  nextSteps: "Start a new Gemini CLI session here, and trust the folder when it asks.",
  hooksFile: {
    path: SETTINGS,
    entries: (commandAt) =>
      Object.entries(EVENTS).map(([event, group]) => ({
        event,
        group,
        // At any event, it takes the shell's "not found" for a refusal. Its time limits are in milliseconds.
        handler: { name: SERVER_NAME, type: "command", command: commandAt(event, true), timeout: TIMEOUT_S * 1000 },
      })),
  },
  serverFiles: [{ path: SETTINGS, key: "mcpServers" }],
  userFiles() {
    const path = join(geminiHome(), SETTINGS);
    return { hooks: path, servers: [{ path, key: "mcpServers" }], nextSteps: "Start a new Gemini CLI session." };
  },
  momentOf: (name, { tool_input }) =>
    name === "BeforeTool" && LOCAL_SUBAGENTS.includes(textAt(fieldsOf(tool_input), "agent_name") ?? "") ? "subagent" : MOMENTS.get(name),
  tools: geminiTools,
  completeCall: (call) => ({ ...call, output: textOf([call.result.llmContent].flat()), failed: Boolean(call.result.error) }),
  // A hook gets a custom command's template in place of what was typed, and nothing of a rewind.
  recordsPromptsLate: true,
  promptOf: (text) => ({ text: promptIn(text), speaker: "user" }),
  linesToCatchUp: ({ moment, transcript }) =>
    moment === "start" ? [] : latestLines(transcript, '"', moment === "stop" || moment === "end" ? CATCH_UP_BYTES : undefined).reverse(),
  ownEvents,
  lastCompaction: (hook) => lastSummary(hook)[0]?.id,
  lacksContextBeforeTool: true,
  projectVariable: "GEMINI_PROJECT_DIR",
  reply(hook, context, notice) {
    if (hook.moment !== "subagent" || !context) return usualReply(hook, context, notice);
    // No hook runs as a subagent starts, but one may add to its orders.
    const input = fieldsOf(hook.payload.tool_input);
    const prompt = `${HOOK_CONTEXT.open}${context}${HOOK_CONTEXT.close}\n\n${textAt(input, "prompt") ?? ""}`;
    return [{ hookSpecificOutput: { hookEventName: hook.name, tool_input: { ...input, prompt } } }];
  },
  transcripts: geminiTranscripts,
};

function ownEvents(hook: HookEvent): MemoryEvent[] | undefined {
  if (hook.moment !== "stop") return undefined;
  // The payload has all that was said between the calls too.
  const [last = {}] = latestLines(hook.transcript, '"type":"gemini"').filter(({ type }) => type === "gemini");
  const reply = messageEvents("assistant", last.toolCalls ? undefined : textAt(last, "content"));
  // A rewind reaches as far as the transcript's last time.
  return [...lastSummary(hook), ...reply].map((event) => ({ ...event, time: textAt(last, "timestamp") }));
}

function lastSummary({ transcript }: HookEvent): MemoryEvent[] {
  return summaryEvents(latestLines(transcript, SUMMARY_TAG, CATCH_UP_BYTES).map(summaryIn).find(Boolean));
}
