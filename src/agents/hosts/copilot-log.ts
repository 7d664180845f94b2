import { join } from "node:path";
import { fieldsOf, listAt, textAt, type JsonObject } from "../fields";
import type { Speaker } from "../messages";
import { TodoTable } from "./copilot-todos";
import type { LineReader, TranscriptStep } from "./transcript";
import { hostFolder } from "./user-level";

const KNOWN = /^((session|assistant|user|tool|subagent|hook|system|skill|permission)\.\w+|abort)$/;
const STARTED =
  /<command (?:with shellId: (\S+) is still running|started in (?:detached )?background with shellId: ([^\s>]+))[^<]{0,600}>\s*$/;
const REFUSAL = /^The user rejected this tool call\. User feedback: ([^]+)/;
export const READS_SHELL = /^(read|write)_(bash|powershell)$/;
export const EXITED = /(?:^|\n)(?:Command exited with code (-?\d+)\.?|<(?:exited|shellId: \S+ completed) with exit code (-?\d+)>)$/;

export function copilotFolder(): string {
  return hostFolder("COPILOT_HOME", ".copilot");
}

export function copilotSessions(): string {
  return join(copilotFolder(), "session-state");
}

/** The event log of Copilot's command line, which Copilot in VS Code also writes. Hooks are not told the ids of its calls. */
export function copilotReader(): LineReader {
  const calls = new Map<string, JsonObject>();
  /** The call that started each shell in the background. */
  const shells = new Map<string, string>();
  const promptTimes = new Map<unknown, string | undefined>();
  const todos = new TodoTable();

  function called(call: JsonObject): TranscriptStep {
    const [id, name] = [textAt(call, "toolCallId") ?? "", textAt(call, "toolName", "name") ?? ""];
    if (name === "sql" || READS_SHELL.test(name)) calls.set(id, fieldsOf(call.arguments));
    return { kind: "call", id, name, input: call.arguments };
  }

  function resultSteps(data: JsonObject): TranscriptStep[] {
    const [id, error, output] = [textAt(data, "toolCallId") ?? "", fieldsOf(data.error), outputOf(data)];
    const input = calls.get(id);
    calls.delete(id);
    if (/denied|rejected/.test(textAt(error, "code") ?? "") || (data.success === false && REFUSAL.test(output)))
      return [{ kind: "prompt", text: REFUSAL.exec(output)?.[1] ?? "", isMidTurn: true }];
    const result: TranscriptStep = { kind: "result", id, output, failed: data.success === false };
    if (!input) {
      const started = startedShell(output);
      if (started) shells.set(started, id);
      return [{ ...result, isRunning: started !== undefined }];
    }
    if (!result.failed && todos.apply(textAt(input, "query") ?? "")) return [result, { kind: "todo", id, ...todos.list }];
    const shell = shells.get(String(input.shellId));
    if (!shell || !EXITED.test(output.trimEnd())) return [result];
    shells.delete(String(input.shellId));
    return [result, { kind: "result", id: shell, output, isLate: true }];
  }

  function stepsOf(type: string, data: JsonObject): TranscriptStep[] {
    const text = textAt(data, "content") ?? "";
    switch (type) {
      case "user.message": {
        const isMachine = data.isAutopilotContinuation === true || (data.source ?? "user") !== "user";
        return [{ kind: "prompt", text, speaker: isMachine ? "system" : senderOfPrompt(text), isMidTurn: data.delivery === "steering" }];
      }
      case "assistant.message":
        return [{ kind: "reply", text }, ...listAt(data, "toolRequests").map(fieldsOf).map(called)];
      case "tool.execution_start":
        return [called(data)];
      case "tool.execution_complete":
        return resultSteps(data);
      case "session.compaction_complete":
        return [{ kind: "summary", text: textAt(data, "summaryContent") ?? "" }];
      case "session.snapshot_rewind": {
        const since = promptTimes.get(data.upToEventId);
        return since ? [{ kind: "rollback", since }] : [];
      }
      default:
        return type === "session.shutdown" ? [{ kind: "turn-end" }, { kind: "session-end" }] : [];
    }
  }

  return (line) => {
    const [type, data, time] = [textAt(line, "type") ?? "", fieldsOf(line.data), textAt(line, "timestamp")];
    if (!KNOWN.test(type)) return undefined;
    if (type === "session.start") {
      const context = fieldsOf(data.context);
      return { time, session: textAt(data, "sessionId"), cwd: textAt(context, "cwd"), branch: textAt(context, "branch"), steps: [] };
    }
    if (type === "user.message" && line.id) promptTimes.set(line.id, time);
    const steps = stepsOf(type, data);
    // It is the person who refuses a subagent's call, and a message's id is the same everywhere.
    const isRefusal = type.startsWith("tool.") && steps[0]?.kind === "prompt";
    const isSubagent = !isRefusal && Boolean(data.parentToolCallId ?? line.agentId);
    // A hook takes a slow command's id from this log.
    const isLate = steps.some((step) => step.kind === "result" && step.isLate);
    return { time, isSubagent, hasOwnIds: type.startsWith("tool.") && !isRefusal && !isLate, steps };
  };
}

export function outputOf(completion: JsonObject): string {
  return textAt(fieldsOf(completion.result), "content") ?? textAt(fieldsOf(completion.error), "message") ?? "";
}

/** The shell in which a command goes on, if its call returned before it ended. */
export function startedShell(output: string): string | undefined {
  return STARTED.exec(output.slice(-1000))?.slice(1).find(Boolean);
}

/** The command line and VS Code each wake the agent with a notice in a prompt's place. */
export function senderOfPrompt(prompt: string): Speaker {
  return /^\s*(<(system_\w+|skill-context)\b|\[Terminal \S+ notification:|\[Scheduled prompt\b)/.test(prompt) ? "system" : "user";
}
