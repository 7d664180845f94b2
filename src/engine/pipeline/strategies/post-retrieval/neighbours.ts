import type { Strategy } from "../../stages";

/**
 * In a running log a short entry leans on those around it: "Yes, that fixed it" follows the question that names the subject.
 * Long entries and ordinary notes stand alone.
 */
export const neighbours: Strategy<"post-retrieval", { previous: number; next: number; second: number; short_terms: number }> = {
  defaults: { previous: 0.4, next: 0.3, second: 0.1, short_terms: 40 },
  run(candidates, { retrieved, memory }, options) {
    const around = (slot: number): number[] => {
      const { previous, next, isRaw } = memory.summary(slot);
      return isRaw ? [previous, next, previous && memory.summary(previous).previous, next && memory.summary(next).next] : [];
    };
    const weights = [options.previous, options.next, options.second, options.second];
    const slots = new Set(candidates.flatMap(({ slot }) => [slot, ...around(slot).filter((each) => retrieved.scoreOf(each) > 0)]));
    const given = new Map(candidates.map(({ slot, score }) => [slot, score]));
    return memory.sorted(
      Array.from(slots, (slot) => {
        const support = around(slot).reduce((sum, each, at) => sum + weights[at] * retrieved.scoreOf(each) ** 2, 0);
        const shortness = Math.min(1, (options.short_terms / memory.summary(slot).terms) ** 2);
        return { slot, score: (given.get(slot) ?? retrieved.scoreOf(slot)) + shortness * support };
      }),
    );
  },
};
