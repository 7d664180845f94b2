import { count } from "../../platform/strings";
import { THANKS } from "../language/courtesy";
import { headlineOf, requestIn } from "../language/headline";
import { filesIn, isReply, isRequest, type RecordedEvent } from "../records/event-kinds";
import { turnsOf, type Turn } from "../records/turns";
import { taskText, type Point, type Task } from "./point";

/** A request with the turns that only carry it on, such as "Yes, go on". */
export interface Stretch extends Omit<Turn, "reply"> {
  /** What it asks for. Missing where its request names nothing, or was withdrawn. */
  title?: string;
  turns: Turn[];
  /** Its last reply that reports something. */
  report?: RecordedEvent<"message">;
}

type Named = Stretch & Required<Pick<Stretch, "title" | "request">>;

const MOST_TASKS = 20;
/** With no file changed and fewer steps than this, it was a question or a chore. */
const LEAST_STEPS = 4;
/** A later request is the session's own when it led to this much work, and to this many times the first's. */
const MAIN_WORK = { least: 10, times: 3 };

/** What was asked for and how each ended, the request that the session was mainly about, and its last word. */
export function tasksIn(events: RecordedEvent[]): { tasks: Task[]; wanted?: Point; ended?: Point } {
  const all = stretchesOf(events);
  const stretches = all.filter(isNamed);
  // The reply to a withdrawn request would pass for the end of an earlier one.
  const lastReply = lastWordOf(stretches.at(-1)?.turns ?? all.flatMap(({ turns }) => turns));
  const changes = ({ steps }: Stretch): number => filesIn(steps).length;
  const worked = stretches.filter((stretch) => changes(stretch) > 0 || stretch.steps.length >= LEAST_STEPS);
  const largest = new Set(worked.toSorted((one, other) => other.steps.length - one.steps.length).slice(0, MOST_TASKS));
  const tasks = worked
    .filter((stretch) => largest.has(stretch))
    .map((stretch): Task => {
      const { title, request, report } = stretch;
      const said = report && headlineOf(report.text);
      const outcome = said ?? (changes(stretch) > 0 ? `Changed ${count(changes(stretch), "file")}.` : "No file was changed.");
      return { ...pointAt(taskText({ title }, outcome), request), sources: [request.source, ...(said ? [report.source] : [])], title };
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

/** The events must be in time order. A withdrawn request ends the stretch before it, and whatever is typed next starts one. */
export function stretchesOf(events: RecordedEvent[]): Stretch[] {
  const runs: { title?: string; turns: Turn[] }[] = [];
  for (const turn of turnsOf(events)) {
    const [title, last] = [turn.request && requestIn(turn.request.text), runs.at(-1)];
    if (!title && turn.request?.text && last?.turns[0].request?.text) last.turns.push(turn);
    else runs.push({ title, turns: [turn] });
  }
  return runs.map(({ title, turns }) => ({
    title,
    turns,
    request: turns[0].request,
    events: turns.flatMap((turn) => turn.events),
    steps: turns.flatMap(({ steps }) => steps),
    report: turns.map(reportOf).findLast(Boolean),
  }));
}

function isNamed(stretch: Stretch): stretch is Named {
  return stretch.title !== undefined;
}

/** What is said in return for thanks reports nothing, until work goes on. */
function reportOf(turn: Turn): RecordedEvent<"message"> | undefined {
  const from = isThanks(turn) ? turn.events.indexOf(turn.steps[0]) : 0;
  const replies = from < 0 ? [] : turn.events.slice(from).filter(isReply);
  return replies.findLast(({ text }) => headlineOf(text));
}

/** A request that got no report leaves none, unless it only thanks. */
function lastWordOf(turns: Turn[]): RecordedEvent<"message"> | undefined {
  const last = turns.findLast((turn) => !isThanks(turn) || reportOf(turn));
  return last && reportOf(last);
}

function isThanks({ request }: Turn): boolean {
  return request !== undefined && THANKS.test(request.text) && !requestIn(request.text);
}

/** A session often opens with a chore, and then comes to its real task. */
function mainOf(stretches: Named[]): Named | undefined {
  const work = stretches.map((stretch) => stretch.steps.length);
  const [first, most] = [work.find(Boolean) ?? 0, Math.max(...work)];
  return stretches[most >= Math.max(MAIN_WORK.least, first * MAIN_WORK.times) ? work.indexOf(most) : 0];
}
