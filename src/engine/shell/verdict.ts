import type { Verdict } from "../../api/entry";
import type { ExecEvent } from "../../api/events";
import { ECHOERS, GREPS, programs, VIEWERS } from "../../platform/programs";
import { INTERRUPTED, plainOutput } from "../../platform/terminal-output";
import { invocationsOf, spelled, type Invocation } from "./invocation";
import { isWatcher, latestCycle, linesOf, type Line } from "./output-lines";
import { purposeOf } from "./purpose";

const TIMED_OUT = 124;
/** These exit with 1 to answer "no", as any grep does. */
const QUESTIONS =
  /^(?:diff|cmp|test|\[\[?|which|where|type|command|pgrep|pkill|lsof|npm outdated|git (?:diff|grep|check-ignore|merge-base))(?: |$)/;
const MAY_CUT_THE_END = programs("head sed awk wc select-string sls select-object select out-null", GREPS);
/** With a redirection or a command to run they count as changes, and still print no error of their own. */
const PASS_TEXT_ON = programs("xargs cat", ECHOERS);

/** Whether a command failed, for records, hooks and the editor alike. `output` may be as a terminal received it. */
export function verdictOf(run: Pick<ExecEvent, "command" | "exitCode" | "failed" | "output">): Verdict {
  const { command, output = "" } = run;
  const exitCode = run.exitCode ?? (run.failed ? 1 : undefined);
  const invocations = invocationsOf(command).filter(({ program }) => program !== "");
  const last = invocations.at(-1);
  // An error that `cat` or `grep` shows is not theirs.
  const workers = invocations.filter((invocation) => purposeOf(invocation) !== "read" && !PASS_TEXT_ON.has(invocation.program));
  const read = (): Line[] => (workers.length > 0 ? linesOf(plainOutput(output)) : []);

  if (exitCode === undefined) {
    const lines = read();
    const report = reportOf(lines);
    return report === "passed" && !isWatcher(lines) ? "unknown" : report;
  }
  const saidNo = exitCode === 1 && last !== undefined && (GREPS.has(last.program) || QUESTIONS.test(spelled(last)));
  // `timeout` is the usual way to stop a server, but a test that it has to stop has hung.
  const wasStopped = INTERRUPTED.has(exitCode) || (exitCode === TIMED_OUT && !workers.some((worker) => purposeOf(worker) === "check"));
  if (saidNo || wasStopped || (exitCode === 0 && command.trimEnd().endsWith("&")))
    return reportOf(read()) === "failed" ? "failed" : "unknown";
  if (exitCode !== 0) return "failed";

  const main = workers.find((worker) => purposeOf(worker) !== "change") ?? workers.at(-1);
  const later = main ? invocations.slice(invocations.indexOf(main) + 1) : [];
  return !main || later.every(({ joint }) => joint === "&&") ? "passed" : hiddenVerdict(main, later, read());
}

/** The exit code is that of something after `main`, so only the output can tell. */
function hiddenVerdict(main: Invocation, later: Invocation[], lines: Line[]): Verdict {
  const isSaved = main.writes.length > 0 || later.some(({ program }) => program === "tee");
  const showsOtherFiles = !isSaved && later.some(({ joint, program }) => joint !== "|" && VIEWERS.has(program));
  const report = reportOf(lines);
  // Standard error may come after the tally, so an exception below a clean one may only have been logged.
  const isAlone = later.every((each) => purposeOf(each) === "read");
  const isClean = lines.some(({ kind, text }) => kind === "success" && /pass/.test(text));
  const blames = ({ kind, text }: Line): boolean =>
    kind === "failure" || kind === "test" || (kind === "error" && !/^\w*[eE]rror: /.test(text));
  if (report === "failed" && isAlone && isClean && !lines.some(blames)) return "unknown";
  if (report !== "unknown") return report === "failed" && showsOtherFiles ? "unknown" : report;
  const isCut = later.some(({ joint, program }) => joint === "|" && MAY_CUT_THE_END.has(program));
  const isDoubtful = later[0].joint === "&" || (isCut && lines.length > 0) || lines.slice(-3).some(({ kind }) => kind === "complaint");
  return isDoubtful ? "unknown" : "passed";
}

/** What the output says of itself. A tool's summary outweighs an error line, since passing tests may log errors. */
function reportOf(output: Line[]): Verdict {
  const lines = latestCycle(output);
  if (lines.some(({ kind, text }) => kind === "failure" && !text.startsWith("Traceback"))) return "failed";
  const problem = lines.findLastIndex(({ kind, text }) => (kind === "error" || kind === "test") && !text.includes("KeyboardInterrupt"));
  const success = lines.findLastIndex(({ kind }) => kind === "success");
  if (problem > success) return "failed";
  return success < 0 ? "unknown" : "passed";
}

export function hasFailed(run: ExecEvent): boolean {
  return verdictOf(run) === "failed";
}
