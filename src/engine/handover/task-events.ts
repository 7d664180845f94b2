import { isBlank } from "../records/blanked";
import { overlapsAny } from "../records/citations";
import type { RecordedEvent } from "../records/event-kinds";
import { turnsOf } from "../records/turns";
import { isOnlyRules, retellable, type WithdrawnLines } from "../status/withdrawn";
import { onlyReadOutside } from "./work";

/**
 * What is `retellable`, for a hand-over or a recap, which tell of tasks.
 * A turn that only laid down a rule is no task, and its reply would take the place of the task's own.
 * Where that one is not passed on, this is the only word on how the task ended, and stays while the rule holds.
 */
export function taskEvents(events: RecordedEvent[], withdrawn: WithdrawnLines): RecordedEvent[] {
  const { rules, sources } = withdrawn;
  const turns = turnsOf(retellable(events, withdrawn));
  const hasEnded = (request: RecordedEvent): boolean => overlapsAny(request.source, sources);
  const isRule = (request: RecordedEvent<"message">): boolean => (isBlank(request) ? hasEnded(request) : isOnlyRules(request.text, rules));
  const endsTask = (request: RecordedEvent, at: number): boolean => at > 0 && onlyReadOutside(turns[at - 1].steps) && !hasEnded(request);
  return turns
    .filter(
      ({ request, events }, at) => !request || events.some(({ type }) => type !== "message") || !isRule(request) || endsTask(request, at),
    )
    .flatMap((turn) => turn.events);
}
