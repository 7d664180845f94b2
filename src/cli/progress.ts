import { PHASE_NAMES } from "../api/labels";
import { formatBytes } from "../api/limits";
import { capitalised } from "../platform/strings";

const PHASES = { ...PHASE_NAMES, importing: "importing", digesting: "digesting", asking: "asking" };
const BAR_WIDTH = 20;
/** Quick work shows nothing. */
const QUIET_MS = 500;
const LOG_EVERY_MS = 5000;

/** One line that rewrites itself on a terminal, and an occasional plain line in a log. */
export class ProgressLine {
  private nextAt = Date.now() + (process.stderr.isTTY ? QUIET_MS : LOG_EVERY_MS);
  private showing = false;

  show({ phase, done, total }: { phase: keyof typeof PHASES; done: number; total: number }): void {
    if (Date.now() < this.nextAt && phase !== "preparing" && !(phase === "digesting" && this.showing)) return;
    this.nextAt = Date.now() + (process.stderr.isTTY ? 100 : LOG_EVERY_MS);
    const amount = phase === "downloading" || phase === "importing" ? formatBytes : (value: number): string => value.toLocaleString("en");
    const filled = Math.min(BAR_WIDTH, Math.round((done / total) * BAR_WIDTH));
    const bar = process.stderr.isTTY && total > 0 ? ` ${"█".repeat(filled).padEnd(BAR_WIDTH, "░")}` : "";
    const label = capitalised(PHASES[phase]);
    const line = total > 0 ? `${label}${bar} ${amount(done)} of ${amount(total)}` : `${label}…`;
    this.showing = process.stderr.isTTY;
    process.stderr.write(this.showing ? `\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K` : `${line}\n`);
  }

  clear(): void {
    if (this.showing) process.stderr.write("\r\x1b[K");
    this.showing = false;
  }
}
