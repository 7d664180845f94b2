import { capitalised } from "../../platform/strings";
import { headlineOf, requestIn } from "../language/headline";
import { filesEditedIn, isRequest, type RecordedEvent } from "../records/event-kinds";
import { describeChanged, taskText, type Point, type Task } from "./point";
import { endingOf, onlyThanks, stretchesOf, type Stretch } from "./stretches";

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
  const lastTurn = (stretches.at(-1)?.turns ?? all.flatMap(({ turns }) => turns)).findLast((turn) => !onlyThanks(turn));
  const lastReply = lastTurn && endingOf([lastTurn]);
  const worked = stretches.filter(({ steps }) => filesEditedIn(steps).length > 0 || steps.length >= LEAST_STEPS);
  const largest = new Set(worked.toSorted((one, other) => other.steps.length - one.steps.length).slice(0, MOST_TASKS));
  const tasks = worked
    .filter((stretch) => largest.has(stretch))
    .map(({ title, request, steps, ending }): Task => {
      const [said, files] = [ending && headlineOf(ending.text), filesEditedIn(steps)];
      const outcome = said ?? (files.length > 0 ? `${capitalised(describeChanged(files))}.` : "No file was changed.");
      return {
        ...pointAt(taskText({ title }, outcome), request),
        sources: [request.source, ...(ending && said ? [ending.source] : [])],
        title,
      };
    });
  const [main, lastWord] = [mainOf(stretches), lastReply && headlineOf(lastReply.text)];
  return {
    tasks,
    wanted: main && pointAt(main.title, main.request),
    ended: lastReply && lastWord ? pointAt(lastWord, lastReply) : undefined,
  };
}

export function endsWithdrawn(events: RecordedEvent[]): boolean {
  const typed = events.filter(isRequest).map(({ text }) => text);
  return typed.includes("") && !typed.slice(typed.lastIndexOf("") + 1).some((text) => requestIn(text));
}

export function pointAt(text: string, { source, time, agent, session }: RecordedEvent): Point {
  return { text, sources: [source], time, agent, session };
}

function isNamed(stretch: Stretch): stretch is Named {
  return stretch.title !== undefined;
}

/** A session often opens with a chore, and then comes to its real task. */
function mainOf(stretches: Named[]): Named | undefined {
  const work = stretches.map((stretch) => stretch.steps.length);
  const [first, most] = [work.find(Boolean) ?? 0, Math.max(...work)];
  return stretches[most >= Math.max(MAIN_WORK.least, first * MAIN_WORK.times) ? work.indexOf(most) : 0];
}
