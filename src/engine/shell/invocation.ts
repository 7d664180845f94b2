import { INCOMPLETE_MARK } from "../../api/events";
import { programName, scriptIn } from "../../platform/programs";
import { splitCommand, type CommandPart } from "../../platform/split-command";

/** A part of a command line, seen through `sudo`, `time`, `npx` and their like. */
export interface Invocation extends CommandPart {
  /** In lower case, with no folder and no `.exe`. Empty for a bare assignment or a keyword such as `done`. */
  program: string;
  args: string[];
  /** The program as written, then its arguments. */
  words: string[];
  /** What it was seen through: keywords, wrappers and assignments. */
  prefix: string[];
  /** `NAME=value`, for this part or, without a program, for the rest of the line. */
  assignments: string[];
}

const ASSIGNMENT = /^(?:\$env:)?[A-Za-z_]\w*=/i;
const KEYWORDS = new Set(["if", "then", "else", "elif", "fi", "while", "until", "do", "done", "{", "}", "!"]);
/** Each with the options that take a value. */
const WRAPPERS = new Map<string, string[]>([
  ["sudo", ["-u", "-g"]],
  ["env", ["-u", "-C"]],
  ["timeout", ["-s", "-k"]],
  ["nice", ["-n"]],
  ["npx", ["-p", "--package"]],
  ...["time", "nohup", "exec", "builtin", "command", "stdbuf", "cross-env", "bunx", "pnpx"].map((name): [string, string[]] => [name, []]),
]);
const RUNNERS = /^(?:(?:npm|pnpm|yarn|bundle) (?:exec|dlx)|(?:uv|poetry|pipenv) run)$/;
/** Programs that run a command somewhere else, or later. */
const REMOTES = /^(?:docker|podman|docker-compose|kubectl|oc|ssh|heroku|npm|xargs)$/;
const DEEPEST_NESTING = 3;

/** The parts of a line in order. `bash -c "…"` gives the parts of its script. */
export function invocationsOf(line: string, depth = 0): Invocation[] {
  return splitCommand(line).flatMap((part) => {
    const invocation = unwrap(part);
    const script = depth < DEEPEST_NESTING ? scriptIn(invocation.words) : undefined;
    const inner = script ? invocationsOf(script, depth + 1) : [];
    if (inner.length === 0) return invocation;
    inner[0] = { ...inner[0], joint: part.joint, assignments: invocation.assignments.concat(inner[0].assignments) };
    return inner;
  });
}

/** Also what runs inside `$(…)`. */
export function everyInvocationOf(line: string, depth = 0): Invocation[] {
  const outer = invocationsOf(line);
  if (depth >= DEEPEST_NESTING) return outer;
  return outer.concat(outer.flatMap(({ nested }) => nested.flatMap((inner) => everyInvocationOf(inner, depth + 1))));
}

/** What `ssh`, `docker exec` and their like may run. Where it starts depends on options that we do not know, so each place is tried. */
export function mayRunRemotely({ program, args }: Invocation): Invocation[] {
  const runs = program === "ssh" || program === "xargs" || args.includes("exec") || args.includes("run");
  if (!REMOTES.test(program) || !runs) return [];
  return args.slice(0, 30).flatMap((arg, at) => {
    const start = arg.includes(" ") ? arg : [programName(arg), ...args.slice(at + 1, at + 30)].join(" ");
    return everyInvocationOf(start.slice(0, 2000));
  });
}

/** The terminal gave only the start of the line, so nobody knows which of its commands the output is from. */
export function isIncomplete(line: string): boolean {
  return line.endsWith(INCOMPLETE_MARK);
}

/** The program and its first arguments, short enough for any pattern to be tried on. Git's subcommand comes right after it. */
export function spelled(invocation: Invocation): string {
  return [
    invocation.program,
    ...taskArguments(invocation)
      .slice(0, 30)
      .map((arg) => arg.slice(0, 120)),
  ].join(" ");
}

/** Its arguments, without the options that git takes before its subcommand. The last word stays, as in `git --version`. */
export function taskArguments({ program, args }: Pick<Invocation, "program" | "args">): string[] {
  if (program !== "git") return args;
  let at = 0;
  while (at < args.length - 1 && args[at].startsWith("-"))
    at += /^(?:-c|--git-dir|--work-tree|--namespace|--config-env)$/i.test(args[at]) ? 2 : 1;
  return args.slice(at);
}

function unwrap({ joint, words: written, reads, writes, input, nested, end }: CommandPart): Invocation {
  // PowerShell allows spaces around the sign.
  const words = written[1] === "=" && /^\$env:\w+$/i.test(written[0]) ? [written.join("")] : written;
  const assignments: string[] = [];
  let at = 0;
  while (at < words.length) {
    if (ASSIGNMENT.test(words[at])) assignments.push(words[at++].replace(/^\$env:/i, ""));
    else if (KEYWORDS.has(words[at]) || (words[at] === "export" && ASSIGNMENT.test(words[at + 1] ?? ""))) at++;
    else {
      const next = afterWrapper(words, at);
      if (next === at) break;
      at = next;
    }
  }
  return {
    joint,
    reads,
    writes,
    input,
    nested,
    end,
    assignments,
    program: programName(words[at] ?? ""),
    args: words.slice(at + 1),
    words: words.slice(at),
    prefix: words.slice(0, at),
  };
}

/** A wrapper with nothing to run, such as a bare `env`, is itself the program. */
function afterWrapper(words: string[], at: number): number {
  const name = programName(words[at]);
  const isRunner = RUNNERS.test(`${name} ${words[at + 1]}`);
  const valued = isRunner ? [] : WRAPPERS.get(name);
  if (!valued || (name === "command" && /^-v$/i.test(words[at + 1]))) return at;
  let next = at + (isRunner ? 2 : 1);
  while (words[next]?.startsWith("-")) next += valued.includes(words[next]) ? 2 : 1;
  if (name === "timeout") next++;
  let program = next;
  while (ASSIGNMENT.test(words[program] ?? "")) program++;
  return program < words.length ? next : at;
}
