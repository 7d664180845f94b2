import { decay } from "../../item-facts";
import { SHARE } from "../../options";
import type { Strategy } from "../../stages";

/** Lowers an item by the time since it was written or last recalled. `weight` is how much of its score can fade. */
export const timeWeighted: Strategy<"post-retrieval", { half_life_days: number; weight: number }> = {
  defaults: { half_life_days: 30, weight: 0.2 },
  ranges: { weight: SHARE },
  run: (candidates, { query, memory }, { half_life_days, weight }) =>
    memory.reweighed(
      candidates,
      ({ slot, score }) => score * (1 - weight + weight * decay(memory.vitals(slot).touched, query.now.getTime(), half_life_days)),
    ),
};
