import type { Recipe, Role } from "../recipe";

export interface ModelToLoad {
  name: string;
  directory: string;
  recipe: Recipe;
  threads: number;
}

/** What the model process does for its parent. Its errors are sentences fit to show. */
export interface ModelProcessApi {
  load(model: ModelToLoad): Promise<void>;
  embed(texts: string[], role: Role): Promise<Float32Array[]>;
  /** Turns a folder's tokenizer and one of its weights files into what `load` needs, and names the files that it wrote. */
  convert(name: string, source: string, weights: string, destination: string): Promise<string[]>;
}
