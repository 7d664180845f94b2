import { join } from "node:path";
import type { MemoryEvent } from "../../api/events";
import { fieldsOf, listAt, numberAt, textAt } from "../fields";
import { afterRewind, answerText, messageEvents, summaryEvents, withoutHookContext } from "../messages";
import { todoEvents } from "../tool-calls/todo-events";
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
    // An MCP server's name is joined to its tool's with an underscore.
    lookUp: /^(webfetch|websearch|codesearch)$|^(?!plan_)[^_]+_/,
    quiet: /^(read|glob|grep|list|lsp|skill|task|todoread|invalid|plan_\w+)$/,
    neverRan: /^The user (rejected permission|has specified a rule)/,
    interpret: (call) => ({
      ...call,
      result: { stdout: withoutHookContext(call.output).replace(/^\(no output\)$/, ""), exitCode: numberAt(call.result, "exit") },
    }),
    ownEvents(call) {
      if (call.name === "todowrite") return call.failed ? [] : todoEvents(listAt(fieldsOf(call.input), "todos"), "content");
      return call.name === "question" ? answerEvents(call) : undefined;
    },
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
  return began === undefined ? said : afterRewind(said, undone.map(typedIn), new Date(began).toISOString());
}

function answerEvents({ input, result }: ToolCall): MemoryEvent[] {
  const chosen = listAt(result, "answers").map((labels) => [labels].flat().join(", ").replaceAll(" (Recommended)", ""));
  return listAt(fieldsOf(input), "questions").flatMap((question, at) =>
    messageEvents("user", answerText(textAt(fieldsOf(question), "question") ?? "", chosen[at] ?? "")),
  );
}
