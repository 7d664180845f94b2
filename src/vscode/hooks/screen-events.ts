import type { MemoryEvent } from "../../engine/core/events";
import type { RemoteMemory } from "../host/engine-host";

/** Events as another extension may see them: with every text masked, and without private commands or files that are never recorded. */
export async function screenEvents(events: MemoryEvent[], memory: RemoteMemory): Promise<MemoryEvent[]> {
  const mask = async (value: unknown): Promise<unknown> => {
    if (value === undefined || value === null || typeof value === "number" || typeof value === "boolean") return value;
    // As JSON, a secret stays beside the name that gives it away.
    return memory.call("redact", typeof value === "string" ? value : JSON.stringify(value));
  };
  const screened: MemoryEvent[] = [];
  for (const event of events) {
    if ("command" in event && String(event.command).startsWith(" ")) continue;
    if ("path" in event && (await memory.call("recordable", [String(event.path)])).length === 0) continue;
    const fields = Object.entries(event).map(
      async ([name, value]) =>
        [name, await (name === "paths" && Array.isArray(value) ? Promise.all(value.map(mask)) : mask(value))] as const,
    );
    screened.push(Object.fromEntries(await Promise.all(fields)) as unknown as MemoryEvent);
  }
  return screened;
}
