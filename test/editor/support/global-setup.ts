import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { startCodeServer, type Server } from "./code-server";

declare module "vitest" {
  interface ProvidedContext {
    server: Server;
  }
}

export async function setup(project: TestProject): Promise<() => void> {
  const scratch = mkdtempSync(join(tmpdir(), "memory-editor-"));
  const { server, stop } = await startCodeServer(scratch);
  project.provide("server", server);
  // Ctrl+C does not reach a detached server.
  process.once("exit", stop);
  return () => {
    process.off("exit", stop);
    stop();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  };
}
