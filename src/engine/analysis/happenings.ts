import { posix } from "node:path";
import { isRequest, kindOf, type RecordedEvent } from "../records/event-kinds";
import { isResetInPlace } from "../records/events/git";
import { gitActionOf } from "../shell/git-command";
import { attemptOf, type Attempt } from "./attempt";
import { Checkouts, type Branching } from "./checkouts";

/** An event, with what it means for the files. */
export interface Happening {
  event: RecordedEvent;
  checkout: string;
  attempt?: Attempt;
  /** Files and folders that it put back as they were at the last commit. */
  discards?: string[];
  /** Files and folders in which it had git delete the new files. */
  removes?: string[];
  /** The branches that it made, where it is known from which. */
  branchings?: Branching[];
}

export function happeningsOf(events: RecordedEvent[], checkouts = new Checkouts()): Happening[] {
  const [attempts, paths] = [new Map<string, Attempt>(), new Set<string>()];
  return events.flatMap((event): Happening | [] => {
    checkouts.see(event);
    if (event.type === "file") for (const name of event.path.split("/")) paths.add(name);
    if (!isRequest(event) && !kindOf(event).isStep) return [];
    const happening: Happening = { event, checkout: checkouts.current };
    if (event.type === "git" && isResetInPlace(event)) {
      const files = event.files.split("\n").filter(Boolean);
      happening.discards = files.length < event.count ? ["."] : files;
    }
    if (event.type !== "exec") return happening;
    const line = `${event.cwd}\n${event.command}`;
    const attempt = (happening.attempt = attempts.get(line) ?? attemptOf(event));
    attempts.set(line, attempt);
    attempt.parts.forEach(({ invocation, folder }, at) => {
      // In `git stash && npm test; git stash pop`, the test sees the stash.
      if (at === attempt.firstTried) happening.checkout = checkouts.current;
      const action = gitActionOf(invocation, (word) => word.split("/").every((name) => paths.has(name)));
      if (!action || (event.verdict === "failed" && attempt.parts.length === 1 && !/^CONFLICT/m.test(event.output))) return;
      const branching = checkouts.run(action, event.time);
      if (branching?.from) (happening.branchings ??= []).push(branching);
      if (action.does === "discard") (happening.discards ??= []).push(...action.paths.map((path) => posix.join(folder, path)));
      if (action.does === "remove") (happening.removes ??= []).push(...action.paths.map((path) => posix.join(folder, path)));
    });
    return happening;
  });
}

/** `at` is the place among the events of the command that made the branch. */
export function branchingsIn(events: RecordedEvent[]): (Branching & { at: number })[] {
  // Following the checkouts means parsing every command.
  if (!events.some((event) => event.type === "exec" && /checkout|switch/.test(event.command))) return [];
  return happeningsOf(events).flatMap(({ event, branchings = [] }) => branchings.map((each) => ({ ...each, at: events.indexOf(event) })));
}

/** Without the commands that ran while the work was in a stash which came back. They say nothing of that work. */
export function withoutStashedRuns(events: RecordedEvent[]): RecordedEvent[] {
  if (
    !events.some((event) =>
      event.type === "git" ? event.operation === "unstash" : event.type === "exec" && event.command.includes("stash"),
    )
  )
    return events;
  const checkouts = new Checkouts();
  const stashed = new Set(
    happeningsOf(events, checkouts).flatMap(({ event, checkout }) =>
      event.type === "exec" && checkouts.wasUnstashed(checkout) ? event : [],
    ),
  );
  return events.filter((event) => event.type !== "exec" || !stashed.has(event));
}
