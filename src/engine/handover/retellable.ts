import type { Source } from "../../api/archive";
import { blanked, isBlank } from "../records/blanked";
import { linesOverlap } from "../records/citations";
import { isRequest, type RecordedEvent } from "../records/event-kinds";
import { isOnlyRules, isSpent } from "../status/spent-messages";
import type { Withdrawn } from "../status/withdrawn";
import { onlyReadOutside } from "./work";

type Lines = Omit<Withdrawn, "entries"> & { entries: Source[] };

/** What may be retold of a record's events, in a hand-over or a recap. */
export function retellable(events: RecordedEvent[], withdrawn: Lines): RecordedEvent[] {
  const isGone = (event: RecordedEvent): boolean =>
    isAmong(withdrawn.entries, event) || (event.type === "message" && isSpent(event.source, event.text, withdrawn));
  return withoutRuleTurns(blanked(events, isGone), withdrawn);
}

/**
 * A turn that only laid down a rule is no task, and its reply would take the place of the task's own.
 * Where that one is not passed on, this is the only word on how the task ended, and stays while the rule holds.
 */
function withoutRuleTurns(events: RecordedEvent[], { rules, behindNotes, behindRetired }: Lines): RecordedEvent[] {
  const turns: RecordedEvent[][] = [[]];
  for (const event of events) {
    if (isRequest(event)) turns.push([]);
    turns[turns.length - 1].push(event);
  }
  const hasEnded = (request: RecordedEvent): boolean => isAmong(behindNotes, request) || isAmong(behindRetired, request);
  const isRule = (request: RecordedEvent): boolean =>
    request.type === "message" && (isBlank(request) ? hasEnded(request) : isOnlyRules(request.text, rules));
  const endsTask = ([request]: RecordedEvent[], at: number): boolean => onlyReadOutside(turns[at - 1]) && !hasEnded(request);
  return turns
    .filter((turn, at) => at === 0 || turn.some(({ type }) => type !== "message") || !isRule(turn[0]) || endsTask(turn, at))
    .flat();
}

function isAmong(all: Source[], { source }: RecordedEvent): boolean {
  return all.some((lines) => linesOverlap(lines, source));
}
