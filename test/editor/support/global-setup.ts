import type { TestProject } from "vitest/node";
import type { Server } from "./code-server";
import { startEditor } from "./start-editor";

declare module "vitest" {
  interface ProvidedContext {
    server: Server;
  }
}

export async function setup(project: TestProject): Promise<() => void> {
  const { server, stop } = await startEditor();
  project.provide("server", server);
  return stop;
}
