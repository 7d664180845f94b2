import type { Recipe, Role } from "../recipe";

export interface ModelToLoad {
  name: string;
  directory: string;
  recipe: Recipe;
  threads: number;
}

/** What the model process does for its parent. Its errors are sentences fit to show. */
export interface ModelProcessApi {
  /** The first call loads the model, and the process keeps that one. */
  embed(model: ModelToLoad, texts: string[], role: Role): Promise<Float32Array[]>;
  /** Turns a folder's tokenizer and one of its weights files into what `embed` loads, and names the files that it wrote. */
  convert(name: string, source: string, weights: string, destination: string): Promise<string[]>;
}
