import { statSync } from "node:fs";
import { join } from "node:path";
import { readJson } from "../../platform/json-file";
import type { Recipe } from "./recipe";

export const RECEIPT_FILE = "receipt.json";
export const GRAPH_FILE = "model.onnx";

/** Written last, so a model's folder without one is an unfinished download. */
export interface ModelReceipt {
  /** The Hub commit that the files came from. A repair asks for the same one. */
  commit?: string;
  recipe: Recipe;
  files: { name: string; size: number; sha256: string }[];
}

export function readModelReceipt(directory: string): ModelReceipt | undefined {
  const receipt = readJson<ModelReceipt | null>(join(directory, RECEIPT_FILE));
  return receipt?.recipe && receipt.files?.length > 0 ? receipt : undefined;
}

/** Compares sizes only, which is quick enough for every search. */
export function looksComplete(directory: string, receipt: ModelReceipt): boolean {
  try {
    return receipt.files.every(({ name, size }) => statSync(join(directory, name)).size === size);
  } catch {
    return false;
  }
}
