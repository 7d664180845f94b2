import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startCodeServer, type Server } from "./code-server";

/** Serves the packaged extension from a scratch folder, which goes when the server is stopped. */
export async function startEditor(): Promise<{ server: Server; stop: () => void }> {
  const scratch = mkdtempSync(join(tmpdir(), "memory-editor-"));
  const { server, stop } = await startCodeServer(scratch);
  // Ctrl+C does not reach a detached server.
  process.once("exit", stop);
  return {
    server,
    stop() {
      process.off("exit", stop);
      stop();
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
