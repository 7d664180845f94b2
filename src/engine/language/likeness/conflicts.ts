import { isQuestion } from "../../text/sentences";
import { PROJECT } from "../cues";
import { markdownSentencesOf } from "../markdown-sentences";
import { isActionItem } from "../open-items";
import type { Claim, Closeness } from "../claims/claim";
import { conflictBetween, type ConflictReason } from "../claims/conflict-rules";
import { groupReadings, readDistinct } from "./group-claims";
import { RIVAL_FAMILY } from "../claims/lexicon";
import type { Reading } from "../claims/reading";
import { TermIndex } from "../claims/term-index";
import { wordsIn } from "../claims/words";

export interface Conflict {
  one: number;
  other: number;
  reason: ConflictReason;
}

/** A subject with more values than this is a series or a list, not a dispute. */
const MOST_RIVALS = 3;
const [FEWEST_WORDS, MOST_WORDS] = [3, 30];
/** It leans on what comes after it or before it. */
const LEANS = new RegExp(String.raw`[:：]$|^(?:it|this|that|these|those|they|he|she)\b(?! ${PROJECT})|^[它这那]`, "i");

/** Likely conflicts, with `one` before `other`. Two facts conflict once, however often each is rephrased. */
export function findConflicts(claims: Claim[], closeness?: Closeness): Conflict[] {
  const { readings, copies } = readDistinct(claims);
  const factOf = new Int32Array(readings.length);
  groupReadings(readings, closeness).forEach((group, fact) => group.forEach((at) => (factOf[at] = fact)));
  const found = new Map<string, Conflict>();
  const rivals = new Int32Array(readings.length);
  for (const [one, other] of new TermIndex(readings.map(meetingTerms)).pairs()) {
    const key = `${Math.min(factOf[one], factOf[other])} ${Math.max(factOf[one], factOf[other])}`;
    const reason = factOf[one] === factOf[other] || found.has(key) ? undefined : conflictBetween(readings[one], readings[other], closeness);
    if (!reason) continue;
    found.set(key, { one, other, reason });
    if (reason !== "negation") for (const at of [one, other]) rivals[factOf[at]]++;
  }
  return [...found.values()]
    .filter(({ one, other, reason }) => reason === "negation" || Math.max(rivals[factOf[one]], rivals[factOf[other]]) <= MOST_RIVALS)
    .map(({ one, other, reason }) => ({ one: copies[one][0], other: copies[other][0], reason }))
    .sort((a, b) => a.one - b.one || a.other - b.other);
}

/** The short plain sentences of a note that are worth comparing. */
export function assertionsIn(markdown: string, fewestWords = FEWEST_WORDS): string[] {
  const sentences = markdownSentencesOf(markdown).filter((sentence) => {
    const { text } = sentence;
    if (text.length > 300 || isActionItem(sentence) || isQuestion(text) || LEANS.test(text)) return false;
    const { length } = wordsIn(text);
    return length >= fewestWords && length <= MOST_WORDS;
  });
  return [...new Set(sentences.map(({ text }) => text))];
}

/** "We use npm" and "We moved to pnpm" share no word, so they meet under their family. */
function meetingTerms({ terms, rejected }: Reading): Set<string> {
  return new Set([...terms, ...rejected].flatMap((term) => (RIVAL_FAMILY.has(term) ? [term, `\0${RIVAL_FAMILY.get(term)}`] : term)));
}
