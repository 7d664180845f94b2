import { LSH_DEFAULTS } from "../indexes/lsh";
import { baseStructure, type StructureType } from "./base";
import { LOOK_UP_DEFAULTS, lookUp, rescored } from "./look-up";

const DEFAULTS = { index: "flat", depth: 100, ...LSH_DEFAULTS };

/** Nearest neighbours: by an exact scan, or by how many hyperplanes agree among the items of nearby buckets. */
export const vector: StructureType<typeof DEFAULTS> = {
  defaults: DEFAULTS,
  shaping: ["tables", "bits"],
  choices: { index: ["flat", "lsh"] },
  ranges: { tables: [1, 32], bits: [1, 24], bucket_size: [1, 1000] },
  usesNeighbours: true,
  create(holdings, given) {
    const options = { ...LOOK_UP_DEFAULTS, ...given, indexes: ["vector"] };
    const base = baseStructure(holdings);
    return {
      ...base,
      retrieve(query) {
        const lsh = options.index === "lsh" ? holdings.indexes.neighbours : undefined;
        if (!lsh || !query.embedding) return lookUp(holdings.collection, query, options, base.sorted);
        const words = lookUp(holdings.collection, { ...query, hints: { indexes: ["text"] } }, options, base.sorted);
        const near = rescored(words, lsh.near(query.embedding.vector, { wide: true }), Math.max(options.depth, query.limit), base.sorted);
        // What a narrow filter lets through may all lie in other buckets.
        return near.candidates.length >= query.limit ? near : lookUp(holdings.collection, query, options, base.sorted);
      },
    };
  },
};
