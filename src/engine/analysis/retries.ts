import { headOfError } from "../../api/fix-wording";
import { programName } from "../../platform/programs";
import { changesFiles, type RecordedEvent } from "../records/event-kinds";
import { partsOf } from "../shell/command-key";
import { errorLineOf } from "../shell/error-lines";
import { invocationsOf } from "../shell/invocation";
import { hasPurpose, purposeOf } from "../shell/purpose";

/** A command failed, and with nothing changed another form of it passed. */
export interface Retry {
  failed: string;
  passed: string;
  error: string;
  failure: RecordedEvent<"exec">;
  proof: RecordedEvent<"exec">;
}

/** How many commands may be tried before the one that works. */
const MOST_TRIES = 3;
const PLAIN = /^[\w@%+=:,./~\\ -]{1,120}$/;

export function retriesIn(events: RecordedEvent[]): Retry[] {
  const steps = events.filter((event) => event.type === "exec" || changesFiles(event));
  return steps.flatMap((failure, at): Retry[] => {
    if (failure.type !== "exec" || failure.verdict !== "failed") return [];
    for (const proof of steps.slice(at + 1, at + 1 + MOST_TRIES)) {
      if (proof.type !== "exec") break;
      const forms = proof.verdict === "passed" && proof.cwd === failure.cwd && formsOf(failure.command, proof.command);
      if (forms) return [{ ...forms, error: headOfError(errorLineOf(failure.output)), failure, proof }];
      if (hasPurpose(proof.command, "change")) break;
    }
    return [];
  });
}

/** The one part in which two lines differ, leaving aside the filters that only one of them has. */
function formsOf(failedLine: string, passedLine: string): Pick<Retry, "failed" | "passed"> | undefined {
  const [before, after] = [partsOf(failedLine), partsOf(passedLine)];
  const onlyIn = (own: string[], other: string[]): string[] => {
    const parts = own.filter((part) => !other.includes(part));
    return parts.length > 1 ? parts.filter((part) => invocationsOf(part).some((each) => purposeOf(each) !== "read")) : parts;
  };
  const [failed, passed] = [onlyIn(before, after), onlyIn(after, before)];
  const isPair = failed.length === 1 && passed.length === 1 && PLAIN.test(failed[0]) && PLAIN.test(passed[0]);
  return isPair && isSameTask(failed[0], passed[0]) ? { failed: failed[0], passed: passed[0] } : undefined;
}

/** Options, a wrapper or the program may differ. With other arguments it is another task, such as one test out of many. */
function isSameTask(one: string, other: string): boolean {
  const taskOf = (command: string): string[] => command.split(" ").filter((word) => !word.startsWith("-"));
  const [short, long] = [taskOf(one), taskOf(other)].sort((first, second) => first.length - second.length);
  const tail = long.slice(long.length - short.length);
  if (short.length === 0 || short.slice(1).join() !== tail.slice(1).join()) return false;
  const [onePurpose, otherPurpose] = [one, other].map((command) => invocationsOf(command).map(purposeOf).join());
  if (onePurpose !== "read" && otherPurpose === "read") return false;
  return programName(short[0]) === programName(tail[0]) || (short.length > 1 && onePurpose === otherPurpose && onePurpose !== "read");
}
