import type { MemoryEvent } from "../../api/events";
import { checkFields, type FieldCheck } from "../../platform/check-fields";
import { MemoryError } from "../../platform/errors";
import { HANDLERS, type Hook } from "../hooks/hook-manager";

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Takes only the options named, so that nothing else of the engine becomes part of the API by accident. Each may be left out. */
export function checkOptions<Options extends object>(
  options: Options,
  shape: { [Name in keyof Options]?: FieldCheck },
): Omit<Options, "folder"> {
  if (!isObject(options)) throw new MemoryError("usage", "The options must be an object.");
  const given = Object.entries(shape).filter(([name]) => options[name] !== undefined);
  return checkFields<Options>(options, Object.fromEntries(given) as typeof shape);
}

/** A plain copy, as of now. The engine checks each event's fields. */
export function checkEvents(given: unknown): MemoryEvent[] {
  const events: unknown[] = Array.isArray(given) ? given : [given];
  if (!events.every(isObject)) throw new MemoryError("usage", "observe takes an event or a list of events.");
  const time = new Date().toISOString();
  try {
    return JSON.parse(JSON.stringify(events.map((event) => ({ ...event, time: event.time ?? time })))) as MemoryEvent[];
  } catch {
    throw new MemoryError("usage", "An event must be plain data that JSON can hold.");
  }
}

export function checkHook(hook: unknown): Hook {
  const handlers = isObject(hook) ? HANDLERS.map((name) => hook[name]).filter((handler) => handler !== undefined) : [];
  if (handlers.length === 0 || handlers.some((handler) => typeof handler !== "function")) {
    throw new MemoryError("usage", `A hook needs at least one of ${HANDLERS.join(", ")}, and each must be a function.`);
  }
  return hook as Hook;
}
