import { closenessOf } from "../../../../platform/vectors";
import { SHARE } from "../../options";
import type { Strategy } from "../../stages";

/** Drops what scores under a share of the best and, if the query was embedded, what is not this close to it. */
export const threshold: Strategy<"post-retrieval", { share_of_best: number; closeness: number }> = {
  defaults: { share_of_best: 0.5, closeness: 0 },
  ranges: { share_of_best: SHARE, closeness: SHARE },
  run: (candidates, { query: { embedding }, retrieved }, { share_of_best, closeness }) =>
    candidates.filter(
      ({ slot, score }) =>
        score >= share_of_best * candidates[0].score &&
        (!embedding || closeness === 0 || closenessOf(retrieved.cosineOf(slot), embedding.relatedCosine) >= closeness),
    ),
};
