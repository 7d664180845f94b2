import { TOOL_CALLS, type ToolMemory } from "../../tools/tool";
import type { RemoteMemory } from "../host/engine-host";

/** The calls that tools make, sent on to the engine's process with all their arguments. */
export function toolMemory(memory: Pick<RemoteMemory, "call">): ToolMemory {
  const calls = TOOL_CALLS.map((name) => [name, (...args: Parameters<ToolMemory[typeof name]>) => memory.call(name, ...args)]);
  return Object.fromEntries(calls) as ToolMemory;
}
