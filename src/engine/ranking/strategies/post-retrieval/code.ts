import { closenessOf } from "../../../../platform/vectors";
import type { Strategy } from "../../stages";
import { tradePlaces } from "./trade-places";

/**
 * Code seldom uses the words that people ask for it by, and shares "list" or "return" with any question. So code entries are ordered
 * again among themselves, more by meaning. The more of the query one entry holds, the less they move: a remembered name must find its code.
 */
export const code: Strategy<"post-retrieval", { candidates: number; weight: number }> = {
  defaults: { candidates: 60, weight: 4 },
  ranges: { candidates: [0, 100] },
  run(candidates, { query: { embedding }, retrieved, memory }, options) {
    if (!embedding?.understood) return candidates;
    const weight = options.weight * (1 - retrieved.coverage ** 2);
    const contenders = candidates.slice(0, options.candidates).flatMap((candidate) => {
      const isCode = memory.summary(candidate.slot).role === "text" && memory.item(candidate.slot).entry.codeLanguage;
      // One that is still waiting for its vector has a cosine of 0, and stays.
      const cosine = isCode ? retrieved.cosineOf(candidate.slot) : 0;
      return cosine ? { candidate, worth: candidate.score + weight * closenessOf(cosine, embedding.relatedCosine) } : [];
    });
    return tradePlaces(candidates, contenders);
  },
};
