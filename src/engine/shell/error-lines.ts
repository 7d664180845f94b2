import { plainOutput } from "../../platform/terminal-output";
import { errorTermsOf } from "./error-terms";
import type { LineKind } from "./line-kind";
import { isOpener, linesOf, withoutLabel } from "./output-lines";

export interface ErrorLine {
  /** Lines that say what went wrong, the most telling first, each once. */
  errors: string[];
  /** Lines that may say so too. */
  hints: string[];
  /** Lines that name failing tests. */
  tests: string[];
  /** What was expected and what came, when that is on lines of its own. */
  values: string[];
  /** The last line that is not noise. */
  last: string;
  lineCount: number;
  /** It says what went wrong or in which test, and not only that something did. */
  isExplained: boolean;
}

/** These announce or annotate an error that another line explains. */
const HERALD =
  /^(?:npm (?:error|ERR!) code |(?:\w*Error|error): Command failed|error: (?:failed to push|'test failed'|'\d+ subtests? failed')|E +[-+?^]|E +Use -v)/;
const VALUE =
  /^(?:E +)?(?:(?:Expected|Received|expected|actual|left|right)(?: \w+)?:|[-+] (?!Expected|Received|expected|actual| *where |\/))|^\S+ !==? \S+$/;
/** All that `| tail` may have left of a run, besides its count of failures. */
const TALLY = /^(?:[#ℹ] (?:tests|suites|cancelled|skipped|todo) \d+|1\.\.\d+|Ran \d+ tests? (?:in|across) .*|\d+ expect\(\) calls)$/;
const FAILED_FILE = /^FAIL +\S+\.[cm]?[jt]sx?(?: \(.*\))?$/;

/** `output` may be raw. */
export function errorLines(output: string): ErrorLine {
  const lines = linesOf(plainOutput(output)).filter(
    (line) => line.kind !== "noise" && !isOpener(line) && !TALLY.test(withoutLabel(line.text)),
  );
  const texts = (...kinds: LineKind[]): string[] => [
    ...new Set(lines.filter(({ kind }) => kinds.includes(kind)).map(({ text }) => withoutLabel(text))),
  ];
  const marked = texts("error");
  const explained = marked.filter((text) => !HERALD.test(text));
  const heralds = marked.filter((text) => HERALD.test(text));
  // Python prints the cause first and what was raised last.
  if (lines.some(({ text }) => text.includes("Traceback (most recent"))) explained.reverse();
  const complaints = texts("complaint");
  const titles = texts("test");
  const named = titles.filter((text) => !FAILED_FILE.test(text));
  const tests = named.length > 0 ? named : titles;
  // A program says what is wrong with its arguments, and then how it is used.
  const usageAt = texts("text").findIndex((text) => /^usage:/i.test(text));
  const unmarked =
    tests.length > 0
      ? []
      : texts("text")
          .slice(0, usageAt > 0 ? usageAt : undefined)
          .slice(-1);
  // Next to a summary or a stack, a line with no mark is a scrap of an output that was cut.
  const isScrap = lines.some(({ kind }) => kind === "failure" || kind === "success") || /^\[?Request interrupted/.test(unmarked[0]);
  return {
    errors: [explained, complaints, heralds, unmarked].find((found) => found.length > 0) ?? [],
    hints: [...heralds, ...complaints],
    tests,
    values: texts("text", "error", "complaint").filter((text) => VALUE.test(text)),
    last: withoutLabel(lines.at(-1)?.text ?? ""),
    lineCount: lines.length,
    isExplained: explained.length + complaints.length + tests.length > 0 || (unmarked.length > 0 && !isScrap),
  };
}

/** One to three lines for people, the most telling first. */
export function errorLineOf(output: string): string {
  const { errors, tests, values, last } = errorLines(output);
  const details = errors.length > 0 && errorTermsOf(errors[0]).specific === 0 ? values.slice(0, /!=/.test(values[0]) ? 1 : 2) : [];
  const second = tests.length > 0 || errors[0]?.startsWith("npm ") ? tests[0] : errors[1];
  const chosen = [errors[0], details.join(", "), second].filter(Boolean);
  const tidy = (line: string): string =>
    line
      .replace(/^E {2,}/, "")
      .replace(/^_{3,} (?:ERROR )?(.*) _{3,}$/, "FAILED $1")
      .replace(/\s+/g, " ");
  return (chosen.length > 0 ? chosen : [last]).map(tidy).join("\n");
}
