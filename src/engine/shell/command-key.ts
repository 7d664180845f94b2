import { posix } from "node:path";
import { invocationsOf, type Invocation } from "./invocation";
import { purposeOf } from "./purpose";

export interface KeyedPart {
  /** The folder it runs in and its words, spelled one way. */
  key: string;
  folder: string;
  invocation: Invocation;
}

const MOVES = /^(?:cd|pushd|set-location|push-location|sl)$/;
/** A line that moves more often than this is a script, and joining its paths would not be linear. */
const LONGEST_FOLDER = 1000;

/** Equal for two spellings of the same command in the same folder. */
export function commandKey(command: string, cwd: string): string {
  return keyedParts(command, cwd)
    .map(({ key }) => key)
    .join(" && ");
}

/** The parts that do the work: no `cd`, no assignments, and none of the filters and `echo`s around a real command. */
export function keyedParts(command: string, cwd: string): KeyedPart[] {
  const parts = everyPart(command, cwd);
  const working = parts.filter(({ invocation }) => purposeOf(invocation) !== "read");
  return working.length > 0 ? working : parts;
}

/** Every program that the line starts. */
export function everyPart(command: string, cwd: string): KeyedPart[] {
  let folder = move(".", cwd);
  const parts: KeyedPart[] = [];
  for (const invocation of invocationsOf(command)) {
    const target = movesTo(invocation);
    if (target !== undefined) folder = move(folder, target);
    else if (invocation.program) parts.push({ key: JSON.stringify([folder, ...spelling(invocation)]), folder, invocation });
  }
  return parts;
}

/** The folder as it is written, if this changes folder. */
export function movesTo({ program, args }: Invocation): string | undefined {
  return MOVES.test(program) ? (args.at(-1) ?? "~") : undefined;
}

function move(folder: string, written: string): string {
  const target = written.slice(0, LONGEST_FOLDER).replaceAll("\\", "/");
  const path = /^(?:[/~]|[a-z]:)/i.test(target) ? posix.normalize(target) : posix.join(folder, target);
  return path.slice(-LONGEST_FOLDER).replace(/(?<=.)\/$/, "");
}

export function spelling({ program, words, args, reads, input }: Invocation): string[] {
  const tidy = (word: string): string => word.replaceAll("\\", "/").replace(/^\.\/(?!\.)/, "");
  const isInstalled = /^(?:[/~]|[a-z]:)|node_modules|venv/i.test(words[0]) || !/[/\\]/.test(words[0]);
  let name = isInstalled ? program.replace(/^(python|pip)3$/, "$1") : tidy(words[0]);
  let rest = args.map(tidy);
  if (name === "python" && rest[0] === "-m" && /^(?:pytest|pip|mypy|ruff)$/.test(rest[1])) [, name, ...rest] = rest;
  if (/^(?:npm|pnpm|yarn)$/.test(name)) {
    rest = rest.filter((word) => !["--", "-s", "--silent"].includes(word));
    if (rest[0] === "run" || rest[0] === "run-script") rest.shift();
    if (rest[0] === "t") rest[0] = "test";
    if (rest[0] === "i") rest[0] = "install";
  }
  return [name, ...rest, ...reads, ...(input ? [input] : [])];
}
