import { SKIPPED } from "../../api/events";
import { COMMAND_NAMES } from "../../api/names";
import { DEFAULT_FOLDER } from "../../api/settings";
import { movesTo } from "../../platform/folder-moves";
import { posixName, programName, SCRIPT_RUNNERS, VIEWERS } from "../../platform/programs";
import { KNOWLEDGE_FOLDER, LAYER_FOLDERS } from "../../workspace/memory-folder";
import { mayPrintTrackedFiles } from "./git-command";
import { everyInvocationOf, taskArguments, type Invocation } from "./invocation";
import { fileOperandsOf, filesViewed, purposeOf } from "./purpose";

const OUR_COMMANDS = new Set<string>(COMMAND_NAMES);
const OUR_PROGRAM = /^(?:workspace-)?memory(?:@[\w.]+|\.ps1)?$/;

/** `folder` is the memory folder, relative to the workspace. */
export function reasonToSkip(command: string, ignore: string[], folder = DEFAULT_FOLDER): "private" | "navigation" | "recall" | undefined {
  if (command.trim() === "") return "navigation";
  if (command.startsWith(" ")) return SKIPPED.private;
  const invocations = everyInvocationOf(command);
  if (invocations.some(callsMemory) || viewsMemory(invocations, folder)) return "recall";
  const prefixes = ignore.map((item) => item.trim().toLowerCase().split(/\s+/));
  const isIgnored = (invocation: Invocation): boolean => {
    const { program, joint, writes, assignments } = invocation;
    if (!program) return assignments.length === 0;
    // What follows a pipe only filters, unless it acts, as in `ls | xargs rm`.
    if (joint === "|" && purposeOf(invocation) !== "change") return true;
    const words = [posixName(program), ...taskArguments(invocation)];
    const startsWith = ([first, ...rest]: string[]): boolean =>
      [words[0], program].includes(programName(first)) && rest.every((word, at) => word === words[at + 1]?.toLowerCase());
    return writes.length === 0 && prefixes.some(startsWith);
  };
  return invocations.every(isIgnored) ? "navigation" : undefined;
}

function callsMemory({ program, args }: Invocation): boolean {
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const launcher = program === "node" ? "cli.js" : SCRIPT_RUNNERS.has(program) || program === "bun" ? "memory" : undefined;
  if (launcher && operands[0] === "run") operands.shift();
  const isOurs = launcher
    ? [launcher, "memory"].includes(programName(operands.shift() ?? ""))
    : OUR_PROGRAM.test(program) || program === "cli.js";
  // The values of global options may come before the command.
  return isOurs && operands.slice(0, 3).some((operand) => OUR_COMMANDS.has(operand));
}

function viewsMemory(invocations: Invocation[], folder: string): boolean {
  const name = folder.replaceAll("\\", "/").replace(/^\.\/|\/$/g, "");
  const isInside = (written: string): boolean => {
    const path = `/${written.replaceAll("\\", "/")}/`;
    const at = path.indexOf(`/${name}/`);
    // Further down, it may be source code that shares the name, as in `src/memory/pool.c`.
    const rest = path.slice(at + name.length + 2);
    const looksLikeOurs = rest.endsWith(".md/") || [...LAYER_FOLDERS, KNOWLEDGE_FOLDER].some((own) => rest.startsWith(`${own}/`));
    return at >= 0 && (looksLikeOurs || /^[./]*$/.test(path.slice(0, at)));
  };
  let entered = false;
  return invocations.some((invocation) => {
    const { program, args, words, writes, joint } = invocation;
    if (movesTo(words) !== undefined || /^(?:find|get-childitem|gci)$/.test(program)) entered = fileOperandsOf(invocation).some(isInside);
    const [subcommand, ...rest] = taskArguments(invocation);
    if (mayPrintTrackedFiles(invocation) && purposeOf(invocation) === "read")
      return fileOperandsOf({ program: subcommand, args: rest }).some(isInside);
    if (entered && (program === "xargs" || args.includes("-exec"))) return args.some((arg) => VIEWERS.has(arg));
    if (!VIEWERS.has(program)) return false;
    return (entered && joint !== "|") || [...filesViewed(invocation), ...writes].some(isInside);
  });
}
