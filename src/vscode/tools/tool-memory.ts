import { TOOL_CALLS, type Folder, type ToolMemory } from "../../tools/tool";
import type { RemoteMemory } from "../host/engine-host";
import type { MemoryRoot } from "../roots/memory-root";
import { pathIn } from "../roots/root-state";

export function asFolders(roots: readonly MemoryRoot[]): (Folder & { root: MemoryRoot })[] {
  return roots.map((root) => ({
    root,
    prefix: pathIn(root, "", roots.length > 1),
    path: root.path,
    memory: toolMemory(root.memory),
  }));
}

/** The calls that tools make, sent on to the engine's process with all their arguments. */
export function toolMemory(memory: Pick<RemoteMemory, "call">): ToolMemory {
  const calls = TOOL_CALLS.map((name) => [name, (...args: Parameters<ToolMemory[typeof name]>) => memory.call(name, ...args)]);
  return Object.fromEntries(calls) as ToolMemory;
}
