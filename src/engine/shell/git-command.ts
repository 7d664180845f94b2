import type { GitEvent, MemoryEvent } from "../../api/events";
import { ECHOERS, GREPS } from "../../platform/programs";
import { everyInvocationOf, spelled, taskArguments, type Invocation } from "./invocation";

/** What a git command does to the files that a test would see. `rewrite` brings in another commit, as a pull or a rebase does. `remove` deletes files, new ones too. */
export type GitAction =
  | { does: "switch" | "branch"; to: string }
  | { does: "discard" | "remove"; paths: string[] }
  | { does: "stash" | "unstash" | "rewrite" | "commit" | "nothing" };

type Operation = GitEvent["operation"];

/** A record calls each of them a merge. */
const MERGING = /^(?:merge|cherry-pick|revert|am)$/;
/** The others that may alter files or settings. */
const CHANGING = /^(?:checkout|switch|pull|rebase|fetch|reset|restore|stash|clean|apply|submodule|config|remote|lfs|init|rm|mv)$/;
/** Anywhere in the command, as in `range-diff` and `submodule foreach git show`: a miss would keep a secret. */
const PRINTS_FILES = /\b(?:show|diff|log|blame|annotate|grep|cat-file|whatchanged|format-patch)\b/;

export function changesRepository(invocation: Invocation): boolean {
  const [name] = taskArguments(invocation);
  return invocation.program === "git" && (MERGING.test(name) || CHANGING.test(name));
}

export function mayPrintTrackedFiles(invocation: Invocation): boolean {
  return invocation.program === "git" && PRINTS_FILES.test(spelled(invocation));
}

/** Git answers a commit with `[main 3a58bb1] Subject`. */
export function committedSubjectsIn(output: string): string[] {
  return Array.from(output.matchAll(/^\[.+? [\da-f]{7,}\] (.+)/gm), ([, subject]) => subject);
}

/** The words from the subcommand on, without git's own options. Gives nothing for another program. */
function gitSubcommandOf({ program, args }: Invocation): string[] | undefined {
  // A wrapper that we do not know may stand before it.
  if (program !== "git" && (args[0] !== "git" || ECHOERS.has(program) || GREPS.has(program) || /^(?:which|man)$/.test(program)))
    return undefined;
  return taskArguments({ program: "git", args: program === "git" ? args : args.slice(1) });
}

/** Gives nothing for another program. `isPath` settles whether `git checkout x` names a file or a branch. */
export function gitActionOf(invocation: Invocation, isPath: (word: string) => boolean = () => false): GitAction | undefined {
  const words = gitSubcommandOf(invocation);
  if (!words) return undefined;
  const [name, ...rest] = words;
  const operands = rest.filter((word) => word === "-" || !word.startsWith("-"));
  const has = (option: RegExp): boolean => rest.some((word) => option.test(word));
  const looksLikePath = (word: string): boolean => /^\.\.?$|\/$|\*|\.[a-z]\w*$/i.test(word) || isPath(word);
  switch (name) {
    case "checkout":
    case "switch": {
      if (has(/^-[a-z]*[bc]$|^--create$/i)) return { does: operands.length > 1 ? "switch" : "branch", to: operands[0] };
      const paths = rest.includes("--") ? rest.slice(rest.indexOf("--") + 1) : name === "checkout" ? operands.filter(looksLikePath) : [];
      if (paths.length === 0) return operands.length > 0 ? { does: "switch", to: operands[0] } : { does: "nothing" };
      return operands.length > paths.length && operands[0] !== "HEAD" ? { does: "rewrite" } : { does: "discard", paths };
    }
    case "restore":
      if (has(/^(?:-s|--source)/)) return { does: "rewrite" };
      return has(/^(?:-S|--staged)$/) && !has(/^(?:-W|--worktree)$/) ? { does: "nothing" } : { does: "discard", paths: operands };
    case "reset":
      if (!has(/^--(?:hard|keep|merge)$/)) return { does: "nothing" };
      return operands.every((word) => word === "HEAD") ? { does: "discard", paths: ["."] } : { does: "rewrite" };
    case "clean":
      // With `-X` or an exclusion, a new file may well stay.
      if (!has(/^-[a-zA-Z]*f|^--force$/) || has(/^-[a-zA-Z]*[nXei]|^--(?:dry-run|exclude|interactive)/)) return { does: "nothing" };
      return { does: "remove", paths: operands.length > 0 ? operands : ["."] };
    case "rm":
      return has(/^-[a-z]*n|^--(?:dry-run|cached)$/) ? { does: "nothing" } : { does: "remove", paths: operands };
    case "stash":
      if (/^(?:list|show|drop|clear)$/.test(rest[0])) return { does: "nothing" };
      return { does: /^(?:pop|apply|branch)$/.test(operands[0]) ? "unstash" : "stash" };
    case "commit":
      return { does: "commit" };
    default:
      return { does: MERGING.test(name) || /^(?:pull|rebase|bisect)$/.test(name) ? "rewrite" : "nothing" };
  }
}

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
  const operation = name === "checkout" ? undefined : operationOf(name);
  if (operation === "pull") return ["pull", "merge"];
  return operation ? [operation, ...ending] : [];
}

/** What a record calls the work of a subcommand that moves `HEAD`. The reflog goes by the same names. */
export function operationOf(subcommand: string): Operation | undefined {
  if (subcommand === "checkout") return "switch";
  return MERGING.test(subcommand) ? "merge" : (["commit", "reset", "pull", "rebase"] as const).find((name) => name === subcommand);
}
