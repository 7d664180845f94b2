import { clip } from "../../platform/strings";
import { CUT_MARK, WATCHING } from "../../platform/terminal-output";
import { CLOCK, DATE } from "./error-terms";
import { lineKindOf, type LineKind } from "./line-kind";

export interface Line {
  text: string;
  kind: LineKind;
}

const LONGEST_LINE = 300;
/** Of a longer output, this many lines are read from each end. */
const MOST_LINES = 20_000;
const TIMESTAMP = new RegExp(String.raw`^\[?(?:${DATE}[T ])?${CLOCK}Z?(?:\]| -)? `);
/** What Compose, BuildKit, Turborepo and other multiplexers put before each line. */
const LABEL =
  /^(?:\[(?!ERROR|watch)[^\]]{1,40}\] +(?:\| )?|[a-z][\w.-]*-\d+ +\| |#\d+ \d+\.\d+ |[@\w/-]+:[a-z][\w:-]*:(?: |$)|@[\w/-]+ [a-z][\w:-]*:(?: |$))/;
/** In TAP, what a test's process printed is a comment. The runner's own comments are not. */
const TAP_COMMENT = /^# (?!Subtest|Unhandled error between|(?:tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) \d)/;
/** Vitest and Jest put these above what a test logged, whether or not it failed. */
const LOGGED = /^(?:std(?:err|out) \| |console\.(?:error|warn|log)$)/;
/** The message is on the next line. */
const OPENER = /^error: [|>]-?$|panicked at \S+$/;
/** Biome gives the place and the rule over a bar, and then the message. */
const RULE_BAR = /\.\w+(?::\d+:\d+)? [\w/]+ +(?:FIXABLE +)?━/;

/** The lines of plain output that are not blank, without timestamps. Cutting them bounds what any pattern can cost. */
export function linesOf(output: string): Line[] {
  const all = output.split("\n");
  if (all.length > 2 * MOST_LINES) all.splice(MOST_LINES, all.length - 2 * MOST_LINES);
  const lines: Line[] = [];
  let isLogged = false;
  let previous = "";
  const isTap = /^(?:TAP version \d|\s*not ok \d|# fail \d)/m.test(output);
  for (const whole of all) {
    const cut = clip(whole, LONGEST_LINE);
    const text = (isTap ? cut.replace(TAP_COMMENT, "") : cut).trimEnd().replace(TIMESTAMP, "");
    const message = withoutLabel(text);
    let kind = lineKindOf(message);
    isLogged = LOGGED.test(message) || (isLogged && message !== "" && kind !== "test");
    if (message === "") continue;
    const above = lines.at(-1);
    if (isLogged && kind === "error") kind = "complaint";
    if (OPENER.test(previous) && kind !== "frame") kind = "error";
    if (RULE_BAR.test(previous) && /^[×✖!⚠] /.test(message)) kind = "error";
    // Python quotes a line of code under each frame, and a library's is as dull as its frame.
    if (above?.kind === "noise" && previous.startsWith('File "') && text.startsWith("    ")) kind = "noise";
    // Ruff marks an error only by the arrow under it.
    if (above && message.startsWith("--> ") && /^[A-Z]+\d+ /.test(previous)) above.kind = "error";
    if (CUT_MARK.test(message) || CUT_MARK.test(previous)) kind = "noise";
    lines.push({ text, kind });
    previous = message;
  }
  return withoutLoggedErrors(lines);
}

export const BUN_FAILURE = "(fail) ";

/** Whether Bun has said that the error in this place belongs to no test. */
export function isUnhandled(lines: Line[], at: number): boolean {
  return lines.slice(Math.max(at - 10, 0), at).some(({ text }) => text.includes("# Unhandled error"));
}

/** Bun prints an error that a passing test logged just as it does a failure. Only a failure has `(fail)` under its stack. */
function withoutLoggedErrors(lines: Line[]): Line[] {
  const texts = lines.map(({ text }) => withoutLabel(text));
  const tally = texts.findLastIndex((text) => /^Ran \d+ tests? across/.test(text));
  const end = texts.some((text, at) => at > tally && text.startsWith(BUN_FAILURE)) ? texts.length - 1 : tally;
  let state: "logged" | "stack" | "message" = "logged";
  for (let at = end; at >= 0; at--) {
    if (texts[at].startsWith(BUN_FAILURE)) state = "stack";
    else if (CUT_MARK.test(texts[at]) || (state === "message" && /^at |^\(pass\) /.test(texts[at]))) state = "logged";
    else if (lines[at].kind === "complaint" && state !== "message" && !texts[at].startsWith("^")) lines[at].kind = "text";
    else if (lines[at].kind !== "error" || !/^\w*[eE]rror: /.test(texts[at])) continue;
    else if (state !== "logged") state = "message";
    else if (!isUnhandled(lines, at)) lines[at].kind = "noise";
  }
  return lines;
}

export function withoutLabel(text: string): string {
  return text.trim().replace(LABEL, "").trim();
}

export function isOpener({ text }: Line): boolean {
  return OPENER.test(withoutLabel(text));
}

const NEW_CYCLE =
  /file change detected|starting (?:incremental )?compilation|^\s*RERUN\b|restarting due to|^Restarting '|\[watch\] build started/i;

export function isWatcher(lines: Line[]): boolean {
  return lines.some(({ text }) => WATCHING.test(text));
}

/** All of the lines, unless a watcher printed them. A cycle starts where the watcher says so, or else after the report before the last. */
export function latestCycle(lines: Line[]): Line[] {
  if (!isWatcher(lines)) return lines;
  const reports = lines.flatMap(({ text, kind }, at) =>
    WATCHING.test(text) || (kind !== "text" && /\bcompiled\b/i.test(text)) ? [at] : [],
  );
  const announced = lines.findLastIndex(({ text }) => NEW_CYCLE.test(text));
  return lines.slice(Math.max(announced, reports.at(-2) ?? -1) + 1);
}
