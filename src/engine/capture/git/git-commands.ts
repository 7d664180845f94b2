import type { GitEvent, MemoryEvent } from "../../../api/events";
import { gitActionOf, gitSubcommandOf } from "../../shell/git-command";
import { everyInvocationOf, type Invocation } from "../../shell/invocation";

type Operation = GitEvent["operation"];

/** Whether an event is a command that may have made git do this. */
export function asksFor(event: MemoryEvent, operation: Operation): boolean {
  if (event.type !== "exec" || !/\b(git|gh)\b/.test(event.command)) return false;
  return everyInvocationOf(event.command).some((invocation) => operationsOf(invocation).includes(operation));
}

function operationsOf(invocation: Invocation): Operation[] {
  const { program, args } = invocation;
  const [name, first] = program === "gh" && args[0] === "pr" ? args.slice(1) : (gitSubcommandOf(invocation) ?? []);
  const ending: Operation[] = first === "--abort" ? ["reset"] : first === "--continue" ? ["commit"] : [];
  // A branch such as `release/1.x` looks like a file, and here git is known to have switched.
  const does = name === "checkout" && !args.includes("--") ? "switch" : gitActionOf(invocation)?.does;
  if (does === "switch" || does === "stash" || does === "unstash") return [does];
  if (does === "branch") return ["switch"];
  switch (name) {
    case "pull":
      return ["pull", "merge"];
    case "merge":
    case "cherry-pick":
    case "revert":
    case "am":
      return ["merge", ...ending];
    case "rebase":
      return ["rebase", ...ending];
    case "reset":
    case "commit":
      return [name];
    default:
      return [];
  }
}
