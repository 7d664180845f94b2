import { resolve } from "node:path";
import { hostNamed } from "../../agents/hosts/all";
import { importHistory } from "../../agents/import/import-history";
import { carryOut, describeOutcome } from "../../agents/setup/connect";
import { commitWarning, configDiffOf, otherCreations, planSetup } from "../../agents/setup/setup";
import { HOST_NAMES } from "../../api/names";
import { forUser } from "../../agents/hosts/user-level";
import { describeImport } from "../../agents/import/imported";
import { IMPORT_SOURCES, sourceNamed } from "../../agents/import/sources";
import { chooseLearning } from "../../agents/setup/learning-choice";
import { AGENT_PROVIDERS, isAgentProvider } from "../../api/chat-model";
import { MemoryError } from "../../platform/errors";
import type { CommandRun, Program } from "../command-run";
import { offerLearning, tellOfLearning } from "../offer-learning";
import { colors, examples, printable, warn, warnOf } from "../output";
import { learningHint } from "./lessons";

interface SetupFlags {
  user?: boolean;
  dryRun?: boolean;
  remove?: boolean;
  learn?: boolean;
}

export function addSetup(program: Program, session: CommandRun): void {
  program
    .command("setup")
    .description("connect an agent: give it the memory tools, and agree to recording its work in this clone")
    .argument("<host>", HOST_NAMES.join(", "))
    .option("--user", "connect it for all your projects instead; it records only in those where you agree")
    .option("--dry-run", "show the change, and write nothing")
    .option("--remove", "undo it")
    .option("--learn", "also have this agent learn lessons in the background, which sends it masked sessions")
    .option("--no-learn", "turn background learning off")
    .addHelpText("after", examples("memory setup claude-code", "memory setup codex --user --dry-run", "memory setup cursor --remove"))
    .action((host: string, flags: SetupFlags) => setUp(session, host, flags));
}

async function setUp(session: CommandRun, name: string, flags: SetupFlags): Promise<void> {
  const { user = false, dryRun = false, remove = false, learn } = flags;
  const host = user ? forUser(hostNamed(name)) : hostNamed(name);
  if (learn && remove) throw new MemoryError("usage", "Give --learn or --remove, but not both.");
  if (learn && !isAgentProvider(host.name))
    throw new MemoryError("usage", `${host.title} cannot be run in the background. --learn works with ${AGENT_PROVIDERS.join(", ")}.`);
  const plan = await planSetup(session.workspace, host, remove);
  const opened = remove ? undefined : await session.open(user ? { flags: { enabled: true } } : {});
  const alsoCreates = opened ? await otherCreations(plan, () => opened.places()) : [];
  const recording = dryRun ? undefined : await carryOut(plan, { runtime: process.execPath, runtimeDir: session.runtimeDir }, opened);
  const settings = await opened?.settings();
  if (learn !== undefined && !dryRun) await chooseLearning(learn && isAgentProvider(host.name) ? host.name : "none");
  const learning = learn === undefined || dryRun ? settings?.["llm.provider"] : learn ? host.name : "none";
  const files = plan.changes.map((change) => ({
    path: change.path,
    action: change.before === undefined ? "create" : change.after === undefined ? "delete" : "edit",
    diff: configDiffOf(change),
  }));
  const outcome = dryRun
    ? `This was a dry run, so nothing was written.${files.length > 0 ? "" : " There is nothing to change."}`
    : describeOutcome(plan, recording);
  const others = alsoCreates.map(({ path, holds }) => printable(`Also ${dryRun ? "to be " : ""}created: ${path} for ${holds}.`));
  session.print({ host: host.name, dryRun, files, alsoCreates, committable: plan.committable, recording, learning }, () =>
    [...files.map(({ diff }) => colored(diff)), ...others, outcome].join("\n"),
  );
  if (!session.json && files.length > 0 && plan.committable.length > 0) warn(`warning: ${commitWarning(plan.committable)}`);
  if (!user) await session.warnOfDocker();
  if (learn === false && !dryRun && !session.json) warn("Background learning is off, in every workspace.");
  if (!settings || !isAgentProvider(host.name)) return;
  if (learn) tellOfLearning(host.name, settings, session.workspace, dryRun);
  else if (learn === undefined && !dryRun && !session.json) await offerLearning(host.name, settings, session.workspace);
}

function colored(diff: string): string {
  return printable(diff.replaceAll("\r\n", "\n")).replace(/^[-+].*/gm, (line) =>
    line.startsWith("+") ? colors.green(line) : colors.red(line),
  );
}

/** Only for the help. scripts/build/entries/cli.js hands a hook to its own bundle before the program is loaded. */
export function addHook(program: Program): void {
  program
    .command("hook")
    .description("record one event of an agent, from the JSON on stdin; `memory setup` tells the agent to run this")
    .argument("<host>", HOST_NAMES.join(", "))
    .addHelpText("after", examples("memory hook claude-code < event.json"));
}

export function addImport(program: Program, session: CommandRun): void {
  program
    .command("import")
    .description("record an agent's past sessions and digest them; this agrees to recording in this clone")
    .argument("<host>", IMPORT_SOURCES.map(({ name }) => name).join(", "))
    .argument("[paths...]", "transcripts, plain or .gz, or folders of them; by default, this workspace's sessions")
    .option("--mine", "take these SpecStory files as your own, though git does not show that they were made here")
    .addHelpText("after", examples("memory import claude-code", "memory import codex ~/backup/sessions", "memory import specstory"))
    .action(async (name: string, paths: string[], { mine }: { mine?: boolean }) => {
      const request = { host: sourceNamed(name).name, mine, paths: paths.map((path) => resolve(path)) };
      const memory = await session.open();
      const imported = await importHistory(memory, request, {
        workspace: session.workspace,
        onProgress: (progress) => session.progress.show(progress),
      });
      const hint = session.json || imported.recorded === 0 ? undefined : await learningHint(memory);
      session.print(imported, ({ found, recorded, notes }) => {
        const insights = found && recorded + notes > 0 ? found.insights : [];
        return [
          ...describeImport(imported),
          ...insights.map((each) => `  see ${colors.cyan(printable(each))}`),
          ...(hint ? [hint] : []),
        ].join("\n");
      });
      warnOf(imported.warnings);
      await session.warnOfDocker();
    });
}
