export type Role = "query" | "passage";

/** How a model turns text into one vector. */
export interface Recipe {
  pooling: "mean" | "cls";
  /** The window that the model was trained on, special tokens included. */
  maxTokens: number;
  prompts: Record<Role, string>;
}
