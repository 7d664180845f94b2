import { fieldsOf, listAt, numberAt, textAt, textOf, type JsonObject } from "../fields";
import { messageEvents } from "../messages";
import { todoList } from "../tool-calls/tool-events";
import { backgroundResults, claudePrompt, summaryText } from "./claude-code-prompts";
import type { LineReader, TranscriptStep } from "./transcript";

const BOOKKEEPING =
  /^(summary|system|progress|attachment|queue-operation|file-history-\w+|(custom|ai)-title|tag|agent-\w+|last-prompt|pr-link|(permission-)?mode|(worktree|cost)-state|api-request[\w-]*|atis-latch|call-started|tools-used)$/;

export function claudeReader(): LineReader {
  const [branches, tasks] = [new Branches(), new Tasks()];
  let latest = 0;
  return (line) => {
    const [type, message, queued] = [textAt(line, "type") ?? "", fieldsOf(line.message), fieldsOf(line.attachment)];
    const isQueued = type === "attachment" && queued.type === "queued_command";
    const hasContent = typeof message.content === "string" || Array.isArray(message.content);
    if (!isQueued && !((type === "user" || type === "assistant") && hasContent)) {
      branches.follow(line);
      return BOOKKEEPING.test(type) ? { steps: [] } : undefined;
    }
    const isAside = line.isApiErrorMessage || message.model === "<synthetic>";
    const steps = isQueued ? queuedSteps(queued) : isAside ? [] : type === "user" ? userSteps(message, line) : assistantSteps(message);
    // A prompt's line is stamped once its hooks have run. One that waited in the queue was sent during the turn before.
    const sent = numberAt(line, "sentAtMs");
    const time = sent === undefined ? Date.parse(textAt(line, "timestamp") ?? "") : Math.max(sent, latest);
    latest = time || latest;
    const rollback = branches.follow(line, steps.some(startsTurn) ? latest : undefined);
    return {
      session: textAt(line, "sessionId"),
      cwd: textAt(line, "cwd"),
      branch: textAt(line, "gitBranch"),
      model: isAside ? undefined : textAt(message, "model"),
      time,
      isSubagent: line.isSidechain === true,
      origin: textAt(line, "uuid"),
      steps: [...rollback, ...steps, ...steps.flatMap((step) => tasks.follow(step))],
    };
  };
}

function startsTurn(step: TranscriptStep): boolean {
  return step.kind === "prompt" && step.speaker === "user" && !step.isMidTurn && messageEvents("user", step.text).length > 0;
}

/** Each line names the one before it. After a rewind, the next prompt names a line from before the turns that were taken back. */
class Branches {
  /** When each turn that still stands began. */
  private readonly turns: number[] = [];
  private readonly turnsUpTo = new Map<string, number>();
  private isChained = false;

  follow({ uuid, parentUuid, isSidechain }: JsonObject, turnStart?: number): TranscriptStep[] {
    if (typeof uuid !== "string" || isSidechain || this.turnsUpTo.has(uuid)) return [];
    // A chain also starts anew where it was broken, so only a second try at the first prompt is believed.
    const isRestart = parentUuid === null && turnStart !== undefined && this.isChained && this.turns.length === 1;
    const before = isRestart ? 0 : (this.turnsUpTo.get(parentUuid as string) ?? this.turns.length);
    this.isChained = this.turnsUpTo.has(parentUuid as string);
    const [since] = turnStart === undefined ? [] : this.turns.splice(before, Infinity, turnStart);
    this.turnsUpTo.set(uuid, turnStart === undefined ? before : this.turns.length);
    return since ? [{ kind: "rollback", since: new Date(since).toISOString() }] : [];
  }
}

/** The task tools each tell of one item, and the list is what they add up to. */
class Tasks {
  private readonly items = new Map<unknown, JsonObject>();
  private readonly calls = new Map<string, JsonObject>();

  follow(step: TranscriptStep): TranscriptStep[] {
    if (step.kind === "call" && /^Task(Create|Update)$/.test(step.name)) this.calls.set(step.id, fieldsOf(step.input));
    const input = step.kind === "result" && this.calls.get(step.id);
    if (!input || step.failed) return [];
    const id = input.taskId ?? fieldsOf(step.result?.task).id ?? /#(\w+)/.exec(step.output)?.[1];
    if (input.status === "deleted") this.items.delete(id);
    else this.items.set(id, { ...this.items.get(id), ...input });
    return [{ kind: "todo", id: step.id, ...todoList([...this.items.values()], "subject") }];
  }
}

function promptSteps(text: string, fields: JsonObject, isMidTurn = false): TranscriptStep[] {
  return [...backgroundResults(text), ...(fields.isMeta ? [] : [{ kind: "prompt", ...claudePrompt(text, fields), isMidTurn } as const])];
}

function queuedSteps(queued: JsonObject): TranscriptStep[] {
  const isMeta = queued.isMeta || (queued.commandMode ?? "prompt") !== "prompt";
  return promptSteps(textOf(queued.prompt), { ...queued, isMeta }, true);
}

function userSteps(message: JsonObject, line: JsonObject): TranscriptStep[] {
  const results = blocksOf(message, "tool_result");
  if (line.isCompactSummary) return [{ kind: "summary", text: summaryText(textOf(message.content)) }];
  if (results.length === 0) return promptSteps(textOf(message.content), line);
  const result = results.length === 1 && typeof line.toolUseResult === "object" ? fieldsOf(line.toolUseResult) : {};
  return results.map((block) => ({
    kind: "result",
    id: textAt(block, "tool_use_id") ?? "",
    output: textOf(block.content),
    result,
    failed: block.is_error === true,
    isRunning: "backgroundTaskId" in result || textOf(block.content).startsWith("Command running in background"),
  }));
}

function assistantSteps(message: JsonObject): TranscriptStep[] {
  return [
    { kind: "reply", text: textOf(message.content) },
    ...blocksOf(message, "tool_use").map((block): TranscriptStep => ({
      kind: "call",
      id: textAt(block, "id") ?? "",
      name: textAt(block, "name") ?? "",
      input: block.input,
    })),
    ...(message.stop_reason === "end_turn" ? [{ kind: "turn-end" } as const] : []),
  ];
}

function blocksOf(message: JsonObject, type: string): JsonObject[] {
  return listAt(message, "content")
    .map(fieldsOf)
    .filter((block) => block.type === type);
}
