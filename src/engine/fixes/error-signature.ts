import { plainOutput } from "../../platform/terminal-output";
import { errorLines } from "../shell/error-lines";
import { errorLikeness, errorTermsOf, hashedTerms, portsCalled, sharedShare, type Terms } from "../shell/error-terms";
import { testName } from "../shell/line-kind";

export interface Signature {
  /** The most telling first. */
  errors: Terms[];
  hints: Terms[];
  tests: Terms[];
  values: Terms[];
  /** Another port is another service. */
  ports: number[];
  isOneLine: boolean;
}

const LEAST_LIKENESS = 0.6;
const MOST_LINES = 100;
const CACHED_SIGNATURES = 20_000;
const LONGEST_CACHED = 4000;

const signatures = new Map<string, Signature>();

/** Records and notes are plain and masked, so an error matches them only once it is too. */
export function asRecorded(error: string, redact: (text: string) => string): string {
  return redact(plainOutput(error));
}

/** The known errors that `errorText`, a line or a whole log, is another case of. Best first, with scores up to 1. */
export function matchErrors<T extends { output: string }>(errorText: string, known: T[]): { item: T; score: number }[] {
  const asked = signatureOf(errorText);
  return known
    .map((item) => ({ item, score: scoreOf(asked, signatureOf(item.output)) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}

/** Whether two runs of one command stopped at the same thing. */
export function isSameError(oneOutput: string, otherOutput: string): boolean {
  if (oneOutput === otherOutput) return true;
  const [one, other] = [signatureOf(oneOutput), signatureOf(otherOutput)];
  if (differInPorts(one, other)) return false;
  if (one.errors.length === 0 || other.errors.length === 0) return one.errors.length === other.errors.length && !differInTests(one, other);
  return errorLikeness(one.errors[0], other.errors[0]) >= LEAST_LIKENESS && (one.errors[0].specific > 0 || !differInTests(one, other));
}

/** For `scoreOf`, and to keep where the text itself must not be. */
export function hashedSignature(output: string): Signature {
  const signature = signatureOf(output);
  const [errors, hints, tests, values] = [signature.errors, signature.hints, signature.tests, signature.values].map((lines) =>
    lines.map(hashedTerms),
  );
  return { ...signature, errors, hints, tests, values };
}

export function scoreOf(asked: Signature, known: Signature): number {
  if (differInPorts(asked, known)) return 0;
  const isSameTest = (): boolean => asked.tests.length > 0 && known.tests.length > 0 && !differInTests(asked, known);
  if (asked.errors.length === 0 || known.errors.length === 0) return isSameTest() ? LEAST_LIKENESS : 0;

  const compare = (line: Terms, other: Terms): number => {
    const score = errorLikeness(line, other);
    if (score === 0) return 0;
    if (line.specific > 0 && other.specific > 0) {
      if (score >= LEAST_LIKENESS) return score;
      // A person may give a piece of the line, or the line inside a sentence.
      const piece = sharedShare(line, other) > 0 ? line : other;
      const isEnough = piece === line ? asked.isOneLine && (piece.specific >= 2 || piece.hasName) : piece.specific >= 3;
      return isEnough ? (score + LEAST_LIKENESS) / 2 : 0;
    }
    // "expected false to be true" is every test's failure: the test or the values must agree too.
    if (score < LEAST_LIKENESS || line.numbers !== other.numbers || differInTests(asked, known)) return 0;
    const hasValues = asked.values.length > 0 && known.values.length > 0;
    if (hasValues && !known.values.slice(0, 2).every((value) => asked.values.some((each) => errorLikeness(value, each) > 0))) return 0;
    return isSameTest() || hasValues || (line.numbers !== "" && line.isAssertion) ? score : 0;
  };
  // Later lines are often a tool's stock advice, so one side's first error must take part.
  let best = 0;
  for (const line of asked.errors) best = Math.max(best, compare(line, known.errors[0]) * (line === asked.errors[0] ? 1 : 0.9));
  for (const line of asked.hints) best = Math.max(best, compare(line, known.errors[0]) * 0.8);
  for (const line of asked.isOneLine ? known.errors.concat(known.hints) : known.errors)
    best = Math.max(best, compare(asked.errors[0], line) * 0.8);
  return best > 0 && differInTests(asked, known) ? best * 0.9 : best;
}

function differInPorts({ ports }: Signature, other: Signature): boolean {
  return ports.length > 0 && other.ports.length > 0 && !ports.some((port) => other.ports.includes(port));
}

function differInTests(one: Signature, other: Signature): boolean {
  return (
    one.tests.length > 0 && other.tests.length > 0 && !one.tests.some((test) => other.tests.some((each) => errorLikeness(test, each) === 1))
  );
}

function signatureOf(output: string): Signature {
  const cached = signatures.get(output);
  if (cached) return cached;
  const { errors, hints, tests, values, lineCount } = errorLines(output);
  const terms = (texts: string[]): Terms[] => texts.slice(0, MOST_LINES).map(errorTermsOf);
  const signature = {
    errors: terms(errors),
    hints: terms(hints),
    tests: terms(tests.map(testName)),
    values: terms(values),
    ports: [...errors, ...hints].slice(0, MOST_LINES).flatMap(portsCalled),
    isOneLine: lineCount === 1,
  };
  if (signatures.size >= CACHED_SIGNATURES) signatures.clear();
  if (output.length <= LONGEST_CACHED) signatures.set(output, signature);
  return signature;
}
