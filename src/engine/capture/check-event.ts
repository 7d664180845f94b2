import type { CommonFields, MemoryEvent } from "../../api/events";
import { formatBytes, LIMITS } from "../../api/limits";
import { MemoryError } from "../../platform/errors";
import { plainName } from "../../platform/strings";
import { EVENT_KINDS } from "../records/event-kinds";
import type { FieldsOf, FieldType } from "../records/events/event-kind";

const COMMON: FieldsOf<CommonFields> = {
  session: "text",
  agent: "text",
  time: "text",
  id: "text",
  model: "text",
  task: "text",
  tokens: "number",
  branch: "text",
  imported: "text",
  earliest: "number",
  latest: "number",
  reread: "boolean",
  origin: "text",
};
/** These leave no event in a record. */
const BARE = {
  note: { "name!": "text", "text!": "text" },
  rewind: { "session!": "text", "since!": "text" },
  session_end: {},
} as const;
const FIELDS: Record<string, Record<string, FieldType>> = {
  ...Object.fromEntries(Object.values(EVENT_KINDS).flatMap(({ inputs }) => Object.entries(inputs))),
  ...BARE,
};

export type BareEvent = Extract<MemoryEvent, { type: keyof typeof BARE }>;

export function isBare(event: MemoryEvent): event is BareEvent {
  return event.type in BARE;
}

const BOOLEANS = new Map([
  ["true", true],
  ["false", false],
]);

/** Takes an event as a script may have spelled it: `exit_code` is `exitCode`, `null` is absent, and `"1"` is 1. Unknown fields are dropped. */
export function checkEvent(given: unknown): MemoryEvent {
  const written: [string, unknown][] = typeof given === "object" ? Object.entries(given ?? {}) : [];
  const fields = new Map(
    written.filter(([, value]) => value !== null && value !== undefined).map(([name, value]) => [plainName(name), value]),
  );
  const type = Object.keys(FIELDS).find((each) => plainName(each) === plainName(String(fields.get("type"))));
  if (!type) throw new MemoryError("usage", `An event needs a "type": one of ${Object.keys(FIELDS).join(", ")}.`);
  const event: Record<string, unknown> = { type };
  let size = 0;
  for (const [label, kind] of Object.entries({ ...COMMON, ...FIELDS[type] })) {
    const name = label.replace("!", "");
    const value = fields.get(plainName(name));
    if (value === undefined && name !== label) throw new MemoryError("usage", `An event of type ${type} needs "${name}".`);
    if (value === undefined) continue;
    event[name] = convert(value, kind);
    if (event[name] === undefined)
      throw new MemoryError("usage", `"${name}" must be ${{ texts: "a list of texts", text: "text" }[kind as string] ?? `a ${kind}`}.`);
    if (typeof event[name] === "string") size += Buffer.byteLength(event[name]);
  }
  if (size > LIMITS.eventBytes) throw new MemoryError("limit", `The event is over the limit of ${formatBytes(LIMITS.eventBytes)}.`);
  return event as unknown as MemoryEvent;
}

function convert(value: unknown, kind: FieldType): unknown {
  if (kind === "anything") return typeof value === "string" ? value : JSON.stringify(value);
  if (kind === "texts") return Array.isArray(value) && value.every((item) => typeof item === "string") ? value : undefined;
  if (kind === "boolean") return BOOLEANS.get(JSON.stringify(value).replaceAll('"', "").toLowerCase());
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  if (kind === "text") return String(value);
  return String(value).trim() !== "" && Number.isFinite(Number(value)) ? Number(value) : undefined;
}
