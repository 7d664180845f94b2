import { isRooted, movesTo, pathFrom } from "../../platform/folder-moves";
import { parseJson } from "../../platform/json";
import { SCRIPT_RUNNERS } from "../../platform/programs";
import { splitCommand, type CommandPart } from "../../platform/split-command";
import { invocationsOf, type Invocation } from "./invocation";
import { purposeOf } from "./purpose";

export interface KeyedPart {
  /** The folder it runs in and its words, spelled one way. */
  key: string;
  folder: string;
  invocation: Invocation;
}

/** Equal for two spellings of the same command in the same folder. */
export function commandKey(command: string, cwd: string): string {
  return keyOfParts(keyedParts(command, cwd));
}

export function keyOfParts(parts: KeyedPart[]): string {
  return parts.map(({ key }) => key).join(" && ");
}

/** The key of each part. */
export function splitKey(key: string): string[] {
  return key.split(/(?<="\]) && (?=\[")/);
}

/** What the key of one part was made from. */
export function readKey(part: string): { folder: string; words: string[] } {
  const [folder, ...words] = (parseJson(part) as string[] | undefined) ?? [];
  return { folder, words };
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
    const target = movesTo(invocation.words);
    if (target !== undefined) folder = move(folder, target);
    else if (invocation.program) parts.push({ key: JSON.stringify([folder, ...spelling(invocation)]), folder, invocation });
  }
  return parts;
}

function move(folder: string, written: string): string {
  return pathFrom(folder, written).replace(/(?<=.)\/$/, "");
}

export function spelling({ program, words, args, reads, input }: Invocation): string[] {
  const tidy = (word: string): string => word.replaceAll("\\", "/").replace(/^\.\/(?!\.)/, "");
  const isInstalled = isRooted(words[0]) || /node_modules|venv/i.test(words[0]) || !/[/\\]/.test(words[0]);
  let name = isInstalled ? program.replace(/^(python|pip)3$/, "$1") : tidy(words[0]);
  let rest = args.map(tidy);
  if (name === "python" && rest[0] === "-m" && /^(?:pytest|pip|mypy|ruff)$/.test(rest[1])) [, name, ...rest] = rest;
  if (SCRIPT_RUNNERS.has(name)) {
    rest = rest.filter((word) => !["--", "-s", "--silent"].includes(word));
    if (rest[0] === "run" || rest[0] === "run-script") rest.shift();
    if (rest[0] === "t") rest[0] = "test";
    if (rest[0] === "i") rest[0] = "install";
  }
  return [name, ...rest, ...reads, ...(input ? [input] : [])];
}

/** Each command of a line as it was written, without redirections. */
export function partsOf(line: string): string[] {
  return splitCommand(line).map(({ words }) => words.join(" "));
}

/** Whether a line has these very parts in a row, with the same joints and input. Where their output goes makes no difference. */
export function runsCommand(line: string, command: string): boolean {
  const spelt = ({ joint, words, reads, input }: CommandPart): string => joint + JSON.stringify([words, reads, input]);
  const [ran, wanted] = [line, command].map((each) => splitCommand(each).map(spelt).join("").replace(/^;/, ""));
  return wanted !== "" && ran.includes(wanted);
}

/** The program and its task, by which a rule is tied to a command. A rule must not be missed, so this is as wide as `git push`. */
export function firstWordsOf(command: string): string {
  const words = command.trim().split(/\s+/);
  return words.slice(0, /^(?:run|-m)$/.test(words[1] ?? "") ? 3 : 2).join(" ");
}

/** The command that a code span starts with, if it is no piece of code or path. A note that only mentions one is tied to all its plain words. */
export function commandIn(span: string): string | undefined {
  return /^[\w./-]+(?: -m)?(?: [a-z][\w:-]*){1,2}(?= |$)/.exec(span)?.[0];
}
