import { findPastSessions } from "../../agents/import/past-sessions";
import type { CaptureStatus, MemoryEvent, Observed, RecordingState } from "../../api/events";
import { describeFound } from "../../api/found-text";
import { describeRecording } from "../../api/labels";
import { formatBytes, LIMITS } from "../../api/limits";
import { parseJson } from "../../platform/json";
import { count } from "../../platform/strings";
import type { CommandRun, Program } from "../command-run";
import { inputLines } from "../input";
import { examples, printable, warn } from "../output";

async function importOffers(workspace: string): Promise<string[]> {
  const past = await findPastSessions(workspace);
  if (past.length === 0) return ["If an agent has worked here before, `memory import HOST` brings in its past sessions."];
  return past.map(
    ({ host, title, files }) => `${title} has past sessions here, in ${count(files, "file")}. \`memory import ${host}\` brings them in.`,
  );
}

export function addInitAndRepair(program: Program, session: CommandRun): void {
  program
    .command("init")
    .description("create the memory folder, and agree to recording in this clone")
    .action(async () => {
      const memory = await session.open();
      const result = await memory.init();
      await memory.setRecording("agree");
      const offers = session.json ? [] : await importOffers(session.workspace);
      session.print(result, ({ path, created, existed, found, note }) =>
        [
          created.length === 0
            ? `${path}/ is already a memory.`
            : `${note ?? (existed ? `${path}/ is already a memory.` : `Created ${path}/.`)}\nPut Markdown notes there or use \`memory remember\`, then run \`memory index\`. What you write in ${path}/MEMORY.md opens every context.\nThe editor may now record commands and edits here, on this machine only. \`memory pause\` stops that.`,
          printable(describeFound(found) ?? ""),
          ...offers,
        ]
          .filter(Boolean)
          .join("\n"),
      );
      await session.warnOfDocker();
    });
  program
    .command("repair")
    .description("move the memory out of a folder that also holds the project's own files")
    .action(async () => {
      const moved = await (await session.open()).repair();
      session.print({ moved }, () =>
        moved
          ? printable(
              `Moved ${count(moved.files, "file")} from ${moved.from}/ to ${moved.to}/. \`git status\` now shows any of your files that were hidden.\nReload the editor's window, and start running agents again.`,
            )
          : "The memory has its folder to itself. Nothing to change.",
      );
    });
}

export function addPauseAndResume(program: Program, session: CommandRun): void {
  for (const [change, description] of [
    ["pause", "stop recording here, in the editor and everywhere else"],
    ["resume", "start recording again"],
  ] as const) {
    program
      .command(change)
      .description(description)
      .action(async () => {
        session.print(await (await session.open()).setRecording(change), (status) => `Recording is ${formatRecording(status)}`);
        if (change === "resume") await session.warnOfDocker();
      });
  }
}

const HOW_TO_RECORD: Partial<Record<RecordingState, string>> = {
  paused: " `memory resume` starts it again.",
  unasked: " `memory init` agrees to it for this clone.",
  declined: " `memory resume` starts it.",
};

export function formatRecording(status: CaptureStatus): string {
  return `${describeRecording(status)}.${HOW_TO_RECORD[status.state] ?? ""}`;
}

type Totals = Omit<Observed, "errors"> & { errors: { line: number; message: string }[] };

export function addObserve(program: Program, session: CommandRun): void {
  program
    .command("observe")
    .description("record events, one JSON object a line on stdin; this agrees to recording in this clone")
    .addHelpText(
      "after",
      examples(`echo '{"type":"exec","command":"npm test","exitCode":1,"output":"Error: pool timeout"}' | memory observe`),
    )
    .action(async () => {
      const memory = await session.open();
      await memory.setRecording("agree");
      await session.warnOfDocker();
      const totals: Totals = { recorded: 0, skipped: 0, reasons: {}, errors: [] };
      const refuse = (line: number, message: string): void => {
        totals.errors.push({ line, message });
        warn(printable(`memory: line ${line}: ${message}`));
      };
      for await (const lines of inputLines(LIMITS.eventBytes)) {
        const parsed = lines.flatMap((line) => parse(line.text).map((each) => ({ number: line.number, ...each })));
        const [valid, broken] = [parsed.filter(({ problem }) => !problem), parsed.filter(({ problem }) => problem)];
        const { recorded, skipped, reasons, errors } = await memory.observe(valid.map(({ event }) => event as MemoryEvent));
        for (const { number, problem } of broken) refuse(number, problem as string);
        for (const { index, message } of errors) refuse(valid[index].number, message);
        totals.recorded += recorded;
        totals.skipped += skipped + broken.length;
        for (const [reason, amount] of [...Object.entries(reasons), ...broken.map(() => ["invalid", 1] as const)])
          totals.reasons[reason] = (totals.reasons[reason] ?? 0) + amount;
      }
      session.print(totals, ({ recorded, skipped, reasons }) => {
        const why = Object.entries(reasons).map(([reason, amount]) => `${reason}: ${amount}`);
        return `Recorded ${count(recorded, "event")}.${skipped > 0 ? ` Skipped ${skipped} (${why.join(", ")}).` : ""}`;
      });
      // A stream with some good lines has done its job, and a retry would record them twice.
      if (totals.errors.length > 0 && totals.errors.length === totals.recorded + totals.skipped) session.exitCode = 1;
    });
}

/** A line may hold a list, as PowerShell's `ConvertTo-Json -Compress` makes of several events. */
function parse(text: string | undefined): { event?: unknown; problem?: string }[] {
  if (text === undefined) return [{ problem: `The event is over the limit of ${formatBytes(LIMITS.eventBytes)}.` }];
  const value = parseJson(text);
  if (value === undefined) return [{ problem: "It is not JSON. Each event is one object on one line." }];
  return [value].flat().map((event) => ({ event }));
}
