import { join } from "node:path";
import type { MemoryEvent } from "../../api/events";
import { fieldsOf, listAt, numberAt, textAt } from "../fields";
import { answerEvents, idAfterRewind, messageEvents, summaryEvents, withoutHookContext } from "../messages";
import type { ToolCall } from "../tool-calls/tool-call";
import { TIMEOUT_S, usualReply, type AgentHost, type HookEvent } from "./host";
import { opencodePlugin } from "./opencode-plugin";
import { opencodeFolder, opencodeTranscripts, typedIn } from "./opencode-transcript";

const PLUGIN = "plugins/workspace-memory.js";

export const opencode: AgentHost = {
  name: "opencode",
  title: "OpenCode",
  mcpClient: /^opencode$/i,
  nextSteps: "Start OpenCode here again.",
  hooksFile: {
    path: `.opencode/${PLUGIN}`,
    script: (line, launcher) => opencodePlugin(line, launcher, TIMEOUT_S * 1000, opencode.tools.quiet),
  },
  // The plugin adds the server.
  serverFiles: [],
  userFiles: () => ({
    hooks: join(opencodeFolder(), PLUGIN),
    servers: [],
    nextSteps: "Start OpenCode again.",
  }),
  momentOf: (name) => (name === "Compacted" ? "compaction" : undefined),
  tools: {
    shell: /^bash$/,
    edit: /^(edit|multiedit|write|apply_patch|patch)$/,
    read: /^read$/,
    todo: { name: /^todowrite$/, keys: ["todos", "content"] },
    // An MCP server's name is joined to its tool's with an underscore.
    lookUp: /^(webfetch|websearch|codesearch)$|^(?!plan_)[^_]+_/,
    quiet: /^(read|glob|grep|list|lsp|skill|task|todoread|invalid|plan_\w+)$/,
    neverRan: /^The user (rejected permission|has specified a rule)/,
    interpret: (call) => ({
      ...call,
      result: { stdout: withoutHookContext(call.output).replace(/^\(no output\)$/, ""), exitCode: numberAt(call.result, "exit") },
    }),
    ownEvents: (call) => (call.name === "question" ? answersIn(call) : undefined),
  },
  completeCall: (call, { payload }) => ({ ...call, result: fieldsOf(payload.metadata) }),
  ownEvents,
  lacksContextBeforeTool: true,
  lacksSessionEnd: true,
  lacksStartAfterCompaction: true,
  reply: usualReply,
  transcripts: opencodeTranscripts,
};

function ownEvents({ name, moment, payload }: HookEvent): MemoryEvent[] | undefined {
  if (name === "Summary") return summaryEvents(textAt(payload, "last_assistant_message"));
  if (moment !== "prompt") return undefined;
  const [said, undone] = [messageEvents("user", typedIn(payload)), listAt(payload, "undone").map(fieldsOf)];
  const began = numberAt(fieldsOf(fieldsOf(undone[0]?.info).time), "created");
  if (began === undefined) return said;
  // It has no transcript to catch up from, so the plugin sends the prompts that were taken back.
  const [since, ids] = [new Date(began).toISOString(), undone.map((each) => messageEvents("user", typedIn(each))[0]?.id)];
  return [
    { type: "rewind", since },
    ...said.map((each) => (ids.includes(each.id) ? { ...each, id: idAfterRewind(each.id, since) } : each)),
  ];
}

function answersIn({ input, result }: ToolCall): MemoryEvent[] {
  const chosen = listAt(result, "answers").map((labels) => [labels].flat().join(", "));
  return listAt(fieldsOf(input), "questions").flatMap((question, at) => answerEvents(textAt(fieldsOf(question), "question"), chosen[at]));
}
