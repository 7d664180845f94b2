import { join } from "node:path";
import { listIn } from "../../platform/json";
import { fieldsOf, listAt, numberAt, textAt, textOf, type JsonObject } from "../fields";
import { answerText, type Prompt } from "../messages";
import { CodexCalls, IN_SCRIPT } from "./codex-calls";
import { JSON_LINES, type LineReader, type TranscriptFormat, type TranscriptLine, type TranscriptStep } from "./transcript";
import { hostFolder } from "./user-level";

/** The host takes this out of a reply before showing it. */
const CITATION = /\s*<oai-mem-citation>[^]*?<\/oai-mem-citation>/g;
const BOOKKEEPING = /^(world_state|inter_agent_\w+|token_usage\w*|reasoning)$/;
/** Codex gives the model its instructions as messages from the user. */
const NOT_TYPED = /^\s*(# AGENTS\.md instructions|<(\w+)[^>]{0,200}>[^]*<\/\2>\s*$|<\/?image\b|Warning: apply_patch was requested)/;
/** Notices and timers come in the way that typed text does. */
const MACHINE = /^\s*(<(\w+_\w+|heartbeat)\b[^>]{0,200}>[^]*<\/\2>\s*$|Automation: .*\nAutomation ID: )/;
const ANSWERS = /^\s*<(send_user_message_question_reply)>([^]*)<\/\1>\s*$/;
const IDE_CONTEXT = /^\s*# (?:Context from my IDE setup|Files mentioned by the user):[^]*?## My request for Codex:/;
const SUMMARY_PREFACE = /^Another language model started to solve this problem.*\n/;

export const codexTranscripts: TranscriptFormat = {
  pattern: JSON_LINES,
  folders: () => ["sessions", "archived_sessions"].map((name) => join(codexFolder(), name)),
  lineReader: codexReader,
};

export function codexFolder(): string {
  return hostFolder("CODEX_HOME", ".codex");
}

function codexReader(): LineReader {
  const calls = new CodexCalls();
  let meta: JsonObject | undefined;
  /** The start of a turn whose prompt has not been announced yet. */
  let began: string | undefined;

  function itemSteps(item: JsonObject): TranscriptStep[] {
    const [type, id] = [textAt(item, "type") ?? "", textAt(item, "call_id", "id") ?? ""];
    if (type === "message") return messageSteps(item);
    if (type.endsWith("_call_output")) return calls.output(id, item.output);
    if (type === "local_shell_call") return calls.call(id, "local_shell", item.action);
    if (type !== "function_call" && type !== "custom_tool_call") return [];
    return calls.call(id, [item.namespace, item.name].filter(isNamePart).join("__"), item.arguments ?? item.input);
  }

  function eventSteps(event: JsonObject): TranscriptStep[] {
    const item = event.type === "item_completed" ? fieldsOf(event.item) : event;
    const [type, id] = [textAt(item, "type") ?? "", textAt(item, "call_id", "id") ?? ""];
    const typed = typedIn(event);
    if (typed !== undefined) return [{ kind: "prompt", ...codexPrompt(typed) }];
    if (type === "agent_message") return [{ kind: "reply", text: textAt(item, "message") ?? "" }];
    if (type === "CommandExecution") return calls.command(id, item);
    if (type === "FileChange" || type === "patch_apply_end") return calls.patch(id, item);
    if (type === "thread_rolled_back") return [{ kind: "rollback", turns: numberAt(item, "num_turns") ?? 0 }];
    if (!/^(task|turn)_(complete|aborted)$/.test(type)) return [];
    return [...calls.endTurn(), ...(type.endsWith("complete") ? [{ kind: "turn-end" } as const] : [])];
  }

  return (line) => {
    const [type, payload, time] = [textAt(line, "type"), fieldsOf(line.payload), textAt(line, "timestamp")];
    // The first releases wrote the header and the items with nothing around them.
    if (type === "session_meta" || (type === undefined && "id" in line && "instructions" in line)) {
      // A fork repeats the header of the session that it came from.
      if (meta) return { steps: [] };
      meta = type ? payload : line;
      calls.expectsItems = meta.history_mode === "paginated";
      return { time, ...headerOf(meta) };
    }
    // A subagent starts with a copy of its parent's history.
    if (Number(line.ordinal) < (numberAt(meta ?? {}, "subagent_history_start_ordinal") ?? 0)) return { steps: [] };
    if (type === "turn_context") return { time, cwd: textAt(payload, "cwd"), model: textAt(payload, "model"), steps: [] };
    if (type === "compacted") return { time, steps: [{ kind: "summary", text: summaryIn(line) }] };
    if (type === "response_item" || type === "event_msg") {
      const told = type === "event_msg" ? eventSteps(payload) : itemSteps(payload);
      const steps = told.map((step) => (step.kind === "prompt" ? { ...step, began } : step));
      if (payload.type === "task_started") began = time;
      else if (typedIn(payload) !== undefined) began = undefined;
      return { time, steps, hasOwnIds: steps.some((step) => "id" in step && step.id.includes(IN_SCRIPT)) };
    }
    if (/^(message|\w+_call(_output)?)$/.test(type ?? "")) return { steps: itemSteps(line) };
    return BOOKKEEPING.test(type ?? "") || "record_type" in line ? { steps: [] } : undefined;
  };
}

/** An MCP tool's name is split in two. Other namespaces only group Codex's own tools. */
function isNamePart(part: unknown, at: number): part is string {
  return typeof part === "string" && (at > 0 || part.startsWith("mcp"));
}

function headerOf(meta: JsonObject): TranscriptLine {
  const { subagent } = fieldsOf(meta.source);
  const parent = textAt({ ...meta, ...fieldsOf(fieldsOf(subagent).thread_spawn) }, "parent_thread_id");
  // This names the first ancestor, where a subagent has started another.
  const root = meta.session_id === meta.id ? undefined : textAt(meta, "session_id");
  return {
    session: (subagent === undefined ? undefined : (root ?? parent)) ?? textAt(meta, "id"),
    cwd: textAt(meta, "cwd"),
    branch: textAt(fieldsOf(meta.git), "branch"),
    isSubagent: subagent !== undefined,
    steps: [],
  };
}

function messageSteps(item: JsonObject): TranscriptStep[] {
  if (item.role === "assistant") return [{ kind: "reply", text: textOf(item.content).replace(CITATION, "") }];
  const typed = listAt(item, "content").filter((block) => ANSWERS.test(textOf([block])) || !NOT_TYPED.test(textOf([block])));
  return item.role === "user" ? [{ kind: "prompt", ...codexPrompt(textOf(typed)) }] : [];
}

/** The prompt, if this event announces one. */
function typedIn(event: JsonObject): string | undefined {
  const item = fieldsOf(event.item);
  return event.type === "user_message" ? textAt(event, "message") : item.type === "UserMessage" ? textOf(item.content) : undefined;
}

export function codexPrompt(sent: string): Prompt {
  const text = sent.replace(IDE_CONTEXT, "");
  const answers = listIn(ANSWERS.exec(text)?.[2] ?? "").map(fieldsOf);
  if (answers.length === 0) return { text, speaker: MACHINE.test(sent) ? "system" : "user" };
  const said = answers.map((each) => answerText(textAt(each, "question") ?? "", textAt(each, "answer") ?? ""));
  return { text: said.join("\n"), speaker: "user" };
}

/** Empty where OpenAI's server did the compacting, since that summary is encrypted. */
function summaryIn(line: JsonObject): string {
  return (textAt(fieldsOf(line.payload), "message") ?? "").replace(SUMMARY_PREFACE, "");
}
