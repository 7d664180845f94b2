/** The agents whose own programs can serve as the chat model. */
export const AGENT_PROVIDERS = ["claude-code", "codex", "copilot"] as const;
export type AgentProvider = (typeof AGENT_PROVIDERS)[number];

export function isAgentProvider(name: unknown): name is AgentProvider {
  return AGENT_PROVIDERS.includes(name as AgentProvider);
}

export interface ChatRequest {
  /** What to do. Memory's own text is never here. */
  instructions: string;
  /** Masked text to work on. */
  input: string;
  /** The JSON schema of the reply, for a model that can be held to one. Without it the reply is prose, and is streamed. */
  schema?: object;
  maxTokens: number;
}

export interface ChatReply {
  text: string;
  model?: string;
  promptTokens?: number;
  completionTokens?: number;
  firstTokenMs?: number;
  /** Why none of the text may be used. */
  fault?: ReplyFault;
}

/** `thinking` is a reply that was cut off before it began, and `too-long` a request that the model did not see whole. */
export type ReplyFault = "cut-off" | "thinking" | "declined" | "tool-call" | "too-long";

/** `seconds` is the time limit, for work that must end even if this process does not live to abort it. */
export type Send = (request: ChatRequest, signal: AbortSignal, seconds: number) => Promise<ChatReply>;

/** A way to send, or why there is none. `ownTokens` is about what it adds to each prompt. */
export type Provider = { send: Send; ownTokens?: number; problem?: undefined } | { problem: string };

export interface ChatCost {
  promptTokens: number;
  completionTokens: number;
  /** The server left a count out. */
  estimated: boolean;
  /** From sending the request. Missing unless the reply was streamed. */
  firstTokenMs?: number;
}

export const NOT_MENTIONED = "Not mentioned";

/** `context` is the text of a `Context`. The model is told to say `NOT_MENTIONED` if the answer is not there. */
export interface AnswerRequest {
  question: string;
  context: string;
}

export type ShortAnswer = (ChatCost & { text: string; problem?: undefined }) | { problem: string };

/** What a front end lends the engine for the chat model that the user opted in to. */
export interface ChatHost {
  /** Asks the editor's own model, and gives up after so many seconds. */
  ask?(request: ChatRequest, seconds: number): Promise<ChatReply>;
  /** The key of an OpenAI-compatible endpoint, from the editor's secret storage. */
  apiKey?(): Promise<string | undefined>;
}

export interface ChatSetup extends ChatHost {
  /** An agent's program as a chat model. `model` is empty for the agent's default. */
  agent?: (name: AgentProvider, model: string) => Provider;
  /** The memory whose daily cap and log take the calls, so that a scratch folder does not start with a cap of its own. */
  payer?: { workspace: string; folder: string };
}

export interface ChatUsage {
  provider: string;
  model?: string;
  callsToday: number;
  tokensToday: number;
  dailyTokenLimit: number;
  /** Why the model is not being used. */
  problem?: string;
  /** Set when the problem holds up only this purpose, such as `learn` or a strategy. */
  pausedFor?: string;
}
