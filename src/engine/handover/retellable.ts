import type { Source } from "../../api/archive";
import { blanked, isBlank } from "../records/blanked";
import { overlapsAny } from "../records/citations";
import type { RecordedEvent } from "../records/event-kinds";
import { turnsOf } from "../records/turns";
import { bringsBack, isOnlyRules, type Withdrawn } from "../status/withdrawn";
import { onlyReadOutside } from "./work";

type Lines = Omit<Withdrawn, "events"> & { events: Source[] };

/** What may be retold of a record's events, in a hand-over or a recap. */
export function retellable(events: RecordedEvent[], withdrawn: Lines): RecordedEvent[] {
  const isGone = (event: RecordedEvent): boolean =>
    overlapsAny(event.source, withdrawn.events) || (event.type === "message" && bringsBack(event.source, event.text, withdrawn));
  return withoutRuleTurns(blanked(events, isGone), withdrawn);
}

/**
 * A turn that only laid down a rule is no task, and its reply would take the place of the task's own.
 * Where that one is not passed on, this is the only word on how the task ended, and stays while the rule holds.
 */
function withoutRuleTurns(events: RecordedEvent[], { rules, sources }: Lines): RecordedEvent[] {
  const turns = turnsOf(events);
  const hasEnded = (request: RecordedEvent): boolean => overlapsAny(request.source, sources);
  const isRule = (request: RecordedEvent<"message">): boolean => (isBlank(request) ? hasEnded(request) : isOnlyRules(request.text, rules));
  const endsTask = (request: RecordedEvent, at: number): boolean => at > 0 && onlyReadOutside(turns[at - 1].steps) && !hasEnded(request);
  return turns
    .filter(
      ({ request, events }, at) => !request || events.some(({ type }) => type !== "message") || !isRule(request) || endsTask(request, at),
    )
    .flatMap((turn) => turn.events);
}
