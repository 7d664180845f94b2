import type { Retrieved } from "../../query";
import type { Searchable, Strategy } from "../../stages";

const DEFAULTS = {
  /** The share of the turn before's score, when that asks something. */
  question: 0.45,
  next: 0.3,
  second: 0.1,
  /** How much a word of the turn before counts as this one's. Others around it count for less. */
  words: 0.25,
  short_terms: 40,
};
const WORD_WEIGHTS = [1, 0.5, 0.5, 0.25];

/**
 * In a conversation a short turn leans on those around it: "Yes, that fixed it" follows the question that names the subject.
 * Long turns, commands and ordinary notes stand alone.
 */
export const neighbours: Strategy<"post-retrieval", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  run(candidates, { retrieved, memory }, options) {
    const isTurn = turnTest(memory, retrieved);
    const around = (slot: number): number[] => {
      const { previous, next, role } = memory.summary(slot);
      return role === "turn"
        ? [previous, next, memory.summary(previous).previous, memory.summary(next).next].map((each) => (isTurn(each) ? each : 0))
        : [];
    };
    const asks = (slot: number): boolean => memory.summary(slot).asking > 0;
    const shortness = (slot: number): number => Math.min(1, options.short_terms / memory.summary(slot).terms);
    // An answer need share no word with the query, if its question does.
    const joining = (slot: number): number[] =>
      around(slot).filter((each, at) => each && (retrieved.scoreOf(each) > 0 || (at === 1 && asks(slot))));
    const given = new Map(candidates.map((candidate) => [candidate.slot, candidate]));
    return memory.sorted(
      Array.from(new Set(candidates.flatMap(({ slot }) => [slot, ...joining(slot)])), (slot) => {
        const [own, others] = [given.get(slot) ?? { slot, score: retrieved.scoreOf(slot) }, around(slot)];
        if (others.length === 0) return own;
        const weights = [asks(others[0]) ? options.question : 0, options.next, options.second, options.second];
        const support = others.reduce((sum, each, at) => sum + weights[at] * shortness(each) * retrieved.scoreOf(each) ** 1.5, 0);
        const leaning = shortness(slot) ** 2;
        const borrowed = retrieved.gainFrom(
          slot,
          others.map((each, at) => [each, leaning * options.words * WORD_WEIGHTS[at]]),
        );
        return { ...own, score: own.score + borrowed + leaning * support };
      }),
    );
  },
};

/** Whether a slot beside a candidate, which is 0 for none, holds a turn that this search may use. */
export function turnTest(memory: Searchable, retrieved: Retrieved): (slot: number) => boolean {
  return (slot) => slot > 0 && memory.summary(slot).role === "turn" && retrieved.isAllowed(slot);
}
