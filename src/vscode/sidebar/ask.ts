import type { Memory } from "../../api/memory";
import type { Status } from "../../api/status";
import type { MemoryRoot } from "../roots/memory-root";

type Listing = "files" | "entries" | "sides" | "sources" | "sessions" | "fixes" | "staleNotes" | "lessons";

const answers = new WeakMap<Status, Map<string, Promise<unknown>>>();

/** Every change brings a new status. Until then, sections share an answer, and a change in one folder costs the others nothing. */
export function askOnce<Name extends Listing>(
  { status, memory }: MemoryRoot,
  method: Name,
  ...args: Parameters<Memory[Name]>
): Promise<Awaited<ReturnType<Memory[Name]>>> {
  if (!status) return memory.call(method, ...args);
  const known = answers.get(status) ?? new Map<string, Promise<unknown>>();
  answers.set(status, known);
  const question = JSON.stringify([method, args]);
  if (!known.has(question)) known.set(question, memory.call(method, ...args));
  return known.get(question) as Promise<Awaited<ReturnType<Memory[Name]>>>;
}
