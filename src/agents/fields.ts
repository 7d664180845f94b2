import { parseJson } from "../platform/json";

/** Other programs' JSON, whose shapes are theirs to change. What is missing or of another type reads as absent. */
export type JsonObject = Record<string, unknown>;

/** An object, or JSON for one in a string, as several hosts send it. */
export function fieldsOf(value: unknown): JsonObject {
  if (typeof value !== "string") return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as JsonObject) : {};
  return value.trimStart().startsWith("{") ? fieldsOf(parseJson(value)) : {};
}

/** The first of these spellings that holds a text. */
export function textAt(fields: JsonObject, ...keys: string[]): string | undefined {
  return keys.map((key) => fields[key]).find((value) => typeof value === "string");
}

export function numberAt(fields: JsonObject, ...keys: string[]): number | undefined {
  return keys.map((key) => fields[key]).find((value) => typeof value === "number");
}

export function listAt(fields: JsonObject, key: string): unknown[] {
  return Array.isArray(fields[key]) ? fields[key] : [];
}

/** A string, or the text among a list of content blocks. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.flatMap((block) => (typeof block === "string" ? block : (textAt(fieldsOf(block), "text") ?? []))).join("\n");
}
