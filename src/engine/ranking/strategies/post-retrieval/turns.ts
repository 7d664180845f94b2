import type { Strategy } from "../../stages";

const DEFAULTS = { asking_penalty: 0.3, opening_bonus: 0.2, brevity_penalty: 0.2 };
/** A turn of this many terms has room to say something. */
const FULL_TERMS = 40;

/**
 * A turn that only asks resembles the query and answers nothing, and a very short one matches well while saying little.
 * The turn that opens a conversation tends to say what it is about.
 */
export const turns: Strategy<"post-retrieval", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  run(candidates, { memory }, options) {
    const spoken = candidates.flatMap(({ slot, score }) => {
      const { role, asking, terms, previous, next } = memory.summary(slot);
      if (role !== "turn") return [];
      const weighed = score * (1 - options.asking_penalty * asking) * (1 + (!previous && next ? options.opening_bonus : 0));
      return { slot, weighed, shortened: weighed * Math.min(1, (terms || 1) / FULL_TERMS) ** options.brevity_penalty };
    });
    // Brevity orders turns among themselves. It must not sink them all under notes that are just as short.
    const best = (key: "weighed" | "shortened"): number => spoken.reduce((most, turn) => Math.max(most, turn[key]), Number.MIN_VALUE);
    const scale = best("weighed") / best("shortened");
    const scores = new Map(spoken.map(({ slot, shortened }) => [slot, shortened * scale]));
    return memory.reweighed(candidates, ({ slot, score }) => scores.get(slot) ?? score);
  },
};
