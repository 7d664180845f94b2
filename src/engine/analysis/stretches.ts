import { asksToPickUp } from "../../api/picking-up";
import { groupBy } from "../../platform/grouping";
import { roughWordsIn } from "../../platform/strings";
import { THANKS } from "../language/courtesy";
import { headlineOf, requestIn } from "../language/headline";
import { typedWordsOf, withoutForeignText } from "../language/own-words";
import { awaitsReply, isCommitEvent, filesEditedIn, isEdit, isReply, type RecordedEvent } from "../records/event-kinds";
import { answersIn, conversationKey, turnsOf, type Turn } from "../records/turns";
import { invocationsOf } from "../shell/invocation";
import { shipsWork } from "../shell/purpose";

/** A request with the turns that only carry it on, such as "Yes, go on". */
export interface Stretch extends Omit<Turn, "reply"> {
  /** What it asks for. Missing where its request names nothing, or was withdrawn. */
  title?: string;
  turns: Turn[];
  /** The reply that says how it ended. Missing where the work was cut off. */
  ending?: RecordedEvent<"message">;
}

/** In words. A request to commit that is longer asks for something else too. */
const LONGEST_CHORE = 20;

/** The events must be in time order. Agents that share a session each answer their own requests. */
export function stretchesOf(events: RecordedEvent[]): Stretch[] {
  return [...groupBy(events, conversationKey).values()]
    .flatMap(stretchesOfConversation)
    .sort((one, other) => one.events[0].time - other.events[0].time);
}

/** Each request that names something starts one. So does one that was withdrawn, and whatever is typed next. */
function stretchesOfConversation(events: RecordedEvent[]): Stretch[] {
  const runs: Pick<Stretch, "title" | "turns">[] = [];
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
    ending: endingOf(turns),
  }));
}

/**
 * Narrower than the start of a stretch, on purpose. A digest, a recap and the timeline look back, and list "Commit this" as a request.
 * A hand-over looks ahead, and after a request that only commits or picks up, the task before it is still the one to go on with.
 */
export function startsLiveTask({ request, steps }: Turn): boolean {
  if (!request) return false;
  if (request.text === "") return true;
  const words = typedWordsOf(request);
  const isChore =
    roughWordsIn(withoutForeignText(request.text)).length <= LONGEST_CHORE && filesEditedIn(steps).length === 0 && steps.some(ships);
  return !isChore && asksToPickUp(words) !== "all" && requestIn(words) !== undefined;
}

export function ships(event: RecordedEvent): boolean {
  return isCommitEvent(event) || (event.type === "exec" && invocationsOf(event.command).some(shipsWork));
}

/** The last answer that reports something, or else the first, such as "Done." An edit outdates those before it, and a commit does not. */
export function endingOf(turns: Turn[]): RecordedEvent<"message"> | undefined {
  const lastEditing = turns.findLastIndex(({ steps }) => steps.some(isEdit));
  const answers = turns.flatMap((turn, at) => (at < lastEditing || onlyThanks(turn) ? [] : answersIn(turn)));
  // An agent may report, then commit, and close with a bare "Done."
  const events = turns[lastEditing]?.events ?? [];
  const afterEdits = answers.length > 0 ? events.slice(events.findLastIndex(isEdit)).filter(isReply) : [];
  return [...afterEdits, ...answers].findLast(({ text }) => headlineOf(text)) ?? answers.find(({ text }) => text);
}

/** What is said in return reports nothing, unless work goes on. */
export function onlyThanks({ request, steps }: Turn): boolean {
  return request !== undefined && THANKS.test(request.text) && !requestIn(request.text) && !steps.some(awaitsReply);
}
