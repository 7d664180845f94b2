export interface ChatRequest {
  /** What to do. Memory's own text is never here. */
  instructions: string;
  /** Masked text to work on. */
  input: string;
  /** The JSON schema of the reply, for a model that can be held to one. */
  schema: object;
  maxTokens: number;
}

export interface ChatReply {
  text: string;
  model?: string;
  promptTokens?: number;
  completionTokens?: number;
}

/** What a door lends the engine for the chat model that the user opted in to. */
export interface ChatHost {
  /** Asks the editor's own model. */
  ask?(request: ChatRequest): Promise<ChatReply>;
  /** The key of an OpenAI-compatible endpoint, from the editor's secret storage. */
  apiKey?(): Promise<string | undefined>;
}

export interface ChatUsage {
  provider: string;
  model?: string;
  callsToday: number;
  tokensToday: number;
  dailyTokenLimit: number;
  /** Why the rule-based form is being used instead. */
  problem?: string;
}
