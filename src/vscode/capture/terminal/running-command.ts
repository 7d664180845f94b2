import { INTERRUPTED, plainOutput, WATCHING } from "../../../platform/terminal-output";
import { OutputBuffer } from "./output-buffer";

export interface CommandResult {
  output: string;
  exitCode?: number;
  /** Only where `at` is the start, since it is counted from there. */
  durationMs?: number;
  at: number;
  /** When the oldest of its text came. */
  since: number;
}

export interface RunOptions {
  startedAt: number;
  onReport: (report: CommandResult) => void;
  /** When a file was last changed. */
  editedAt: () => number;
}

/** Enough to expect more output. Only `WATCHING` is enough to judge that output by its last cycle. */
const MAY_STAY =
  /\bwatch(?:ing|er| mode)\b|\[watch\]|\b(?:listening|serving|running) (?:on|at)\b|\bready in\b|\bcompiled (?:successfully|with)/i;
/** Editors, pagers and monitors draw on this screen. What they show is not output. */
const ALTERNATE_SCREEN = "\x1b[?1049h";
/** A slow build pauses too, so what has not said that it stays running must be quiet for longer. */
const QUIET_MS = { watcher: 2000, other: 30_000 };
const FIRST_GAP_MS = 5000;

/** One running command. It reports when it ends, and before that whenever it goes quiet, since a watcher never ends. */
export class RunningCommand {
  private readonly whole = new OutputBuffer();
  private readonly fresh = new OutputBuffer();
  private freshSince?: number;
  private lastChunk = { text: "", at: 0 };
  private kind: "watcher" | "other" | "screen" | "ended" = "other";
  private timer?: NodeJS.Timeout;
  private lastReport?: { at: number; gapMs: number };

  constructor(private readonly options: RunOptions) {}

  get hasReported(): boolean {
    return this.lastReport !== undefined;
  }

  add(chunk: string): void {
    if (this.kind === "screen" || this.kind === "ended") return;
    const recent = this.lastChunk.text + chunk;
    this.lastChunk = { text: recent.slice(-40), at: Date.now() };
    if (recent.includes(ALTERNATE_SCREEN)) return void (this.kind = "screen");
    if (this.kind === "other" && (WATCHING.test(recent) || MAY_STAY.test(recent))) this.kind = "watcher";
    this.whole.add(chunk);
    this.fresh.add(chunk);
    this.freshSince ??= this.lastChunk.at;
    this.reportIn(QUIET_MS[this.kind]);
  }

  end(exitCode: number | undefined, endedAt: number): void {
    if (this.kind === "ended") return;
    this.cancel();
    const { startedAt, onReport } = this.options;
    const when = this.lastReport ? { at: endedAt } : { at: startedAt, durationMs: endedAt - startedAt };
    // An exit code speaks of all the output. A watcher that is merely stopped has little to add.
    if (!this.lastReport || (exitCode !== undefined && !INTERRUPTED.has(exitCode))) {
      onReport({ output: this.whole.takeAll(), exitCode, ...when, since: startedAt });
    } else if (this.fresh.hasLines) {
      const output = this.fresh.takeAll();
      if (hasWords(output)) onReport({ output, exitCode, ...when, since: this.freshSince ?? startedAt });
    }
  }

  cancel(): void {
    this.kind = "ended";
    clearTimeout(this.timer);
  }

  private reportIn(delayMs: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.reportQuiet(), delayMs);
  }

  /** With no edit in between, each report waits twice as long as the last, so a server's log cannot flood the record. */
  private reportQuiet(): void {
    if (!this.fresh.hasLines || this.kind === "screen") return;
    const last = this.lastReport && this.options.editedAt() <= this.lastReport.at ? this.lastReport : undefined;
    if (last && Date.now() < last.at + last.gapMs) return this.reportIn(QUIET_MS.watcher);
    const [output, since = this.options.startedAt] = [this.fresh.takeLines(), this.freshSince];
    this.freshSince = this.fresh.hasUnfinishedLine ? this.lastChunk.at : undefined;
    if (!hasWords(output)) return;
    this.lastReport = { at: Date.now(), gapMs: last ? last.gapMs * 2 : FIRST_GAP_MS };
    this.options.onReport({ output, at: this.lastChunk.at, since });
  }
}

function hasWords(output: string): boolean {
  return /\p{L}{2}/u.test(plainOutput(output));
}
