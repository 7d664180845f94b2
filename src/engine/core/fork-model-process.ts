import type { ChildProcess } from "node:child_process";
import { join } from "node:path";

/** It is forked by one bundle and taken by another, so a module's variable would not reach. */
const AHEAD = Symbol.for("workspace-memory.model-process");
const shared = globalThis as { [AHEAD]?: ChildProcess };

export function modelScript(runtimeDir: string): string {
  return join(runtimeDir, "model-process.js");
}

/** A process with no model loaded yet. */
export function forkModelProcess(runtimeDir: string): ChildProcess {
  const ahead = shared[AHEAD];
  delete shared[AHEAD];
  if (ahead?.connected) return ahead;
  // Imported, it would slow the start of a search that needs no model.
  return process.getBuiltinModule("node:child_process").fork(modelScript(runtimeDir), {
    execArgv: [],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
}

/** Has the next process start while this one is still loading its own code. If nobody takes it, it ends with this one. */
export function forkModelProcessAhead(runtimeDir: string): void {
  const child = forkModelProcess(runtimeDir);
  // Whoever needs a process forks another, and reports that one's fault.
  child.on("error", () => {});
  child.unref();
  child.channel?.unref();
  shared[AHEAD] = child;
}
