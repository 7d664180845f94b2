import type { Collection } from "../../index/collection";
import type { Configurable, Options, Structure, Tuning } from "../stages";
import { createHybrid, HYBRID_DEFAULTS } from "./hybrid";

export interface StructureType<Own extends Options = Options> extends Configurable<Own> {
  create(collection: Collection, options: Own & Tuning): Structure;
}

const hybrid: StructureType<typeof HYBRID_DEFAULTS> = {
  defaults: HYBRID_DEFAULTS,
  choices: { fusion: ["weighted", "rrf"] },
  create: createHybrid,
};

export const STRUCTURES: Record<string, StructureType> = { hybrid };
