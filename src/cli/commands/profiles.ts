import { accessSync, constants, existsSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { InvalidArgumentError } from "commander";
import { causeOf, MemoryError } from "../../platform/errors";
import { chartOf } from "../bench/chart";
import { formatReport } from "../bench/format-report";
import { runBench } from "../bench/run-bench";
import type { CommandRun, Program } from "../command-run";
import { wholeNumber } from "../input";
import { examples, table, warnOf } from "../output";

interface Flags {
  chat?: boolean;
  questions?: number;
  chart?: string;
}

export function addBench(program: Program, session: CommandRun): void {
  program
    .command("bench")
    .description("score profiles on labelled questions in a scratch folder; --profile takes names with commas, or all")
    .argument("<dataset>", "LoCoMo's JSON, or a suite with one workspace a line; either may be gzipped")
    .option("--questions <n>", "ask only the first n questions of each workspace", wholeNumber)
    .option("--chat", "use your chat model for the strategies and to answer the questions, under this workspace's daily cap")
    .option("--chart <file.svg>", "also draw the results", chartFile)
    .addHelpText(
      "after",
      examples("memory bench locomo10.json --profile all --chart profiles.svg", "memory bench suite.jsonl.gz --chat --questions 20 --json"),
    )
    .action(async (file: string, { chat, questions, chart }: Flags) => {
      const { readDataset } = await import("../bench/dataset");
      const suites = readDataset(file).map(({ files, queries }) => ({ files, queries: queries.slice(0, questions) }));
      const report = await runBench(suites, session, { chat, now: program.opts<{ now?: string }>().now });
      session.print(report, formatReport);
      if (!session.json) warnOf(report.warnings);
      try {
        if (chart) writeFileSync(chart, chartOf(report, basename(file)));
      } catch (error) {
        throw new MemoryError("storage", `The chart was not saved: ${causeOf(error)}.`);
      }
    });
}

/** Checked now, and not after a long run. The ending also keeps a slip from overwriting the data. */
function chartFile(path: string): string {
  if (!/\.svg$/i.test(path)) throw new InvalidArgumentError("Its name must end in .svg.");
  try {
    if (existsSync(path) && !statSync(path).isFile()) throw new Error("it is not a file");
    accessSync(existsSync(path) ? path : dirname(resolve(path)), constants.W_OK);
  } catch (error) {
    throw new InvalidArgumentError(`It cannot be written: ${causeOf(error)}.`);
  }
  return path;
}

export function addProfiles(program: Program, session: CommandRun): void {
  program
    .command("profiles")
    .description("list the retrieval profiles, and check your own")
    .action(async () => {
      const list = await (await session.open()).profiles();
      session.print(list, ({ profiles }) =>
        table(
          profiles.map(({ name, active, structure, description, leavesOut, path }) => [
            `${active ? "*" : " "} ${name}`,
            structure,
            [description || path, leavesOut].filter(Boolean).join(". "),
          ]),
        ),
      );
      if (!session.json) warnOf(list.warnings);
      if (list.warnings.length > 0) session.exitCode = 1;
    });
}
