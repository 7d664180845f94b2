import type { Recipe, ModelTask, TextRole } from "../recipe";

export interface ModelToLoad {
  name: string;
  directory: string;
  task: ModelTask;
  recipe: Recipe;
  threads: number;
}

/** What the model process does for its parent. Its errors are sentences fit to show. */
export interface ModelProcessApi {
  load(model: ModelToLoad): Promise<void>;
  embed(texts: string[], role: TextRole): Promise<Float32Array[]>;
  matchWords(query: string, passages: string[]): Promise<number[]>;
  score(query: string, passages: string[]): Promise<number[]>;
  /** Turns a folder's tokenizer and one of its weights files into what `load` needs, and names the files that it wrote. */
  convert(name: string, task: ModelTask, source: string, weights: string, destination: string): Promise<string[]>;
}
