import type { LessonKind, Origin } from "../../api/lessons";
import { addressesIn, codeSpansIn } from "../../platform/markdown";
import { oneLine } from "../../platform/strings";
import { figuresIn, unknownAmong } from "../language/likeness/numbers";
import { shareIn } from "../language/likeness/overlap";
import { dropsNegation } from "../language/likeness/retelling";
import { distinctiveTermsOf } from "../language/terms";
import { runsCommand } from "../shell/command-key";
import { CLAUSE_END_OR_COLON } from "../text/sentences";
import type { Passage } from "./passages";

/** The prompt asks for at most 300 characters, and a model counts badly. */
const LONGEST = 400;
const LONGEST_EVIDENCE = 20_000;
/** A good writer rewords freely, and a lesson made up for its citations shares next to nothing with them. */
const LEAST_SHARED = 0.35;
/** Of a quote's words, or of the lesson's, the share that the other must hold. */
const QUOTE_SHARED = 0.3;
/** What a writer puts in place of a part that varies. */
const PLACEHOLDER = /<[^<>]{1,40}>|\.{3}|…|\*+/g;

/** Why these passages do not bear the statement out, if they do not. */
export function whyUngrounded(text: string, cited: Passage[], leastShared = LEAST_SHARED): string | undefined {
  if (text.length > LONGEST) return "It is longer than one sentence.";
  if (cited.length === 0) return "It cites no passage of this batch.";
  const unknown = exactPartsOf(text).find((part) => !standsIn(part, cited));
  if (unknown) return `The passages that it cites do not hold ${JSON.stringify(unknown.slice(0, 80))}.`;
  const shared = shareIn(distinctiveTermsOf(text), evidenceTermsOf(cited.map(({ whole }) => whole)));
  return shared < leastShared ? "The passages that it cites say something else." : undefined;
}

/** A slip that keeps the sources' words and changes their sense: another number, or a "not" left out. */
export function whyDistorted(text: string, cited: Pick<Passage, "whole">[]): string | undefined {
  const clauses = cited.flatMap(({ whole }) => whole.split(CLAUSE_END_OR_COLON));
  // A writer may well count for itself, as in "the two hooks".
  const number = unknownAmong(figuresIn(text), clauses);
  if (number) return `The passages that it cites do not hold the number ${number}.`;
  return dropsNegation(text, clauses) ? "The passages that it cites say the opposite." : undefined;
}

/** A lesson is held against all the passages that it cites. */
export function evidenceTermsOf(texts: string[]): Set<string> {
  return distinctiveTermsOf(texts.join("\n"), LONGEST_EVIDENCE);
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
  const [said, terms] = [distinctiveTermsOf(quote), distinctiveTermsOf(text)];
  const isTheirs = cited.some(({ kind, exact = "" }) => kind === "person" && squeezed(exact).includes(squeezed(quote)));
  if (isTheirs && said.size > 0 && Math.max(shareIn(said, terms), shareIn(terms, said)) >= QUOTE_SHARED) return { origin: "person", quote };
  const ranAndPassed = (span: string): boolean => cited.some(({ kind, exact = "" }) => kind === "passed" && runsCommand(exact, span));
  const failed = (span: string): boolean =>
    cited.some(({ kind, exact = "" }) => kind === "failed" && squeezed(exact).includes(squeezed(span)));
  return { origin: codeSpansIn(text).some((span) => ranAndPassed(span) && !failed(span)) ? "proven" : "agent" };
}

/** A rule that rests on pasted text alone is somebody else's. */
export function isForeignRule(text: string, kind: LessonKind, origin: Origin, cited: Passage[]): boolean {
  if (kind !== "conventions" || origin === "person" || !cited.some(({ pasted }) => pasted)) return false;
  const said = cited.map((passage) => (passage.kind === "person" ? (passage.exact ?? "") : passage.whole));
  return shareIn(distinctiveTermsOf(text), evidenceTermsOf(said)) < LEAST_SHARED;
}

/** An agent may run or fetch these, so a model must not make one up. */
function exactPartsOf(text: string): string[] {
  return [...codeSpansIn(text).filter((span) => /\s/.test(span)), ...addressesIn(text)];
}

function standsIn(part: string, passages: Passage[]): boolean {
  const pieces = part.split(PLACEHOLDER).map(squeezed);
  return passages.some(({ whole }) => pieces.every((piece) => squeezed(whole).includes(piece)));
}

function squeezed(text: string): string {
  return oneLine(text.replace(/[‘’"“”]/g, "'").replace(/`|\*\*/g, "")).toLowerCase();
}
