import { withoutGitOptions, type Invocation } from "./invocation";

/** What a git command does to the files that a test would see. `rewrite` brings in another commit, as a pull or a rebase does. `remove` deletes files, new ones too. */
export type GitAction =
  | { does: "switch" | "branch"; to: string }
  | { does: "discard" | "remove"; paths: string[] }
  | { does: "stash" | "unstash" | "rewrite" | "commit" | "nothing" };

/** The words from the subcommand on, without git's own options. Gives nothing for another program. */
export function gitSubcommandOf({ program, args }: Invocation): string[] | undefined {
  // A wrapper that we do not know may stand before it.
  if (program !== "git" && (args[0] !== "git" || /^(?:echo|printf|which|man|grep|rg)$/.test(program))) return undefined;
  return withoutGitOptions(program === "git" ? args : args.slice(1));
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
      return { does: /^(?:pull|merge|rebase|cherry-pick|revert|am|bisect)$/.test(name) ? "rewrite" : "nothing" };
  }
}
