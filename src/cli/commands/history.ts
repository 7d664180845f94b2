import type { Fix, FixResult, Timeline, TimelineRequest } from "../../api/archive";
import { flakeText, wordingOfFix } from "../../api/fix-wording";
import { cautionsOn, minuteOfItem, tagged } from "../../api/labels";
import { LIMITS, USUAL_LIMITS } from "../../api/limits";
import { MemoryError } from "../../platform/errors";
import { localDay } from "../../platform/local-time";
import type { CommandRun, Program } from "../command-run";
import { textFrom, wholeNumber } from "../input";
import { colors, examples, printable, warn } from "../output";

export function addFix(program: Program, session: CommandRun): void {
  program
    .command("fix")
    .description("show what fixed this error before")
    .argument("[error...]", "the error's text, or - to read it from stdin")
    .option("--session <id>", "your session, for memory.isolateBySession")
    .option("--wrong <id>", "mark a fix as wrong, so that it is no longer offered")
    .option("--undo", "with --wrong, take the mark back")
    .addHelpText("after", examples('memory fix "Error: pool timeout after 5000 ms"', "npm test 2>&1 | memory fix -"))
    .action(async (words: string[], { wrong: id, undo, session: own }: { wrong?: string; undo?: boolean; session?: string }) => {
      if ((id === undefined) === (words.length === 0) || (undo && id === undefined))
        throw new MemoryError("usage", "Give either the text of an error, or --wrong with a fix's id.");
      const memory = await session.open();
      if (id !== undefined) {
        return session.print(await memory.markFix({ id, wrong: !undo }), (marked) =>
          marked.wrong ? `Marked ${marked.id} as wrong.` : `${marked.id} will be offered again.`,
        );
      }
      const result = await memory.fix(await textFrom(words, LIMITS.eventBytes), own);
      session.print(result, formatFixes);
      if (!session.json && result.fixes.length + result.flaky.length === 0)
        warn("No proven fix is known for this error. `memory search` also looks in the notes.");
    });
}

function formatFixes({ fixes, flaky }: FixResult): string {
  return [...fixes.map(formatFix), ...flaky.map((flake) => colors.yellow(printable(flakeText(flake))))].join("\n\n");
}

function formatFix(fix: Fix): string {
  const { id, command, error, diffs, steps, agent, source, proof } = fix;
  const { day, ending, caveats } = wordingOfFix(fix);
  const indented = (text: string): string[] =>
    printable(text)
      .split("\n")
      .filter(Boolean)
      .map((line) => `   ${line}`);
  const coloured = (line: string): string => (line[3] === "+" ? colors.green(line) : line[3] === "-" ? colors.red(line) : colors.dim(line));
  return [
    `${colors.bold(printable(command))} failed  ${colors.dim(printable(`${id} · ${day} · ${agent} · ${source}`))}`,
    ...indented(error),
    ...diffs.flatMap(({ path, diff }) => [`Changed ${colors.cyan(printable(path))}`, ...indented(diff).map(coloured)]),
    ...steps.map((step) => `Ran ${colors.bold(printable(step))}`),
    ...caveats.map(colors.yellow),
    `${ending}  ${colors.dim(printable(proof))}`,
  ].join("\n");
}

export function addTimeline(program: Program, session: CommandRun): void {
  program
    .command("timeline")
    .description("show what happened, in order: commands, edits, fixes and dated notes")
    .option("--since <time>", "a date (2026-02-11), a span (7d, 12h) or words (yesterday)")
    .option("--until <time>", "the same; a day counts to its end")
    .option("--file <path>", "only what changed or named this file")
    .option("--limit <n>", `the latest this many (default: ${USUAL_LIMITS.timeline})`, wholeNumber)
    .addHelpText("after", examples("memory timeline --since yesterday", "memory timeline --file src/pool.ts"))
    .action(async ({ file, ...request }: TimelineRequest) => {
      session.print(await (await session.open()).timeline({ ...request, file: file && session.locate(file) }), formatTimeline);
    });
}

function formatTimeline({ items, earlier }: Timeline): string {
  if (items.length === 0) return "Nothing is recorded for that.";
  const days = items.map(({ time }) => localDay(new Date(time)));
  const lines = items.flatMap((item, at) => {
    const { kind, agent, path, startLine } = item;
    const text = tagged(cautionsOn(item), item.text);
    const paint = kind === "failure" ? colors.red : kind === "fix" ? colors.green : String;
    const place = kind === "note" || kind === "record" || kind === "fix" ? `  ${colors.dim(printable(`${path}:${startLine}`))}` : "";
    const line = `  ${colors.dim(minuteOfItem(item).padEnd(5))}  ${printable(agent ?? "note").padEnd(6)}  ${paint(printable(text))}${place}`;
    return days[at] === days[at - 1] ? [line] : [colors.bold(days[at]), line];
  });
  return [...(earlier ? [colors.dim(`Earlier items are left out. To see them, use --until ${earlier}`)] : []), ...lines].join("\n");
}
