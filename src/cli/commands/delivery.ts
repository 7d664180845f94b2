import { json } from "node:stream/consumers";
import type { FixLeads } from "../../api/archive";
import { NO_HANDOVER, occasionOf, describeReader, type ShownReceipt } from "../../api/delivery";
import { minuteOf } from "../../api/labels";
import { USUAL_LIMITS } from "../../api/limits";
import { localDay } from "../../platform/local-time";
import { count } from "../../platform/strings";
import type { CommandRun, Program } from "../command-run";
import { wholeNumber } from "../input";
import { colors, examples, printable } from "../output";

/** A playbook has dozens of lines. */
const MOST_LISTED = 5;

export function addGiven(program: Program, session: CommandRun): void {
  program
    .command("given")
    .description("show what hooks have given to agents, newest first")
    .option("--session <id>", "only that session, with every line")
    .option("--limit <n>", `the latest this many (default: ${USUAL_LIMITS.given})`, wholeNumber)
    .addHelpText("after", examples("memory given", "memory given --limit 1 --json"))
    .action(async (request: { session?: string; limit?: number }) => {
      const most = request.session === undefined ? MOST_LISTED : Infinity;
      session.print(
        { given: await (await session.open()).given(request) },
        ({ given }) =>
          given.map((receipt) => formatReceipt(receipt, most)).join("\n\n") ||
          `No hook has given anything ${request.session === undefined ? "yet" : "to that session"}.`,
      );
    });
}

/** A hook starts these for work that it must not load itself. */
export function addHookHelpers(program: Program, session: CommandRun): void {
  program
    .command("prepare-notes", { hidden: true })
    .option("--digest")
    .action(async (request: { digest?: boolean }) => session.print(await (await session.open()).prepareNotes(request), () => ""));
  program.command("look-up-fix", { hidden: true }).action(async () => {
    const asked = (await json(process.stdin)) as { error: string; session?: string; found?: FixLeads };
    session.print(await (await session.open()).fix(asked.error, asked.session, asked.found), () => "");
  });
}

export function addHandover(program: Program, session: CommandRun): void {
  program
    .command("handover")
    .description("show where the last session stopped: its task, what is left, and what is not committed")
    .addHelpText("after", examples("memory handover", "memory handover --json"))
    .action(async () => session.print(await (await session.open()).handover(), ({ text }) => text || NO_HANDOVER));
}

function formatReceipt(receipt: ShownReceipt, most: number): string {
  const { time, agent, session, subagent, characters, items } = receipt;
  const when = new Date(time);
  const details = [`${localDay(when)} ${minuteOf(when)}`, count(characters, "character"), ...(session ? [`session ${session}`] : [])];
  return [
    `${colors.bold(occasionOf(receipt))}, to ${printable(describeReader({ agent, subagent }))}  ${colors.dim(printable(details.join(" · ")))}`,
    ...items
      .slice(0, most)
      .map(({ id, text }) => `  ${colors.dim(printable(id))}  ${text ? printable(text) : colors.dim("Not in this memory now.")}`),
    ...(items.length > most ? [colors.dim(`  and ${items.length - most} more`)] : []),
  ].join("\n");
}
