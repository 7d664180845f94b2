import type { Entry } from "../../api/entry";
import { splitBefore } from "../../platform/grouping";
import { OPENS_CODE } from "../../platform/markdown";
import { awaitsReply, isReply, isRequest, kindOf, type RecordedEvent, type Said, type Titled } from "./event-kinds";
import { titledIn } from "./roles";

/** A request with all that followed, up to the next. What came before the first is a turn with none. */
export interface Turn<Event = RecordedEvent> {
  request?: Event & Said<"user">;
  /** Never empty. The request is the first. */
  events: Event[];
  /** What was done, and not only said or planned. */
  steps: Event[];
  /** The last. */
  reply?: Event & Said<"assistant">;
}

/** An event as the index has it: what its heading says, and the entries that it was cut into. */
export type IndexedEvent = Titled & { time: number; pieces: Entry[] };

/** A session is all that is recorded under one id, by however many agents. It is what is listed, counted and summed up. */
export function sessionKey({ session }: { session: string }): string {
  return session;
}

/** A conversation is one agent's part of a session, with its own records, requests and replies. A hash of this key is stored. */
export function conversationKey({ agent, session }: { agent: string; session?: string }): string {
  return JSON.stringify([agent, session]);
}

/** The events must be in time order. */
export function turnsOf<Event extends Titled>(all: Event[]): Turn<Event>[] {
  return splitBefore(all, isRequest).map((events) => ({
    request: events.find(isRequest),
    events,
    steps: events.filter((event) => kindOf(event).isStep),
    reply: events.findLast(isReply),
  }));
}

/** The replies that close a turn. One that a step followed was only said on the way. */
export function answersIn({ events }: Turn): RecordedEvent<"message">[] {
  return events.slice(events.findLastIndex(awaitsReply) + 1).filter(isReply);
}

/** What an import or a hook learns late is at the end of its record, under its own time. */
export function inTimeOrder<Event extends { time: number }>(events: Event[]): Event[] {
  return events.toSorted((one, other) => one.time - other.time);
}

/** For entries in the order of their records. A long message is several, within one fence. */
export function eventsAmong(entries: Entry[]): IndexedEvent[] {
  const events: IndexedEvent[] = [];
  let fence: string | undefined;
  for (const entry of entries) {
    const [titled, last] = [entry.event && titledIn(entry), events.at(-1)];
    if (!titled) continue;
    if (fence && last?.pieces[0].title === entry.title) last.pieces.push(entry);
    else {
      events.push({ ...titled, time: Date.parse(entry.timestamp), pieces: [entry] });
      fence = entry.event === "message" ? OPENS_CODE.exec(entry.text)?.[1] : undefined;
    }
    if (fence && entry.text.split("\n").includes(fence)) fence = undefined;
  }
  return inTimeOrder(events);
}
