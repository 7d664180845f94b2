import { Graph, GRAPH_DEFAULTS, type SavedGraph } from "../indexes/graph";
import { GraphWalks } from "../indexes/graph-walks";
import { EDGE_TYPES } from "../item-facts";
import type { ItemStore } from "../item-store";
import { SHARE } from "../options";
import { baseStructure, type StructureType } from "./base";
import { depthOf, LOOK_UP_CHOICES, LOOK_UP_DEFAULTS, lookUp, rescored } from "./look-up";

const DEFAULTS = { ...GRAPH_DEFAULTS, ...LOOK_UP_DEFAULTS };

/** Ranks by personalised PageRank. A query that reaches no node is answered by text and vectors. */
export const graph: StructureType<typeof DEFAULTS> = {
  defaults: DEFAULTS,
  shaping: ["link_policy", "links_per_node", "synonym_threshold"],
  choices: { ...LOOK_UP_CHOICES, link_policy: ["both", "forward"], edge_types: EDGE_TYPES },
  ranges: { damping: [0, 0.95], synonym_threshold: SHARE, passage_weight: SHARE, links_per_node: [1, 100] },
  create(holdings, options) {
    const walks = addGraph(holdings, options);
    const base = baseStructure(holdings);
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

export function addGraph(holdings: ItemStore, options: typeof GRAPH_DEFAULTS): GraphWalks {
  const index = holdings.attach("graph", (saved?: SavedGraph) => new Graph(holdings.collection.table, options, saved));
  return (holdings.walks = new GraphWalks(index));
}
