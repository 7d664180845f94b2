import type { ChatCost, ChatReply, ChatRequest, Send } from "../../../api/chat-model";
import { causeOf } from "../../../platform/errors";
import { parseJson } from "../../../platform/json";
import { untilAborted } from "../../../platform/waiting";
import { isUseless } from "./back-off";
import type { CallGate } from "./call-gate";
import { isCount, type LoggedCall } from "./call-log";
import { ChatFailure, USELESS, type FailureKind } from "./chat-failure";
import { mostChatTokensIn } from "./estimate-tokens";

export interface ChatQuestion<Value> {
  /** A short label for the log, such as `learn`. */
  purpose: string;
  /** Not every model can be held to the schema, so the instructions must describe the reply too. */
  request: ChatRequest;
  /** Takes the reply's JSON, or its text if there is no schema, which is untrusted and not yet masked. Returns what is usable of it, or nothing. */
  validate: (reply: unknown, cost: ChatCost) => Value | undefined;
  signal?: AbortSignal;
  /** The time limit, unless the user has set one. */
  seconds?: number;
  /** A text that is too long will be sent again shorter, so that is no reason to pause. */
  canShorten?: boolean;
  /** Hears why a call that was made gave nothing. */
  onFailure?: (failure: ChatFailure) => void;
}

/** `rejected`: the model answered and nothing was usable. `unavailable`: ask at a later run. */
export type ChatOutcome<Value> = Value | "rejected" | "unavailable";

const DEFAULT_TIMEOUT_SECONDS = 45;
const LONGEST_TIMEOUT_SECONDS = 3600;
/** For the roles and the template that a server wraps around the messages. */
const TEMPLATE_TOKENS = 50;
/** After these the work may have been done, so the whole allowance stays spent unless there is a count. */
const MAY_BE_BILLED: FailureKind[] = ["timeout", "nonsense", "cut-off", "thinking", "tool-call"];

/** One question. It is sent again only to leave out a parameter that the server lacks, and all tries share one timeout. */
export async function makeCall<Value extends object>(
  { send, ownTokens = TEMPLATE_TOKENS }: { send: Send; ownTokens?: number },
  gate: CallGate,
  question: ChatQuestion<Value>,
): Promise<ChatOutcome<Value>> {
  const { purpose, request, signal } = question;
  const seconds = timeoutSeconds(question.seconds ?? DEFAULT_TIMEOUT_SECONDS);
  const promptTokens = mostChatTokensIn(request.instructions + request.input + JSON.stringify(request.schema ?? "")) + ownTokens;
  const deadline = new AbortController();
  const silence = new ChatFailure("timeout", `The model did not answer within ${seconds} s; MEMORY_LLM_TIMEOUT_SECONDS allows more`);
  const stop = AbortSignal.any(signal ? [signal, deadline.signal] : [deadline.signal]);
  let timer: NodeJS.Timeout | undefined;
  try {
    for (;;) {
      signal?.throwIfAborted();
      const call = await gate.admit(purpose, promptTokens + request.maxTokens);
      if (!call) return "unavailable";
      // Waiting for our own lock is not the model's silence.
      timer ??= setTimeout(() => deadline.abort(silence), seconds * 1000);
      const started = Date.now();
      const reply = await untilAborted(send(request, stop, seconds), stop).catch((error: unknown) =>
        error instanceof ChatFailure ? error : new ChatFailure("unreachable", `The model could not be asked (${causeOf(error)})`),
      );
      const durationMs = Date.now() - started;
      if (reply instanceof ChatFailure && signal?.aborted) {
        await gate.settle(call, { durationMs, outcome: "cancelled" });
        signal.throwIfAborted();
      }
      const { value, failure, spent } = judge(reply, question, promptTokens);
      const isRetried = failure?.kind === "unsupported" || (failure?.kind === "too-long" && question.canShorten);
      await gate.settle(call, { ...spent, durationMs, outcome: failure?.kind ?? "ok" }, isRetried ? undefined : failure);
      if (!failure) return value;
      if (failure.kind === "unsupported") continue;
      question.onFailure?.(failure);
      return isUseless(failure) ? "rejected" : "unavailable";
    }
  } finally {
    clearTimeout(timer);
  }
}

/** `spent` replaces what was reserved. */
type Judged<Value> = { spent: Partial<LoggedCall> } & ({ value: Value; failure?: undefined } | { value?: undefined; failure: ChatFailure });

function judge<Value>(reply: ChatReply | ChatFailure, { request, validate }: ChatQuestion<Value>, promptTokens: number): Judged<Value> {
  if (reply instanceof ChatFailure) return { failure: reply, spent: MAY_BE_BILLED.includes(reply.kind) ? {} : { tokens: 0 } };
  const [cost, answer] = [costOf(reply, promptTokens), afterThinking(reply.text)];
  const spent = {
    tokens: cost.promptTokens + cost.completionTokens,
    estimated: cost.estimated,
    ...(reply.model && { model: reply.model }),
  };
  const fault = faultOf(reply, answer, request);
  const given = fault ? undefined : request.schema ? jsonInReply(reply.text) : answer;
  const value = given === undefined ? undefined : validate(given, cost);
  if (value) return { value, spent };
  const kind = fault ?? "rejected";
  if (kind === "too-long" && !reply.promptTokens) return { failure: new ChatFailure(kind, USELESS[kind]), spent: { tokens: 0 } };
  return { failure: new ChatFailure(kind, USELESS[kind]), spent: cost.estimated && MAY_BE_BILLED.includes(kind) ? {} : spent };
}

function faultOf({ text, fault }: ChatReply, answer: string, { schema }: ChatRequest): ChatReply["fault"] {
  if (fault && fault !== "cut-off") return fault;
  if (!answer.trim()) return (fault ? /<\/?think>/ : /^\s*<think>(?![^]*<\/think>)/).test(text) ? "thinking" : fault;
  // Prose that ran into its limit is still an answer.
  return schema ? fault : undefined;
}

/** Some servers report no usage, and some report zeros. */
function costOf({ text, promptTokens, completionTokens, firstTokenMs }: ChatReply, estimatedPrompt: number): ChatCost {
  const [prompt, completion] = [promptTokens, completionTokens].map((count) => (isCount(count) && count > 0 ? count : undefined));
  return {
    promptTokens: prompt ?? estimatedPrompt,
    completionTokens: completion ?? mostChatTokensIn(text),
    estimated: !prompt || !completion,
    firstTokenMs,
  };
}

function timeoutSeconds(usual: number): number {
  const seconds = Number(process.env.MEMORY_LLM_TIMEOUT_SECONDS);
  return seconds > 0 ? Math.min(seconds, LONGEST_TIMEOUT_SECONDS) : usual;
}

/** A model that is not held to a schema thinks aloud first, or wraps its object in a fence and a sentence. */
export function jsonInReply(reply: string): unknown {
  const answer = afterThinking(reply);
  const start = answer.search(/\{\s*["}]/);
  return parseJson(reply) ?? parseJson(answer.slice(start, answer.lastIndexOf("}") + 1));
}

/** Nothing is left of a reply that was cut off while it thought. */
function afterThinking(reply: string): string {
  const rest = reply.split("</think>").at(-1) ?? "";
  return rest.trimStart().startsWith("<think>") ? "" : rest;
}
