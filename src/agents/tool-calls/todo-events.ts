import type { MemoryEvent } from "../../api/events";
import { fieldsOf, textAt } from "../fields";
import type { ToolCall } from "./tool-call";

/** A whole list, whose items have a `status` and their text under `key`. One that was cancelled is neither open nor done. */
export function todoList(items: unknown[], key: string): { open: string[]; done: string[] } {
  const standing = items.map(fieldsOf).filter(({ status }) => status !== "cancelled");
  const texts = (isDone: boolean): string[] =>
    standing.flatMap((item) => ((item.status === "completed") === isDone && textAt(item, key)) || []);
  return { open: texts(false), done: texts(true) };
}

export function todoEvents({ input, failed }: ToolCall, [list, text]: [string, string]): MemoryEvent[] | undefined {
  const items = fieldsOf(input)[list];
  if (failed) return [];
  return Array.isArray(items) ? [{ type: "todo", ...todoList(items, text) }] : undefined;
}
