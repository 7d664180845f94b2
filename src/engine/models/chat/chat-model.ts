import type { ChatSetup, ChatUsage } from "../../../api/chat-model";
import type { Settings } from "../../../api/settings";
import { causeOf, MemoryError } from "../../../platform/errors";
import { SerialQueue } from "../../../platform/serial-queue";
import { untilAborted } from "../../../platform/waiting";
import { Layout } from "../../store/layout";
import { CallGate } from "./call-gate";
import { CallLog } from "./call-log";
import { makeCall, type ChatOutcome, type ChatQuestion } from "./make-call";
import { chooseProvider } from "./provider";

export interface ChatModelOptions {
  settings: Settings;
  layout: Layout;
  host?: ChatSetup;
  redact: (text: string) => string;
  now: () => Date;
}

export interface ChatModel {
  /** Throws only when the question's signal is aborted. */
  ask<Value extends object>(question: ChatQuestion<Value>): Promise<ChatOutcome<Value>>;
  /** For masking text before it is cut or quoted, which can hide a secret's shape, and for masking what the model wrote. */
  redact(text: string): string;
  usage(): ChatUsage;
}

/** The chat model that the user opted in to, if any. It holds nothing open between calls. */
export function createChatModel({ settings, layout, host, redact, now }: ChatModelOptions): ChatModel | undefined {
  if (settings["llm.provider"] === "none") return undefined;
  const provider = chooseProvider(settings, host);
  const payer = host?.payer ? new Layout(host.payer.workspace, host.payer.folder) : layout;
  const gate = new CallGate(new CallLog(payer), settings, now);
  const turns = new SerialQueue();
  let ownProblem: string | undefined;
  const describe = (error: unknown): string => `Calls cannot be made and counted: ${causeOf(error).replace(/\.$/, "")}.`;

  async function ask<Value extends object>(question: ChatQuestion<Value>): Promise<ChatOutcome<Value>> {
    if (provider.problem !== undefined) return "unavailable";
    const { request, signal } = question;
    try {
      const masked = { ...request, instructions: redact(request.instructions), input: redact(request.input) };
      // One at a time, so that each call knows whether the last one failed. One that is cancelled under way still books its end.
      const earlier = turns.idle();
      const turn = turns.take(() => makeCall(provider, gate, { ...question, request: masked }));
      await untilAborted(earlier, signal);
      const answer = await turn;
      ownProblem = undefined;
      return answer;
    } catch (error) {
      if (signal?.aborted) throw new MemoryError("cancelled", "The question to the chat model was cancelled.");
      ownProblem = describe(error);
      return "unavailable";
    }
  }

  function today(): ReturnType<CallGate["today"]> {
    try {
      return gate.today();
    } catch (error) {
      return { callsToday: 0, tokensToday: 0, problem: describe(error) };
    }
  }

  function usage(): ChatUsage {
    const { problem: held, pausedFor, ...used } = today();
    const problem = provider.problem ?? ownProblem ?? held;
    const model = settings["llm.model"];
    return {
      provider: settings["llm.provider"],
      ...(model && { model }),
      ...used,
      dailyTokenLimit: settings["llm.dailyTokenLimit"],
      ...(problem && { problem: redact(problem) }),
      ...(pausedFor && problem === held && { pausedFor }),
    };
  }

  return { ask, redact, usage };
}
