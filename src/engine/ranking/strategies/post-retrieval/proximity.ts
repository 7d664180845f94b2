import { coverageFromEach, matchesIn } from "../../snippet";
import type { Strategy } from "../../stages";

/** In a shorter entry words are close together whatever they say, so it gains less. */
const ROOMY_TERMS = 40;

/**
 * BM25 scores a query's words alike whether they make one phrase or are scattered over a page. This lifts each of the best hits by
 * the share of the query that one short stretch of it holds. A vector tells that already, so it steps in only without one.
 */
export const proximity: Strategy<"post-retrieval", { candidates: number; characters: number; bonus: number }> = {
  defaults: { candidates: 20, characters: 65, bonus: 0.4 },
  ranges: { candidates: [0, 100] },
  run(candidates, { query, retrieved, memory }, options) {
    if (query.embedding || retrieved.terms.length < 2) return candidates;
    const lifted = memory.reweighed(candidates.slice(0, options.candidates), ({ slot, score }) => {
      const shares = coverageFromEach(matchesIn(memory.item(slot).entry.text, retrieved.terms), options.characters);
      const room = Math.min(1, memory.summary(slot).terms / ROOMY_TERMS);
      return score * (1 + options.bonus * room * Math.max(0, ...shares));
    });
    return [...lifted, ...candidates.slice(options.candidates)];
  },
};
