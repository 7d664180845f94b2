import type { Holdings } from "../holdings";
import { Graph, GRAPH_DEFAULTS, type SavedGraph } from "../indexes/graph";
import { GraphWalks } from "../indexes/graph-walks";
import { EDGE_TYPES } from "../item-facts";
import { SHARE } from "../options";
import { INDEXES } from "../query";
import { baseOf, type StructureType } from "./base";
import { fuseByRank } from "./fusion";
import { hybrid } from "./hybrid";
import { depthOf, LOOK_UP_CHOICES, LOOK_UP_DEFAULTS, lookUp, rescored } from "./look-up";

const DEFAULTS = { ...GRAPH_DEFAULTS, ...LOOK_UP_DEFAULTS };
const SHAPING = ["link_policy", "links_per_node", "synonym_threshold"];
const LIMITS = {
  choices: { ...LOOK_UP_CHOICES, link_policy: ["both", "forward"], edge_types: EDGE_TYPES },
  ranges: { damping: [0, 0.95], synonym_threshold: SHARE, passage_weight: SHARE, links_per_node: [1, 100] },
} as const;

/** Ranks by personalised PageRank. A query that reaches no node is answered by text and vectors. */
export const graph: StructureType<typeof DEFAULTS> = {
  defaults: DEFAULTS,
  shaping: SHAPING,
  ...LIMITS,
  create(holdings, options) {
    const walks = addGraph(holdings, options);
    const base = baseOf(holdings);
    return {
      ...base,
      retrieve(query) {
        const found = lookUp(holdings.collection, query, options, base.sorted);
        if (query.hints?.indexes?.includes("graph") === false) return found;
        const walked = rescored(found, walks.rank(found.terms, found.candidates), depthOf(query, options), base.sorted);
        return walked.candidates.length > 0 ? walked : found;
      },
    };
  },
};

const HYBRID_DEFAULTS = { ...DEFAULTS, indexes: ["text", "vector"], graph_weight: 0.3 };

/** Any of the three indexes, fused. */
export const hybridWithGraph: StructureType<typeof HYBRID_DEFAULTS> = {
  defaults: HYBRID_DEFAULTS,
  shaping: [...SHAPING, "indexes"],
  choices: { ...LIMITS.choices, indexes: INDEXES },
  ranges: { ...LIMITS.ranges, graph_weight: SHARE },
  create(holdings, options) {
    const walks = options.indexes.includes("graph") ? addGraph(holdings, options) : undefined;
    const plain = hybrid.create(holdings, options);
    if (!walks) return plain;
    const base = baseOf(holdings);
    return {
      ...plain,
      retrieve(query) {
        const [found, depth, indexes] = [plain.retrieve(query), depthOf(query, options), query.hints?.indexes ?? options.indexes];
        if (!indexes.includes("graph")) return found;
        const walked = rescored(found, walks.rank(found.terms, found.candidates), depth, base.sorted);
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
          base.sorted,
        );
      },
    };
  },
};

function addGraph(holdings: Holdings, options: typeof GRAPH_DEFAULTS): GraphWalks {
  const index = holdings.attach("graph", (saved?: SavedGraph) => new Graph(holdings.collection.table, options, saved));
  return (holdings.walks = new GraphWalks(index));
}
