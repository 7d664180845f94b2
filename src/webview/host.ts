import { createBirpc } from "birpc";
import type { HostFunctions, PageFunctions } from "../vscode/panel/messages";

declare function acquireVsCodeApi(): { postMessage(message: unknown): void; getState(): unknown; setState(state: unknown): void };

export const editor = acquireVsCodeApi();

const listeners = new Set<() => void>();

export const host = createBirpc<HostFunctions, PageFunctions>(
  { changed: () => listeners.forEach((listener) => listener()) },
  {
    timeout: -1,
    post: (message) => editor.postMessage(message),
    on: (receive) => window.addEventListener("message", ({ data }) => void receive(data)),
  },
);

/** Returns the way to stop listening. */
export function onMemoryChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}
