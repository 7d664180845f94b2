import { likeness, type Terms, termsOf } from "./line-terms";
import { tellingLines } from "./telling-lines";

interface Signature {
  errors: Terms[];
  tests: Terms[];
  values: Terms[];
}

const LEAST_LIKENESS = 0.6;

/** One to three lines for people, the most telling first. */
export function tellingError(output: string): string {
  const { errors, tests, values, lines } = tellingLines(output);
  const said = errors.length > 0 ? errors : tests.length > 0 ? [] : lines.slice(-1).map(({ text }) => text.trim());
  const details = said.length > 0 && !termsOf(said[0]).isSpecific ? values.slice(0, 2) : [];
  const chosen = [...said.slice(0, 1), ...(details.length > 0 ? [details.join(", ")] : []), ...tests.slice(0, 1), ...said.slice(1, 2)];
  return chosen.slice(0, 3).join("\n");
}

export function matchErrors<T extends { output: string }>(errorText: string, known: T[]): { item: T; score: number }[] {
  const asked = signatureOf(errorText);
  return known
    .map((item) => ({ item, score: best(asked.errors, signatureOf(item.output).errors) }))
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .sort((a, b) => b.score - a.score);
}

export function isSameError(a: string, b: string): boolean {
  return a === b || best(signatureOf(a).errors.slice(0, 1), signatureOf(b).errors.slice(0, 1)) >= LEAST_LIKENESS;
}

function signatureOf(output: string): Signature {
  const { errors, tests, values, lines } = tellingLines(output);
  const terms = (texts: string[]): Terms[] => texts.slice(0, 20).map(termsOf);
  return { errors: terms(errors.length > 0 ? errors : lines.slice(-1).map(({ text }) => text)), tests: terms(tests), values: terms(values) };
}

function best(asked: Terms[], known: Terms[]): number {
  return Math.max(0, ...asked.filter(({ isSpecific }) => isSpecific).flatMap((a) => known.map((b) => likeness(a, b))));
}
