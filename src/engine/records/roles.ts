import { lastHeadingOf, withoutStamp, type Entry, type Role } from "../../api/entry";
import { capitalised } from "../../platform/strings";
import { isOnlyADate } from "../text/date-lines";
import { kindOf, type Titled } from "./event-kinds";
import { unfencedMessage } from "./events/message";
import { parseHeading } from "./record-format";

/** What an entry of a raw record is. Where an agent wrote the record itself, only its form can say. */
export function eventFactsOf(entry: Pick<Entry, "title" | "text">): Pick<Entry, "role" | "event" | "verdict" | "speaker"> {
  const event = titledIn(entry);
  if (!event) return { role: entry.text.startsWith("`") && unfencedMessage(entry.text) === undefined ? "action" : "turn" };
  return {
    role: "recalled" in event && event.recalled ? "echo" : kindOf(event).role,
    event: event.type,
    ...("verdict" in event && { verdict: event.verdict }),
    ...("role" in event && { speaker: event.role }),
  };
}

/** What its heading says of the event that it is a piece of. */
export function titledIn({ title }: Pick<Entry, "title">): Titled | undefined {
  return parseHeading(lastHeadingOf(title)).titled;
}

export function roleOf(entry: Entry): Role {
  return entry.role ?? "text";
}

/** The heading right above an entry, without an event's time. */
export function headingOf({ title }: Pick<Entry, "title">): string {
  return lastHeadingOf(withoutStamp(title));
}

/** How much a text says, in bytes. A line that only gives a date says nothing. */
export function substanceOf(text: string): number {
  return isOnlyADate(text) ? 0 : Buffer.byteLength(text);
}

/** Who "I" and "we" are. */
export function speakerOf(entry: Entry): string {
  return roleOf(entry) === "turn" ? (entry.speaker ? capitalised(entry.speaker) : headingOf(entry)) : (entry.agent ?? "team");
}
