import { SHARE } from "../../options";
import type { Strategy } from "../../stages";

/** Lifts the candidates that a walk from the best of them keeps coming back to. */
export const ppr: Strategy<"post-retrieval", { seeds: number; weight: number }> = {
  defaults: { seeds: 10, weight: 0.4 },
  ranges: { weight: SHARE },
  needs: "a graph",
  run(candidates, { memory }, { seeds, weight }) {
    const ranks = memory.pageRank(candidates.slice(0, seeds));
    return memory.reweighed(candidates, ({ slot, score }) => (1 - weight) * score + weight * (ranks.get(slot) ?? 0));
  },
};
