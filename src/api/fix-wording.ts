import { localDay } from "../platform/local-time";
import { count, oneLine } from "../platform/strings";
import type { Fix, FixResult } from "./archive";

/** How every front end words a fix. None of it is markup. */
interface FixWording {
  day: string;
  /** What the command did then, as in "it passed". */
  outcome: string;
  /** The last step, after the changes. */
  ending: string;
  /** Why it may not be the whole cure. */
  caveats: string[];
}

export function wordingOfFix({ time, leftOut, isPartial }: Fix): FixWording {
  return {
    day: localDay(new Date(time)),
    outcome: isPartial ? "got past that" : "passed",
    ending: isPartial ? "That error was then gone, and after further changes it passed" : "Then it passed",
    caveats: leftOut ? [`Left out: ${count(leftOut, "other change")} made meanwhile, with no sign of a link to the error.`] : [],
  };
}

export function flakeText({ command, time, proof }: FixResult["flaky"][number]): string {
  return `On ${localDay(new Date(time))} \`${command}\` failed like this, then passed with no recorded change, so it may be flaky (${proof}).`;
}

/** "Expected values to be equal:" says nothing without what follows it. */
export function headOfError(error: string): string {
  const [first] = error.split("\n");
  return oneLine(first.endsWith(":") ? error.replace("\n", " ").replaceAll("\n", "; ") : first, 160);
}
