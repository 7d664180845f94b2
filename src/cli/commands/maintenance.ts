import type { Digested } from "../../api/archive";
import type { IndexResult, Memory } from "../../api/memory";
import { count } from "../../platform/strings";
import type { CommandRun, Program } from "../command-run";
import { colors, describeMode, examples, printable, warn, warnOf } from "../output";

export function addIndex(program: Program, session: CommandRun): void {
  program
    .command("index")
    .description("bring the index up to date, downloading the model the first time")
    .option("--rebuild", "read every note again; vectors of unchanged text are kept")
    .option("--watch", "keep following the files until interrupted")
    .addHelpText("after", examples("memory index", "memory index --model multilingual", "memory index --watch"))
    .action(async ({ rebuild, watch }: { rebuild?: boolean; watch?: boolean }) => {
      let onChange = (): void => {};
      const memory = await session.open({ watch, onNotice: ({ type }) => type === "changed" && onChange() });
      const interrupted = interruption();
      void interrupted.then(() => (watch ? memory.close() : memory.cancel()));
      const result = await memory.index({ rebuild });
      report(session, result);
      if (!watch) return;
      warn("Watching for changes. Press Ctrl+C to stop.");
      onChange = reportChanges(session, memory, result);
      await interrupted;
    });
}

/** The first signal lets the work wind down and release its locks. A second one ends it at once. */
function interruption(): Promise<void> {
  let signals = 0;
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => (++signals > 1 ? process.exit(1) : resolve()));
  });
}

function report(session: CommandRun, result: IndexResult, alreadyShown = ""): void {
  session.print(result, ({ files, entries, embedded }) => {
    const summary = `${count(entries, "entry", "entries")} in ${count(files, "file")}${embedded > 0 ? `, ${embedded.toLocaleString("en")} newly embedded` : ""}.`;
    return entries === 0 ? `${summary} \`memory remember\` writes a first note.` : `${summary} Search works ${describeMode(result)}`;
  });
  warnOf(result.warnings.filter((warning) => !alreadyShown.includes(JSON.stringify(warning))));
}

/** Prints a line whenever the work has settled on something new. */
function reportChanges(session: CommandRun, memory: Memory, first: IndexResult): () => void {
  let last = { summary: JSON.stringify([first.files, first.entries, first.mode, first.warnings]), embedded: first.embedded };
  const look = async (): Promise<void> => {
    const { files, entries, mode, reason, warnings, model, progress } = await memory.status();
    const now = { summary: JSON.stringify([files, entries, mode, warnings]), embedded: model?.embeddedSinceOpen ?? 0 };
    if (progress || (mode === "hybrid" && model?.pending) || (now.summary === last.summary && now.embedded === last.embedded)) return;
    report(session, { files, entries, embedded: now.embedded - last.embedded, mode, reason, warnings }, last.summary);
    last = now;
  };
  // Only closing interrupts a look.
  return () => void look().catch(() => {});
}

const MOST_LISTED = 12;

export function addDigest(program: Program, session: CommandRun): void {
  program
    .command("digest")
    .description("distil the records into digests and insights now")
    .action(async () => {
      const digested = await (await session.open()).digest();
      session.print(digested, formatDigested);
      warnOf(digested.warnings);
    });
}

function formatDigested({ records, analysed, written, removed, fixes }: Digested): string {
  const changes = [
    ...written.map((path) => `  wrote    ${colors.cyan(printable(path))}`),
    ...removed.map((path) => `  removed  ${printable(path)}`),
  ];
  const listed = changes.length > MOST_LISTED ? [...changes.slice(-MOST_LISTED), `  and ${changes.length - MOST_LISTED} more`] : changes;
  const summary = `${count(records, "record")}, ${analysed} of them new or changed; ${count(fixes, "proven fix", "proven fixes")}.`;
  return [changes.length > 0 ? summary : `${summary} Nothing to write.`, ...listed].join("\n");
}
