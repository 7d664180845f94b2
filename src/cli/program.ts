import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { MODEL_CHOICES } from "../api/settings";
import { causeOf, MemoryError } from "../platform/errors";
import { CommandRun, type Program } from "./command-run";
import { addHook, addImport, addSetup } from "./commands/agents";
import { addBackupAndRestore } from "./commands/backup";
import { addGiven, addHandover, addHookHelpers } from "./commands/delivery";
import { addErase } from "./commands/erase";
import { addFix, addTimeline } from "./commands/history";
import { addLearn, addLessons, addPinAndShare } from "./commands/lessons";
import { addDigest, addIndex } from "./commands/maintenance";
import { addMcp } from "./commands/mcp";
import { addConfirm, addForget, addRemember } from "./commands/notes";
import { addBench, addProfiles } from "./commands/profiles";
import { addInitAndRepair, addObserve, addPauseAndResume } from "./commands/recording";
import { addContext, addGet, addSearch } from "./commands/search";
import { addStatus } from "./commands/status";
import { addWhy } from "./commands/why";
import { examples, printable, warn } from "./output";

const COMMANDS = [
  addInitAndRepair,
  addIndex,
  addSearch,
  addContext,
  addGet,
  addFix,
  addTimeline,
  addWhy,
  addRemember,
  addConfirm,
  addForget,
  addErase,
  addObserve,
  addPauseAndResume,
  addDigest,
  addLearn,
  addLessons,
  addPinAndShare,
  addHandover,
  addGiven,
  addHookHelpers,
  addStatus,
  addBackupAndRestore,
  addProfiles,
  addBench,
  addSetup,
  addImport,
  addMcp,
  addHook,
];

/** Returns the exit code: 0 for success, 1 for failure, 2 for wrong usage. */
export async function runProgram(args: string[], runtimeDir: string): Promise<number> {
  const program = new Command("memory")
    .description("A local memory for you and your coding agents: Markdown in the workspace, found by keyword and by meaning.")
    .version(version, "--version")
    .option("--workspace <dir>", "the workspace (default: the nearest folder upward with a memory, else the git root, else here)")
    .option("--json", "print JSON")
    .option("--profile <name>", "the retrieval profile")
    .option("--model <model>", `${MODEL_CHOICES.join(", ")}, a Hugging Face id or a folder`)
    .option("--now <time>", "an ISO time that stands in for the clock")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      outputError: (message) =>
        warn(
          printable(
            message
              .replace(/^error:/, "memory:")
              .trim()
              .replaceAll("\n", " ")
              .replace(/unknown option '.*'$/, "$&. If it is part of the text, put the text in quotes."),
          ),
        ),
    })
    .addHelpText(
      "after",
      examples('memory remember "The staging database is reset on Mondays"', "memory index", "memory search when is staging wiped"),
    )
    .exitOverride();
  const session = new CommandRun(program, runtimeDir);
  for (const add of COMMANDS) add(program, session);

  try {
    await program.parseAsync(withTextLast(args, program), { from: "user" });
    return session.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    session.progress.clear();
    warn(`memory: ${printable(causeOf(error))}`);
    return error instanceof MemoryError && error.code === "usage" ? 2 : 1;
  } finally {
    await session.close();
  }
}

/** "- a bullet" and "--force is needed" are text, not options, so they go behind `--`, with the words that follow them. */
function withTextLast(args: string[], program: Program): string[] {
  const options = [program, ...program.commands.filter((command) => args.includes(command.name()))].flatMap((command) => command.options);
  const takesValue = (flag: string): boolean => options.some(({ long, required, optional }) => long === flag && (required || optional));
  const isText = (arg: string, at: number): boolean => /^-[^\s=]*\s/.test(arg) && !takesValue(args[at - 1]);
  const first = args.findIndex(isText);
  if (first < 0 || args.includes("--")) return args;
  const goesLast = (arg: string, at: number): boolean =>
    isText(arg, at) || (at > first && !arg.startsWith("-") && !takesValue(args[at - 1]));
  return [...args.filter((arg, at) => !goesLast(arg, at)), "--", ...args.filter(goesLast)];
}
