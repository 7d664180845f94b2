export type TextRole = "query" | "passage";

/** A model gives a vector for a text, or a score for a query and a passage. */
export type ModelTask = "embed" | "score";

/** How a model turns text into one vector. */
export interface Recipe {
  pooling: "mean" | "cls";
  /** The window that the model was trained on, special tokens included. */
  maxTokens: number;
  prompts: Record<TextRole, string>;
}

/** What a person can do about a model that will not work. There is no other reranker to choose. */
export const MODEL_REMEDIES: Record<ModelTask, { unusable: string; notOnHub: string }> = {
  embed: {
    unusable: "choose another in memory.embeddingModel",
    notOnHub: "check that memory.embeddingModel names a public model that this server has",
  },
  score: { unusable: "set memory.retrieval.rerank to off", notOnHub: "use a server that has it, or set memory.retrieval.rerank to off" },
};

/** What a BERT graph takes, in this order: the tokens, which of them are not padding, and which text of a pair each is in. */
export const BERT_INPUTS = ["input_ids", "attention_mask", "token_type_ids"] as const;
