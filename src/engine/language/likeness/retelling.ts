import { oneLine } from "../../../platform/strings";
import { NEGATION, negationsIn } from "../../text/negation";
import { sentencesOf } from "../../text/sentences";
import { conflictBetween } from "../claims/conflict-rules";
import { readClaim } from "../claims/reading";
import { codeBlocksOf } from "../prose";
import { literalsOf, LONGEST_TEXT, distinctiveTermsOf, termsOf } from "../terms";
import { keepsNumbers, numbersIn, unknownAmong } from "./numbers";
import { overlap, shareIn } from "./overlap";
import { mustStayApart } from "./paraphrase";

const SIGNS = /[<>!=]=|[<>≤≥≠%$€£¥]|(?<!\w)[-+]\d/g;
/** Sentences are held against each other one by one, so a text with more is only ever the same as its copy. */
const MOST_SENTENCES = 40;
/** Of a model's words, the share that must be the source's. */
const DRAWN = 0.6;
/** Of a text's words, the share that one clause must hold to be the same statement. */
const SAME_STATEMENT = 0.8;

/** A model invents, so most words of what it writes must be the source's, and every number. */
export function isDrawnFrom(text: unknown, source: string): text is string {
  if (typeof text !== "string" || text.length > LONGEST_TEXT) return false;
  return shareIn(termsOf(text), termsOf(source)) >= DRAWN && unknownAmong(numbersIn(text), [source]) === undefined;
}

/** Whether a text has the source's numbers in their order, its names, code and signs, and as many negations. */
export function keepsDetails(text: string, source: string): boolean {
  if (Math.max(text.length, source.length) > LONGEST_TEXT) return false;
  const terms = termsOf(text);
  return (
    keepsNumbers(text, source) &&
    [...literalsOf(source), ...codeBlocksOf(source), ...(source.match(SIGNS) ?? [])].every((literal) => text.includes(literal)) &&
    [...distinctiveTermsOf(source.match(/\p{Lu}[\p{L}\p{N}]*/gu)?.join(" ") ?? "")].every((term) => terms.has(term)) &&
    negationsIn(text) === negationsIn(source)
  );
}

/** Holds each sentence against the other text's nearest, which finds opposites, rival names in lower case and swapped roles. */
export function anySentenceDiffers(text: string, other: string): boolean {
  const [own, facing] = [text, other].map((each) => sentencesOf(each).map((sentence) => ({ sentence, terms: termsOf(sentence) })));
  if (facing.length === 0 || Math.max(own.length, facing.length) > MOST_SENTENCES) return true;
  return own.some(({ sentence, terms }) => {
    if (other.includes(sentence.trim())) return false;
    const nearest = facing.reduce((best, each) => (overlap(terms, each.terms) > overlap(terms, best.terms) ? each : best));
    return mustStayApart(readClaim({ text: oneLine(sentence) }), readClaim({ text: oneLine(nearest.sentence) }));
  });
}

/** Whether a text contradicts its source and says the rest of it again, so that no other fact goes with the source. */
export function overturnsWhole(text: string, source: string): boolean {
  const [after, before] = [text, source].map((each) => sentencesOf(each.slice(0, LONGEST_TEXT)).map((sentence) => oneLine(sentence)));
  const changed = before.filter((sentence) => !after.includes(sentence)).map((sentence) => readClaim({ text: sentence }));
  return changed.length > 0 && changed.every((one) => after.some((sentence) => conflictBetween(one, readClaim({ text: sentence }))));
}

/** Whether every clause that has the words of a text has a "not" before them, which the text left out. */
export function dropsNegation(text: string, clauses: string[]): boolean {
  if (negationsIn(text) > 0) return false;
  const terms = distinctiveTermsOf(text);
  const states = (words: string): boolean => shareIn(terms, distinctiveTermsOf(words)) >= SAME_STATEMENT;
  const denies = (clause: string): boolean => clause.search(NEGATION) >= 0 && states(clause.slice(clause.search(NEGATION)));
  const stating = clauses.filter(states);
  return stating.length > 0 && stating.every(denies);
}
