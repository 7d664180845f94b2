import { headOfError } from "../../api/fix-wording";
import { distinct } from "../../platform/grouping";
import { codeSpan } from "../../platform/markdown";
import { oneLine } from "../../platform/strings";
import { typedWordsOf } from "../language/own-words";
import type { Redactor } from "../redaction/redactor";
import { everyPart } from "../shell/command-key";
import { errorLineOf, errorLines } from "../shell/error-lines";
import { spelled } from "../shell/invocation";
import { purposeOf } from "../shell/purpose";
import { requestGistOf, shortRequest, withoutPastedOutput } from "../language/shorten";
import type { CheckRun, Standing } from "./standing";
import type { RecordedMessage } from "./work";

/** In characters, when there is room. */
const LONGEST = { request: 450, requestAlone: 1000, quote: 140, item: 120 };
const MOST = { later: 2, todo: 8, failing: 3, files: 10 };

/** A line for each thing that is known, cut to `scale` of its full size. Text is masked before it is cut, or half a secret would pass. */
export function factsOf(standing: Standing, scale: number, redact: Redactor): string[] {
  const { requests, earlier, reply, todo, failing, passed, uncommitted, taskFiles } = standing;
  const sized = (longest: number): number => Math.ceil(longest * Math.max(scale, 0.4));
  const some = (items: string[], most: number, joint: string): string => {
    const shown = items.slice(0, Math.ceil(most * scale));
    return [...shown, ...(items.length > shown.length ? [`and ${items.length - shown.length} more`] : [])].join(joint);
  };
  const quoted = (said: RecordedMessage[]): string[] =>
    said.map((each) => `“${requestGistOf(withoutPastedOutput(redact(typedWordsOf(each))), sized(LONGEST.quote))}”`);
  const hasOwnWords = (each: RecordedMessage): boolean => withoutPastedOutput(redact(typedWordsOf(each))) !== "";
  const files = (paths: string[]): string[] => paths.map((path) => codeSpan(redact(path), LONGEST.item));
  const failureOf = ({ run, isBeforeEdits }: CheckRun): string => {
    const output = redact(run.output);
    // A pipe may have left only a tally, or a scrap.
    const error = errorLines(output).isExplained ? oneLine(headOfError(errorLineOf(output)), sized(LONGEST.item)) : "";
    return `${commandOf(redact(run.command), redact(run.cwd))}${error && `: ${error}`}${isBeforeEdits ? " (before the last edits)" : ""}`;
  };

  const [task, ...later] = requests;
  const leadUp = earlier
    .flatMap((each) => (each.files.length === 0 || each.files.some((file) => uncommitted.includes(file)) ? each.request : []))
    .filter(hasOwnWords);
  const ends = leadUp.filter((_, at) => at === 0 || at === leadUp.length - 1);
  const asked =
    requests.length > 0 ? shortRequest(redact(typedWordsOf(task)), Math.ceil(LONGEST[reply ? "request" : "requestAlone"] * scale)) : "";
  const boxes = todo.map((item) => `\n[ ] ${oneLine(redact(item), sized(LONGEST.item))}`);
  const labelled = [
    ["Earlier the user asked", quoted(ends).join(", ")],
    [leadUp.length > 0 ? "The latest request" : "The user asked", asked],
    ["Then", distinct(quoted(later.filter(hasOwnWords).slice(-MOST.later)), String).join(", ")],
    ["Open on its to-do list", some(boxes, MOST.todo, " ").replaceAll(" \n", "\n")],
    ["Still failing", some(failing.map(failureOf).reverse(), MOST.failing, "\n")],
    [
      passed?.isBeforeEdits ? "Passed before the last edits" : "Last passed",
      passed ? commandOf(redact(passed.run.command), redact(passed.run.cwd)) : "",
    ],
    ["Not committed", some(files(uncommitted), MOST.files, ", ")],
    [
      uncommitted.length > 0 ? "Also changed" : "Changed",
      some(files(taskFiles.filter((file) => !uncommitted.includes(file))), MOST.files, ", "),
    ],
  ];
  return labelled.flatMap(([label, text]) => (text ? `${label}:${text.startsWith("\n") ? "" : " "}${text}` : []));
}

/** A short line as it was typed. Of a long one, only the checks. */
function commandOf(line: string, cwd: string): string {
  const isShort = line.length <= LONGEST.item && !line.includes("\n");
  const checks = isShort ? [] : everyPart(line, cwd).filter(({ invocation }) => purposeOf(invocation) === "check");
  const shown = checks.map(({ invocation }) => spelled(invocation)).join("; ") || line;
  const folder = checks.at(0)?.folder ?? cwd;
  return `${codeSpan(shown, LONGEST.item)}${folder === "." ? "" : ` in ${codeSpan(folder, LONGEST.item)}`}`;
}
