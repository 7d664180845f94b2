import type { Handover, HandoverRequest } from "../../api/delivery";
import { askEach, everywhere } from "../../tools/folders";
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

/** `askEach`, for any call of a root. */
export async function askRoots<Result>(
  roots: readonly MemoryRoot[],
  ask: (root: MemoryRoot) => Promise<Result>,
): Promise<{ answers: { root: MemoryRoot; result: Result }[]; failures: string[] }> {
  const { answers, failures } = await askEach(everywhere(asFolders(roots)), ({ folder }) => ask(folder.root));
  return { answers: answers.map(({ folder: { root }, result }) => ({ root, result })), failures };
}

/** The calls that tools make, sent on to the engine's process with all their arguments. */
export function toolMemory(memory: Pick<RemoteMemory, "call">): ToolMemory {
  const calls = TOOL_CALLS.map((name) => [name, (...args: Parameters<ToolMemory[typeof name]>) => memory.call(name, ...args)]);
  return Object.fromEntries(calls) as ToolMemory;
}

/** The folder that was worked in last comes first. */
export async function handoversOf(
  roots: readonly MemoryRoot[],
  request: HandoverRequest = {},
): Promise<{ handovers: (Handover & { root: MemoryRoot })[]; failures: string[] }> {
  const { answers, failures } = await askRoots(roots, (root) => root.memory.call("handover", request));
  const handovers = answers.map(({ root, result }) => ({ root, ...result }));
  return { handovers: handovers.sort((one, other) => Date.parse(other.time ?? "0") - Date.parse(one.time ?? "0")), failures };
}
