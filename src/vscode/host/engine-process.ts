import { createBirpc } from "birpc";
import { agentModels } from "../../agents/headless/agent-models";
import { importHistory } from "../../agents/import/import-history";
import type { Memory } from "../../api/memory";
import { openMemory } from "../../engine/memory";
import { cancellation, MemoryError } from "../../platform/errors";
import { network } from "../../platform/network";
import { CHANNEL, type EditorFunctions, type EngineFunctions } from "./protocol";
import { connectThrough } from "./relayed-requests";

/** Closing ends the session and digests it. A run that is cut short is made again at the next start. */
const CLOSING_GRACE_MS = 10_000;
/** Each notice has the editor redraw. */
const PROGRESS_EVERY_MS = 250;

const memories = new Map<number, Promise<Memory>>();
const imports = new Map<number, { handle: number; cancel: () => void }>();
const closings = new Set<Promise<void>>();

const engine: EngineFunctions = {
  async open(handle, options) {
    let told = { phase: "", at: 0 };
    const memory = openMemory({
      ...options,
      chat: { ask: (request, seconds) => editor.ask(request, seconds), apiKey: () => editor.apiKey(), agent: agentModels(options) },
      onNotice(notice) {
        if (notice.type === "progress") {
          if (notice.progress.phase === told.phase && Date.now() - told.at < PROGRESS_EVERY_MS) return;
          told = { phase: notice.progress.phase, at: Date.now() };
        }
        void editor.notice.asEvent(handle, notice);
      },
    });
    memories.set(handle, memory);
    await memory;
  },
  async call(handle, method, args) {
    const memory = await opened(handle);
    return (memory[method] as (...args: unknown[]) => Promise<unknown>)(...args);
  },
  async importHistory(handle, run, { workspace, ...request }) {
    const stop = new AbortController();
    imports.set(run, { handle, cancel: () => stop.abort(cancellation()) });
    try {
      return await importHistory(await opened(handle), request, {
        workspace,
        signal: stop.signal,
        onProgress: (progress) => void editor.importProgress.asEvent(run, progress),
      });
    } finally {
      imports.delete(run);
    }
  },
  cancelImport: (run) => imports.get(run)?.cancel(),
  async close(handle, options) {
    for (const each of imports.values()) if (each.handle === handle) each.cancel();
    const opening = memories.get(handle);
    memories.delete(handle);
    if (!opening) return;
    const closing = opening.then(
      (memory) => memory.close(options),
      () => undefined,
    );
    closings.add(closing);
    await closing.finally(() => closings.delete(closing));
  },
};

async function opened(handle: number): Promise<Memory> {
  const memory = await memories.get(handle);
  if (!memory) throw new MemoryError("cancelled", "This memory has been closed.");
  return memory;
}

const editor = createBirpc<EditorFunctions, EngineFunctions>(engine, {
  ...CHANNEL,
  // The callback takes the error of a send to an editor that has just gone.
  post: (packet: object) => process.send?.(packet, () => undefined),
  on: (receive) => process.on("message", receive),
  onFunctionError(error) {
    if (!(error instanceof MemoryError)) console.error(error);
  },
});
network.throughEditor = connectThrough(editor);

// The channel closes however the editor ends, so this process never outlives it.
process.once("disconnect", () => {
  setTimeout(() => process.exit(), CLOSING_GRACE_MS);
  void Promise.allSettled([...closings, ...[...memories.keys()].map((handle) => engine.close(handle))]).then(() => process.exit());
});
