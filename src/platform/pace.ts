import { setImmediate as yieldToOthers } from "node:timers/promises";

const SLICE_MS = 25;

/** Awaited in a long loop, it lets searches and events through every few milliseconds, and says whether it just did. */
export function pacer(): () => Promise<boolean> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return false;
    await yieldToOthers();
    since = performance.now();
    return true;
  };
}
