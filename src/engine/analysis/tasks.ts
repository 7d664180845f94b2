import { count } from "../../platform/strings";
import { headlineOf, requestIn } from "../language/claims/headline";
import { isBlank } from "../records/blanked";
import { isReply, isRequest, kindOf, type RecordedEvent } from "../records/event-kinds";
import type { Point, Task } from "./point";

/** A request with all that followed, up to the next. "Yes, go on" starts none. */
interface Stretch {
  title: string;
  request: RecordedEvent;
  work: RecordedEvent[];
  reply?: RecordedEvent<"message">;
}

const MOST_TASKS = 20;
/** With no file changed and fewer steps than this, it was a question or a chore. */
const LEAST_STEPS = 4;
const THANKS = /\b(?:thanks?|thx|cheers)\b|谢谢|謝謝|辛苦/i;
/** A later request is the session's own when it led to this much work, and to this many times the first's. */
const MAIN_WORK = { least: 10, times: 3 };

/** What was asked for and how each ended, the request that the session was mainly about, and its last word. */
export function tasksIn(events: RecordedEvent[]): { tasks: Task[]; wanted?: Point; ended?: Point } {
  const { stretches, lastReply } = stretchesOf(events);
  const changes = ({ work }: Stretch): number => new Set(work.flatMap((event) => (event.type === "file" ? event.path : []))).size;
  const worked = stretches.filter((stretch) => changes(stretch) > 0 || stretch.work.length >= LEAST_STEPS);
  const largest = new Set(worked.toSorted((one, other) => other.work.length - one.work.length).slice(0, MOST_TASKS));
  const tasks = worked
    .filter((stretch) => largest.has(stretch))
    .map((stretch): Task => {
      const { title, request, reply } = stretch;
      const said = reply && headlineOf(reply.text);
      const outcome = said ?? (changes(stretch) > 0 ? `Changed ${count(changes(stretch), "file")}.` : "No file was changed.");
      return { ...pointAt(`${title} → ${outcome}`, request), sources: [request.source, ...(said ? [reply.source] : [])], title };
    });
  const [main, ending] = [mainOf(stretches), lastReply && headlineOf(lastReply.text)];
  return { tasks, wanted: main && pointAt(main.title, main.request), ended: lastReply && ending ? pointAt(ending, lastReply) : undefined };
}

export function endsWithdrawn(events: RecordedEvent[]): boolean {
  const typed = events.filter(isRequest).map(({ text }) => text);
  return typed.includes("") && !typed.slice(typed.lastIndexOf("") + 1).some((text) => requestIn(text));
}

export function pointAt(text: string, { source, time, agent, session }: RecordedEvent): Point {
  return { text, sources: [source], time, agent, session };
}

/** A withdrawn request ends the stretch before it, and starts none. */
export function stretchesOf(events: RecordedEvent[]): { stretches: Stretch[]; lastReply?: RecordedEvent<"message"> } {
  const stretches: Stretch[] = [];
  let current: Stretch | undefined;
  // The reply to a withdrawn request would pass for the end of an earlier one.
  const isTold = (): boolean => current !== undefined || stretches.length === 0;
  let lastReply: RecordedEvent<"message"> | undefined;
  // What is said in return for thanks reports nothing.
  let isThanked = false;
  for (const event of events) {
    if (event.type !== "message") {
      if (!kindOf(event).isStep) continue;
      current?.work.push(event);
      isThanked = false;
    } else if (isRequest(event)) {
      const title = requestIn(event.text);
      isThanked = !title && THANKS.test(event.text);
      if (title) stretches.push((current = { title, request: event, work: [] }));
      else if (isBlank(event)) current = undefined;
      if (!isThanked && isTold()) lastReply = undefined;
    } else if (isReply(event) && !isThanked && isTold() && headlineOf(event.text)) {
      lastReply = event;
      if (current) current.reply = event;
    }
  }
  return { stretches, lastReply };
}

/** A session often opens with a chore, and then comes to its real task. */
function mainOf(stretches: Stretch[]): Stretch | undefined {
  const work = stretches.map((stretch) => stretch.work.length);
  const [first, most] = [work.find(Boolean) ?? 0, Math.max(...work)];
  return stretches[most >= Math.max(MAIN_WORK.least, first * MAIN_WORK.times) ? work.indexOf(most) : 0];
}
