import type { CondensedEvent, RecordedEvent } from "./event-kinds";

/** Without the events that are gone. A message stays, with no text, since a request still ends the turn before it. */
export function blanked(events: RecordedEvent[], isGone: (event: RecordedEvent) => boolean): RecordedEvent[] {
  return events.flatMap((event) => (!isGone(event) ? event : event.type === "message" ? { ...event, text: "" } : []));
}

export function isBlank(event: CondensedEvent): boolean {
  return event.type === "message" && event.text === "";
}
