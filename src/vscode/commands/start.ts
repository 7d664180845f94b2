import type { MemoryRoot } from "../roots/memory-root";
import { canStart } from "../roots/root-state";
import { pickRoot } from "./pick-root";

export async function startMemory(root: MemoryRoot): Promise<void> {
  await root.memory.call("init");
  await root.refresh();
}

/** `recording` is the user's answer, if they were asked. It goes first, or the new memory would raise the question again. */
export async function pickAndStart(roots: readonly MemoryRoot[], recording?: "agree" | "decline"): Promise<void> {
  const root = await pickRoot(roots.filter(canStart), "Start a memory in which folder?");
  if (!root) return;
  if (recording) await root.memory.call("setRecording", recording);
  await startMemory(root);
}
