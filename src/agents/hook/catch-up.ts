import type { MemoryEvent } from "../../api/events";
import type { HookEvent } from "../hosts/host";
import type { TranscriptStep } from "../hosts/transcript";
import { EventBuilder } from "../import/event-builder";

/** What only the transcript tells of the turn in hand: a rewind, what the person said in mid-turn, the to-do list, and the end of a background command. */
export function missedEvents(hook: HookEvent): MemoryEvent[] {
  const { host, session, folders } = hook;
  const [{ transcripts }, lines] = [host, host.linesToCatchUp?.(hook) ?? []];
  if (lines.length === 0) return [];
  const [read, builder] = [transcripts.lineReader(), new EventBuilder(host, { cwd: folders[0], time: Date.now() })];
  let [missed, isAnswered, wasRewound] = [[] as MemoryEvent[], false, false];
  for (const line of lines.flatMap((each) => read(each) ?? [])) {
    const has = (test: (step: TranscriptStep) => unknown): boolean => line.steps.some(test);
    const isPrompt = has((step) => step.kind === "prompt" && !step.isMidTurn);
    // A turn that was interrupted had no hook at its end.
    if (isPrompt && isAnswered) [missed, wasRewound] = [[], false];
    if (line.steps.length > 0)
      isAnswered = has(({ kind }) => kind === "reply" || kind === "turn-end") && !has(({ kind }) => kind === "call");
    wasRewound ||= has(({ kind }) => kind === "rollback");
    // After a rewind, the prompt's own hook takes the same words for a repeat.
    const isHeard = isPrompt && !host.recordsPromptsLate && !wasRewound;
    const isMissed = (event: MemoryEvent): boolean =>
      event.type === "message"
        ? event.role === "user" && !isHeard
        : event.type === "todo" ||
          event.type === "rewind" ||
          (event.type === "exec" && has((step) => step.kind === "result" && step.isLate));
    missed.push(...builder.take({ ...line, session }).filter(isMissed));
  }
  return [...missed, ...builder.takeTodo()];
}
