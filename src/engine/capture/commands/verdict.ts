import type { Verdict } from "../recorded";
import { type Invocation, invocationsOf, spelled } from "./invocation";
import { type Line, linesOf } from "./output-lines";
import { purposeOf } from "./purpose";

/** Ctrl+C, a closed pipe and a polite kill; then Ctrl+C on Windows, signed and not. */
const INTERRUPTED = new Set([130, 141, 143, -1073741510, 3221225786]);
/** These exit with 1 to answer "no". */
const QUESTIONS = /^(?:[ef]?grep|rg|ag|ack|findstr|diff|cmp|test|\[\[?|which|where|type|command|pgrep|pkill|lsof|git (?:diff|grep|check-ignore|merge-base)|npm outdated)(?: |$)/;
const CUTS_THE_END = /^(?:head|[ef]?grep|rg|sed|awk|wc|findstr|select-string|sls|select-object|select|out-null)$/;
const WATCHING = /watching for (?:file )?changes|waiting for (?:file )?changes|in watch mode|watch usage|\[watch\]|webpack is watching/i;
const NEW_CYCLE = /file change detected|starting (?:incremental )?compilation|^\s*RERUN\b|restarting due to|^Restarting '|\[watch\] build started|^\[Running\b/i;

/** `output` is plain text. */
export function verdictOf({ command, exitCode, output }: { command: string; exitCode?: number; output: string }): Verdict {
  const invocations = invocationsOf(command).filter(({ program }) => program !== "");
  const last = invocations.at(-1);
  // An error that `cat` or `grep` shows is not theirs.
  const worker = invocations.findLastIndex((invocation) => purposeOf(invocation) !== "read" && !onlyCopiesText(invocation));
  const reported = (): Verdict => (worker < 0 ? "unknown" : reportOf(output));

  if (exitCode === undefined) {
    const report = reported();
    return report === "passed" && !WATCHING.test(output) ? "unknown" : report;
  }
  if (INTERRUPTED.has(exitCode) || (exitCode === 1 && last && QUESTIONS.test(spelled(last)))) {
    return reported() === "failed" ? "failed" : "unknown";
  }
  if (exitCode !== 0) return "failed";

  const firstWorker = invocations.findIndex((invocation) => !["read", "change"].includes(purposeOf(invocation)));
  const later = worker < 0 ? [] : invocations.slice((firstWorker < 0 ? worker : firstWorker) + 1);
  if (later.every(({ joint }) => joint === "&&")) return "passed";
  const report = reported();
  if (report !== "unknown") return report;
  const mayHideFailure = later.some(({ joint, program }) => joint === "&" || (joint === "|" && CUTS_THE_END.test(program)));
  return mayHideFailure && output.trim() !== "" ? "unknown" : "passed";
}

function onlyCopiesText({ program }: Invocation): boolean {
  return /^(?:xargs|cat|echo|printf)$/.test(program);
}

/** What the output says of itself. A tool's summary outweighs an error line, since passing tests may log errors. */
function reportOf(output: string): Verdict {
  const lines = WATCHING.test(output) ? latestCycle(linesOf(output)) : linesOf(output);
  const lastOf = (...kinds: Line["kind"][]): number => lines.findLastIndex(({ kind }) => kinds.includes(kind));
  if (lines.some(({ kind, text }) => kind === "failure" && !text.startsWith("Traceback"))) return "failed";
  const problem = lines.findLastIndex(({ kind, text }) => (kind === "error" || kind === "test") && !text.includes("KeyboardInterrupt"));
  if (problem > lastOf("success")) return "failed";
  return lastOf("success") < 0 ? "unknown" : "passed";
}

/** A cycle starts where the watcher says so, or else after the report before the last one. */
function latestCycle(lines: Line[]): Line[] {
  const reports = lines.flatMap(({ text, kind }, at) => (WATCHING.test(text) || (kind !== "text" && /\bcompiled\b/i.test(text)) ? [at] : []));
  const start = Math.max(lines.findLastIndex(({ text }) => NEW_CYCLE.test(text)), reports.at(-2) ?? -1);
  return lines.slice(start + 1);
}
