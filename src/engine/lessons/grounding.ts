import type { LessonKind, Origin } from "../../api/lessons";
import { addressesIn, codeSpansIn } from "../../platform/markdown";
import { oneLine } from "../../platform/strings";
import { numbersIn, shareIn, subjectTerms } from "../language/terms";
import { NEGATION } from "../text/negation";
import type { Passage } from "./passages";

const LONGEST = 400;
/** A good writer rewords freely, and a lesson made up for its citations shares next to nothing with them. */
const LEAST_SHARED = 0.35;
/** Of a quote's words, or of the lesson's, the share that the other must hold. */
const QUOTE_SHARED = 0.3;
/** Of a lesson's words, the share that one clause must hold to be the same statement. */
const SAME_STATEMENT = 0.8;
const CLAUSE_END = /[,;:.!?](?:\s|$)|[，；：。！？\n]/;
/** What a writer puts in place of a part that varies. */
const PLACEHOLDER = /<[^<>]{1,40}>|\.{3}|…|\*+/g;

/** Why these passages do not bear the statement out, if they do not. */
export function whyUngrounded(text: string, cited: Passage[], leastShared = LEAST_SHARED): string | undefined {
  if (text.length > LONGEST) return "It is longer than one sentence.";
  if (cited.length === 0) return "It cites no passage of this batch.";
  const unknown = exactPartsOf(text).find((part) => !standsIn(part, cited));
  if (unknown) return `The passages that it cites do not hold ${JSON.stringify(unknown.slice(0, 80))}.`;
  const shared = shareIn(subjectTerms(text), subjectTerms(cited.map(({ whole }) => whole).join("\n")));
  return shared < leastShared ? "The passages that it cites say something else." : undefined;
}

/** A slip that keeps the sources' words and changes their sense: another number, or a "not" left out. */
export function whyDistorted(text: string, cited: Pick<Passage, "whole">[]): string | undefined {
  const clauses = cited.flatMap(({ whole }) => whole.split(CLAUSE_END));
  const known = new Set(clauses.flatMap(numbersIn).flatMap((number) => number.split(/\D/)));
  const number = text.match(/\d+/g)?.find((digits) => !known.has(digits));
  if (number) return `The passages that it cites do not hold the number ${number}.`;
  if (text.search(NEGATION) >= 0) return undefined;
  const terms = subjectTerms(text);
  const states = (words: string): boolean => shareIn(terms, subjectTerms(words)) >= SAME_STATEMENT;
  const denies = (clause: string): boolean => clause.search(NEGATION) >= 0 && states(clause.slice(clause.search(NEGATION)));
  const stating = clauses.filter(states);
  return stating.length > 0 && stating.every(denies) ? "The passages that it cites say the opposite." : undefined;
}

/** A writer often cites the error and forgets the command after it. Adds the nearest passage that holds such a part. */
export function withMissingSources(text: string, cited: Passage[], batch: Passage[]): Passage[] {
  const all = [...cited];
  const places = cited.map((each) => batch.indexOf(each));
  const distance = (at: number): number => Math.min(...places.map((place) => Math.abs(place - at)));
  for (const part of cited.length > 0 ? exactPartsOf(text) : []) {
    if (standsIn(part, all)) continue;
    const [nearest] = [...batch.keys()].filter((at) => standsIn(part, [batch[at]])).sort((one, other) => distance(one) - distance(other));
    if (nearest !== undefined) all.push(batch[nearest]);
  }
  return all;
}

/** We set this, and a model cannot. */
export function originOf(text: string, quote: string, cited: Passage[]): { origin: Origin; quote?: string } {
  const [said, terms] = [subjectTerms(quote), subjectTerms(text)];
  const isTheirs = cited.some(({ kind, exact = "" }) => kind === "person" && squeezed(exact).includes(squeezed(quote)));
  if (isTheirs && said.size > 0 && Math.max(shareIn(said, terms), shareIn(terms, said)) >= QUOTE_SHARED) return { origin: "person", quote };
  const ranAndPassed = (span: string): boolean =>
    cited.some(
      ({ kind, exact = "" }) =>
        kind === "passed" && [exact, ...exact.split(/&&|[;|\n]/)].some((part) => withoutRedirection(part) === withoutRedirection(span)),
    );
  const failed = (span: string): boolean =>
    cited.some(({ kind, exact = "" }) => kind === "failed" && squeezed(exact).includes(squeezed(span)));
  return { origin: codeSpansIn(text).some((span) => ranAndPassed(span) && !failed(span)) ? "proven" : "agent" };
}

/** A rule that rests on pasted text alone is somebody else's. */
export function isForeignRule(text: string, kind: LessonKind, origin: Origin, cited: Passage[]): boolean {
  if (kind !== "conventions" || origin === "person" || !cited.some(({ pasted }) => pasted)) return false;
  const said = cited.map((passage) => (passage.kind === "person" ? passage.exact : passage.whole)).join("\n");
  return shareIn(subjectTerms(text), subjectTerms(said)) < LEAST_SHARED;
}

/** An agent may run or fetch these, so a model must not make one up. */
function exactPartsOf(text: string): string[] {
  return [...codeSpansIn(text).filter((span) => /\s/.test(span)), ...addressesIn(text)];
}

function standsIn(part: string, passages: Passage[]): boolean {
  const pieces = part.split(PLACEHOLDER).map(squeezed);
  return passages.some(({ whole }) => pieces.every((piece) => squeezed(whole).includes(piece)));
}

function withoutRedirection(command: string): string {
  return squeezed(command).replace(/ \d?>(?:&\d| ?\S+)/g, "");
}

function squeezed(text: string): string {
  return oneLine(text.replace(/[‘’"“”]/g, "'").replace(/`|\*\*/g, "")).toLowerCase();
}
