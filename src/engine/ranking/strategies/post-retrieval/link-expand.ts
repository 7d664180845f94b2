import { EDGE_TYPES, type EdgeType } from "../../item-facts";
import { SHARE } from "../../options";
import type { Strategy } from "../../stages";

const DEFAULTS = { seeds: 5, depth: 1, decay: 0.6, edge_types: ["related", "link", "mention"] };

/** Follows links from the best candidates. An item gains from its strongest tie to one, and need not match the query itself. */
export const linkExpand: Strategy<"post-retrieval", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  choices: { edge_types: EDGE_TYPES },
  ranges: { seeds: [1, 100], depth: [1, 4], decay: SHARE },
  needs: "a graph",
  run(candidates, { retrieved, memory }, options) {
    const scores = new Map(candidates.map(({ slot, score }) => [slot, score]));
    const lifted = new Set<number>();
    for (let [step, from] = [0, candidates]; step < options.depth; step++) {
      const gains = new Map<number, number>();
      for (const { slot, score } of from.slice(0, options.seeds)) {
        for (const tie of memory.linked(slot, options.edge_types as EdgeType[])) {
          const own = scores.get(tie.slot) ?? 0;
          if (own >= score || lifted.has(tie.slot) || !retrieved.isAllowed(tie.slot)) continue;
          // Part of the way up to the item that led here, and so never past it.
          gains.set(tie.slot, Math.max(gains.get(tie.slot) ?? own, own + options.decay * tie.score * (score - own)));
        }
      }
      for (const [slot, score] of gains) {
        scores.set(slot, score);
        lifted.add(slot);
      }
      from = memory.sorted(Array.from(gains, ([slot, score]) => ({ slot, score })));
    }
    const given = new Map(candidates.map((candidate) => [candidate.slot, candidate]));
    return memory.sorted(
      Array.from(scores, ([slot, score]) => ({ ...given.get(slot), slot, score, ...(lifted.has(slot) && { linked: true as const }) })),
    );
  },
};
