import type { Source, TimelineItem } from "../../api/archive";
import type { SessionRequest, Step } from "../../api/curation";
import { lastRunsIn, leftToFix } from "../analysis/last-runs";
import { outcomeOf, type Task } from "../analysis/point";
import { stretchesOf, type Stretch } from "../analysis/stretches";
import { sessionsIn, type ArchivistServices } from "../digest/archivist";
import type { DigestedSession } from "../digest/documents/sessions";
import { describeFailing } from "../digest/documents/wording";
import { recentHistory } from "../digest/history";
import { requestGistOf, proseIn, requestLineOf } from "../language/shorten";
import { headlineOf } from "../language/headline";
import { typedWordsOf } from "../language/own-words";
import { isBlank } from "../records/blanked";
import { linesOverlap } from "../records/citations";
import { endsCommitted, filesEditedIn, type RecordedEvent } from "../records/event-kinds";
import { inTimeOrder } from "../records/turns";
import { eventItem, fixItem } from "./timeline-items";

const LONGEST = 200;

/** By session, what was asked for and how each ended, oldest first. */
export async function requestsOf(ids: string[], services: ArchivistServices): Promise<SessionRequest[]> {
  const folded = await foldedSessions(ids, services);
  const { hasEnded } = services.entryStatus.statements();
  const held = (text: string): string => (hasEnded(text) ? "" : text);
  return folded
    .flatMap(({ session, parts }) =>
      parts.length > 0 ? parts.map((part) => describe(part, session, parts.length === 1)) : session.tasks.map(fromDigest),
    )
    .map((request) => ({ ...request, title: held(request.title), outcome: held(request.outcome) }));
}

/** All that happened for the request that starts at that line, in order. */
export async function stepsOf(
  request: Pick<SessionRequest, "session" | "path" | "startLine">,
  services: ArchivistServices,
): Promise<Step[]> {
  const startsIt = ({ source }: RecordedEvent): boolean => source.path === request.path && source.startLine === request.startLine;
  return (await foldedSessions([request.session], services)).flatMap(({ session, parts }) =>
    (parts.find(({ events }) => startsIt(events[0]))?.events ?? []).flatMap((event): Step[] => [
      { ...eventItem(event, undefined), ...spoken(event) },
      ...session.fixes.flatMap((fix): TimelineItem | [] => (linesOverlap(fix.sources.proof, event.source) ? fixItem(fix) : [])),
    ]),
  );
}

/** Under isolation too, as any session that is asked for by its id. */
async function foldedSessions(ids: string[], services: ArchivistServices): Promise<{ session: DigestedSession; parts: Stretch[] }[]> {
  const history = await recentHistory(services);
  return sessionsIn(history, services)
    .filter(({ id }) => ids.includes(id))
    .map((session) => {
      const events = session.analyses.flatMap(({ path }) => (history.cache.has(path) ? history.cache.read(path).events : []));
      return { session, parts: partsOf(inTimeOrder(events)) };
    });
}

/** Those that get a row, without their withdrawn messages. */
function partsOf(all: RecordedEvent[]): Stretch[] {
  const parts = stretchesOf(all).map((stretch) => ({ ...stretch, events: stretch.events.filter((event) => !isBlank(event)) }));
  return parts.filter(({ request, events, steps }) => events.length > 0 && (request?.text || steps.length > 0 || parts.length === 1));
}

function describe(part: Stretch, session: DigestedSession, isWhole: boolean): SessionRequest {
  const { request, events, ending } = part;
  const [{ time, source }] = events;
  const said = ending && endingLineOf(ending.text);
  const told = toldTask(part, session.tasks);
  // A message may name no task, as when it only hands over an attachment.
  const title = part.title ?? (request?.text ? (told?.title ?? requestLineOf(request, LONGEST)) : "");
  const failing = leftToFix(lastRunsIn(events)).at(-1);
  const ofCommands = isWhole && !title && !failing && session.summary?.ended?.text;
  return {
    session: session.id,
    time: new Date(time).toISOString(),
    end: new Date(events[events.length - 1].time).toISOString(),
    title,
    outcome: (told && outcomeOf(told).text) || said || ofCommands || "",
    ...(failing && { failing: describeFailing(failing) }),
    committed: endsCommitted(events),
    commands: events.filter(({ type }) => type === "exec").length,
    files: filesEditedIn(events).length,
    steps: events.length,
    path: source.path,
    startLine: source.startLine,
  };
}

/** A row counts its files, so unlike a digest's task it needs no "Changed 2 files." A sentence that leads into a list says that it goes on. */
function endingLineOf(reply: string): string {
  const headline = headlineOf(reply);
  if (!headline) return requestGistOf(reply, LONGEST);
  return proseIn(reply).includes(`${headline}:`) ? `${headline}…` : headline;
}

/** A model's task may span several requests, and then its outcome is not that of any one. */
function toldTask({ events }: Stretch, tasks: Task[]): Task | undefined {
  const isInside = (cited: Source): boolean => events.some(({ source }) => linesOverlap(source, cited));
  const own = tasks.filter(({ byModel, sources }) => byModel && sources.some(isInside));
  return own.length === 1 && own[0].sources.every(isInside) ? own[0] : undefined;
}

/** For a session whose records retention has removed. */
function fromDigest(task: Task): SessionRequest {
  const [{ session, title, sources }, time] = [task, new Date(task.time).toISOString()];
  const counts = { commands: 0, files: 0, steps: 0 };
  return {
    session,
    time,
    end: time,
    title,
    outcome: outcomeOf(task).text,
    committed: false,
    ...counts,
    path: sources[0].path,
    startLine: sources[0].startLine,
  };
}

function spoken(event: RecordedEvent): Pick<Step, "said"> {
  if (event.type !== "message") return {};
  return { said: { role: event.role, markdown: (event.role === "user" && typedWordsOf(event)) || event.text } };
}
