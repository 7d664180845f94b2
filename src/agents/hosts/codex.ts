import { join } from "node:path";
import type { MemoryEvent } from "../../api/events";
import { fieldsOf, listAt, numberAt, textAt, type JsonObject } from "../fields";
import { answerEvents, summaryEvents } from "../messages";
import { inFolder, type ToolCall } from "../tool-calls/tool-call";
import { folderOf, withoutHeader } from "./codex-calls";
import { callsIn } from "./codex-script";
import { codexFolder, codexPrompt, codexTranscripts } from "./codex-transcript";
import { SHORTEST_TIMEOUT_S, TIMEOUT_S, USUAL_EVENTS, usualReply, type AgentHost, type HookEvent } from "./host";
import { latestLines, latestSteps, LONG_TAIL_BYTES } from "./transcript";

const PARALLEL_CALLS = 8;

/** Codex passes a server only the variables that are listed. */
const SERVER_DEFAULTS = { env_vars: ["MEMORY_MODEL_CACHE", "XDG_CACHE_HOME"] };

export const codex: AgentHost = {
  name: "codex",
  title: "Codex",
  mcpClient: /^codex([ _-](mcp-client|cli|vscode))?$/i,
  nextSteps: "Start Codex here, trust the project, and approve the new hooks with /hooks.",
  hooksFile: {
    path: ".codex/hooks.json",
    entries: (commandAt) =>
      USUAL_EVENTS.filter((event) => event !== "PostToolUseFailure").map((event) => ({
        event,
        group: event === "PreToolUse" ? { matcher: "^Bash$" } : {},
        handler: { type: "command", command: commandAt(event), timeout: event === "SessionEnd" ? SHORTEST_TIMEOUT_S : TIMEOUT_S },
      })),
  },
  serverFiles: [{ path: ".codex/config.toml", tomlDefaults: SERVER_DEFAULTS }],
  userFiles: () => ({
    hooks: join(codexFolder(), "hooks.json"),
    servers: [{ path: join(codexFolder(), "config.toml"), tomlDefaults: SERVER_DEFAULTS }],
    nextSteps: "Start Codex, and approve the new hooks with /hooks.",
  }),
  tools: {
    shell: /^(bash|shell|local_shell|shell_command|exec_command)$/i,
    edit: /^apply_?patch$/i,
    todo: { name: /^update_plan$/, keys: ["plan", "step"] },
    lookUp: /web_?search|^web__run$|^mcp[_:]/i,
    quiet: /^(view_image|grep_files|wait|sleep|followup_task|request_user_input_async|(read|list|send|clock)_\w+|\w+_(agent|goal))$/,
    neverRan: /^(?:exec command )?rejected by user/,
    unwrap: withoutHeader,
    ownEvents: (call) => (call.name === "request_user_input" ? answersIn(call) : undefined),
  },
  promptOf: codexPrompt,
  ownEvents,
  linesToCatchUp,
  completeCall,
  commandFolder,
  // It passes on 2,500 tokens, and counts one for every four bytes.
  room: { most: 10_000, unit: "bytes" },
  lacksSessionEnd: true,
  // In a subagent, that is.
  lacksStartAfterCompaction: true,
  reply: usualReply,
  transcripts: codexTranscripts,
};

function ownEvents({ moment, payload, transcript }: HookEvent): MemoryEvent[] | undefined {
  if (moment !== "start" || payload.source !== "compact") return undefined;
  const steps = latestSteps(codexTranscripts.lineReader(), transcript, '"compacted"', LONG_TAIL_BYTES);
  return summaryEvents(steps.findLast((step) => step.kind === "summary")?.text);
}

/** No hook is told of a rollback, so the next prompt's looks for one. The transcript gets that prompt only after its hook. */
function linesToCatchUp({ moment, payload, transcript }: HookEvent): JsonObject[] {
  if (moment !== "prompt" || latestLines(transcript, '"thread_rolled_back"').length === 0) return [];
  const asked = { type: "event_msg", timestamp: new Date().toISOString(), payload: { type: "user_message", message: payload.prompt } };
  return [...latestLines(transcript, '"payload"', LONG_TAIL_BYTES).reverse(), asked];
}

/** Codex tells a hook what a command printed, and keeps its exit code and its folder for the transcript. */
function completeCall(call: ToolCall, { transcript }: HookEvent): ToolCall {
  const ends = latestLines(transcript, call.id ?? "").map(({ payload }) => ({ ...fieldsOf(fieldsOf(payload).item), ...fieldsOf(payload) }));
  const end = ends.find((each) => numberAt(each, "exit_code") !== undefined);
  return end ? { ...call, cwd: folderOf(end) ?? call.cwd, result: { ...call.result, exitCode: end.exit_code } } : call;
}

/** A hook is told the session's folder. The command's own is in the model's call, which may be a script. */
function commandFolder({ payload, transcript, folders }: HookEvent): string | undefined {
  const command = textAt(fieldsOf(payload.tool_input), "command");
  const folder = latestLines(transcript, '_call"')
    .slice(0, PARALLEL_CALLS)
    .map((line) => fieldsOf(line.payload))
    .flatMap((call) => (typeof call.input === "string" ? callsIn(call.input).map(({ input }) => input) : [call.arguments]))
    .map(fieldsOf)
    .find((input) => textAt(input, "cmd", "command") === command)?.workdir;
  return typeof folder === "string" ? inFolder(folders[0], folder) : undefined;
}

function answersIn({ input, output }: ToolCall): MemoryEvent[] {
  const answers = fieldsOf(fieldsOf(output).answers);
  const chosen = (question: JsonObject): string =>
    listAt(fieldsOf(answers[textAt(question, "id") ?? ""]), "answers")
      .map((answer) => String(answer).replace(/^user_note: /, ""))
      .join(", ");
  return listAt(fieldsOf(input), "questions")
    .map(fieldsOf)
    .filter(({ isSecret }) => !isSecret)
    .flatMap((question) => answerEvents(textAt(question, "question"), chosen(question)));
}
