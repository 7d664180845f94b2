import type { Author, Memory } from "../api/memory";
import type { ToolName } from "../api/names";
import type { Input, Parameters } from "./parameters";

export const TOOL_CALLS = [
  "context",
  "search",
  "get",
  "timeline",
  "why",
  "fix",
  "remember",
  "observe",
  "settings",
  "backlog",
  "nextBatch",
  "applyBatch",
] as const;

export type ToolMemory = Pick<Memory, (typeof TOOL_CALLS)[number]>;

export interface Folder {
  /** Stands before its ids and paths when there are several folders, as `name/`. Otherwise empty. */
  prefix: string;
  /** Absolute. */
  path: string;
  memory: ToolMemory;
}

export interface ToolContext {
  /** At least one. A note that names no place goes to the first. */
  folders: Folder[];
  caller: Author;
  /** The most that the answer may take, in UTF-8 bytes, which follow tokens more closely than characters do. */
  room: number;
}

export interface Tool<Own extends Parameters = Parameters> {
  name: ToolName;
  /** For people. */
  title: string;
  /** For a model: when to call it. */
  description: string;
  parameters: Own;
  /** What to try after input that names nothing in memory. */
  whenNotFound?: string;
  /** The parameter that holds what it saves. A call without that only reads. */
  writes?: string;
  run(input: Input<Own>, call: ToolContext): Promise<string>;
}

/** Types `run` by the parameters. */
export function defineTool<const Own extends Parameters>(tool: Tool<Own>): Tool {
  return tool;
}
