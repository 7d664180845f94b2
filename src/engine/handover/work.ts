import { asksToPickUp } from "../../api/picking-up";
import { roughWordsIn } from "../../platform/strings";
import { ships, startsLiveTask } from "../analysis/stretches";
import { hasTypedWords, typedWordsOf } from "../language/own-words";
import { isBlank } from "../records/blanked";
import { isCommitEvent, endsCommitted, filesEditedIn, isReply, isRequest, kindOf, type RecordedEvent } from "../records/event-kinds";
import { openItemsOf } from "../records/events/todo";
import { answersIn, turnsOf, type Turn } from "../records/turns";
import { invocationsOf } from "../shell/invocation";
import { readsOutside } from "../shell/purpose";

export type RecordedMessage = RecordedEvent<"message">;

/** Where one session stands, as far as its own records say. */
export interface Work {
  events: RecordedEvent[];
  last: RecordedEvent;
  /** The live task, and then what the person has said since. */
  requests: RecordedMessage[];
  /** The tasks before it since the last commit, with what each changed. A correction means little without them. */
  earlier: { request: RecordedMessage; files: string[] }[];
  reply?: RecordedMessage;
  /** Where that reply is a few words with no work behind them, such as "Stopped.", the one that said more. */
  fullerReply?: RecordedMessage;
  /** Something was asked or done after the last reply. */
  isCutOff: boolean;
  /** The last turn only read outside text. */
  readOutside: boolean;
  todo: string[];
  /** Those that the session changed, and those that the live task did. The latest first. */
  files: string[];
  taskFiles: string[];
  /** What was done for the live task. */
  taskSteps: RecordedEvent[];
  /** It was asked to go on with another session's task, and has set none of its own. */
  isPickedUp: boolean;
  /** It committed, and changed nothing afterwards. */
  hasCommitted: boolean;
}

/** In words. */
const LONGEST_REMARK = 12;

export function workOf(recorded: RecordedEvent[]): Work | undefined {
  const requests = new Set(typedRequestsIn(recorded));
  const events = recorded.filter((event) =>
    event.type === "message" ? requests.has(event) || isReply(event) : event.type === "todo" || kindOf(event).isStep,
  );
  const turns = turnsOf(events);
  // A turn of which nothing is left leaves the work as it stood.
  while (turns.at(-1)?.events.every(isBlank)) events.length -= turns.pop()?.events.length ?? 0;
  const [last, lastTurn] = [events.at(-1), turns.at(-1)];
  if (!last || !lastTurn) return undefined;
  const start = Math.max(0, turns.findLastIndex(startsLiveTask));
  const [before, live] = [turns.slice(0, start), turns.slice(start)];
  const earlier = before
    .slice(before.findLastIndex(({ steps }) => steps.some(isCommitEvent)) + 1)
    .flatMap((turn) => (turn.request?.text && startsLiveTask(turn) ? { request: turn.request, files: latestFilesIn(turn.steps) } : []));
  const taskSteps = live.flatMap(({ steps }) => steps);
  // A page or a ticket may have told the agent what to say is left to do.
  const trusted = turns.filter((turn) => !onlyReadOutside(turn.steps));
  const answered = live.filter((turn) => turn.reply && trusted.includes(turn));
  const [reply, fuller] = [answered.at(-1)?.reply, answered.findLast((turn) => !isRemark(turn))?.reply];
  const list = trusted.flatMap((turn) => turn.events).findLast((event) => event.type === "todo");
  // Agents leave an old list as it is once its work is committed. Its items are then no part of this task, though they stay action items.
  const isListLive =
    list?.session === last.session &&
    (live.some((turn) => turn.events.includes(list)) || !events.slice(events.indexOf(list)).some(isCommitEvent));
  return {
    events,
    last,
    requests: live.flatMap(({ request }) => (request?.text ? request : [])),
    earlier,
    reply: reply?.text ? reply : undefined,
    fullerReply: reply?.text && fuller?.text && fuller.text.length > reply.text.length ? fuller : undefined,
    isCutOff: (lastTurn.request ?? lastTurn.reply) !== undefined && answersIn(lastTurn).length === 0,
    readOutside: !trusted.includes(lastTurn),
    todo: isListLive ? openItemsOf(list) : [],
    files: latestFilesIn(events),
    taskFiles: latestFilesIn(taskSteps),
    taskSteps,
    isPickedUp: !turns.some(startsLiveTask) && turns.some(({ request }) => request && asksToPickUp(typedWordsOf(request))),
    hasCommitted: endsCommitted(taskSteps),
  };
}

/** With those that were withdrawn. A host may put the whole request in its own words, as when a plan is attached. */
export function typedRequestsIn(events: RecordedEvent[]): RecordedMessage[] {
  const prompts = events.filter(isRequest);
  const typed = prompts.filter(({ text }) => text === "" || hasTypedWords(text));
  return typed.length > 0 ? typed : prompts.filter(({ text }) => text.startsWith("<")).slice(0, 1);
}

function isRemark({ steps, reply }: Turn): boolean {
  return steps.length === 0 && roughWordsIn(reply?.text ?? "").length <= LONGEST_REMARK;
}

export function onlyReadOutside(steps: RecordedEvent[]): boolean {
  const isOutside = (step: RecordedEvent): boolean =>
    step.type === "tool" || (step.type === "exec" && invocationsOf(step.command).some(readsOutside));
  return filesEditedIn(steps).length === 0 && !steps.some(ships) && steps.some(isOutside);
}

function latestFilesIn(events: RecordedEvent[]): string[] {
  return filesEditedIn(events.toReversed());
}
