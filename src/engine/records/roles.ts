import { lastHeadingOf, withoutStamp, type Entry, type Role } from "../../api/entry";
import { EVENT_HEADINGS, kindOf } from "./event-kinds";
import { unfencedMessage } from "./events/message";

const DATE_LINE = /^[\s*_-]*[a-z\d]\w*(?:\*[*_]*)?:[\s*_]*\d{4}-\d\d-\d\d\W*$/i;

/** What an entry of a raw record is. Where an agent wrote the record itself, only its form can say. */
export function eventFactsOf(entry: Pick<Entry, "title" | "text">): Pick<Entry, "role" | "event" | "verdict" | "speaker"> {
  const event = EVENT_HEADINGS.get(headingOf(entry));
  if (!event) return { role: entry.text.startsWith("`") && unfencedMessage(entry.text) === undefined ? "action" : "turn" };
  return {
    role: "recalled" in event && event.recalled ? "echo" : kindOf(event).role,
    event: event.type,
    ...("verdict" in event && { verdict: event.verdict }),
    ...("role" in event && { speaker: event.role }),
  };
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
  return DATE_LINE.test(text) ? 0 : Buffer.byteLength(text);
}

/** The share of a text that is questions. */
export function askingShare(text: string): number {
  const questions = text.split(/(?<=[.!?]\s|[\n。！？])/).filter((sentence) => /[?？]\s?$/.test(sentence));
  return questions.join("").length / Math.max(1, text.length);
}
