import { SHARE } from "../options";
import { INDEXES } from "../query";
import type { StructureType } from "./base";
import { fuseByRank } from "./fusion";
import { addGraph, graph } from "./graph";
import { byTextAndVectors, depthOf, rescored } from "./look-up";

const DEFAULTS = { ...graph.defaults, indexes: ["text", "vector"], graph_weight: 0.3 };

/** Any of the three indexes, fused. */
export const hybrid: StructureType<typeof DEFAULTS> = {
  defaults: DEFAULTS,
  shaping: [...graph.shaping, "indexes"],
  choices: { ...graph.choices, indexes: INDEXES },
  ranges: { ...graph.ranges, graph_weight: SHARE },
  create(holdings, options) {
    const walks = options.indexes.includes("graph") ? addGraph(holdings, options) : undefined;
    const plain = byTextAndVectors(holdings, options);
    if (!walks) return plain;
    return {
      ...plain,
      retrieve(query) {
        const [found, depth, indexes] = [plain.retrieve(query), depthOf(query, options), query.hints?.indexes ?? options.indexes];
        if (!indexes.includes("graph")) return found;
        const walked = rescored(found, walks.rank(found.terms, found.candidates), depth, plain.sorted);
        const weight = indexes.length === 1 && walked.candidates.length > 0 ? 1 : options.graph_weight;
        const [own, byGraph] = [found, walked].map((each) =>
          options.fusion === "rrf"
            ? fuseByRank([{ top: each.candidates.map(({ slot }) => slot) }], options.k)
            : (slot: number): number => each.scoreOf(slot),
        );
        const slots = [...found.candidates, ...walked.candidates].map(({ slot }) => slot);
        return rescored(
          found,
          new Map(slots.map((slot) => [slot, (1 - weight) * own(slot) + weight * byGraph(slot)])),
          slots.length,
          plain.sorted,
        );
      },
    };
  },
};
