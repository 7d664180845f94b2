import { SHARE } from "../../options";
import type { Strategy } from "../../stages";

/** Reorders by the exact cosine, whatever found the candidates. */
export const semantic: Strategy<"post-retrieval", { weight: number }> = {
  defaults: { weight: 1 },
  ranges: { weight: SHARE },
  needs: "an embedded query",
  run(candidates, { query, retrieved, memory }, { weight }) {
    if (!query.embedding) return candidates;
    const cosines = candidates.map(({ slot }) => retrieved.cosineOf(slot));
    const best = cosines.reduce((most, cosine) => Math.max(most, cosine), 0);
    // Measured down from the best, in the model's own band, so that scores spread alike with any model.
    const band = 1 - query.embedding.relatedCosine;
    const scaled = (cosine: number): number => Math.exp((2 * (cosine - best)) / band);
    return memory.reweighed(candidates, ({ score }, at) => (1 - weight) * score + weight * scaled(cosines[at]));
  },
};
