import { TIERS, type Tier } from "../../index/item";
import { Tiers } from "../indexes/tiers";
import { heatOf, type Candidate, type Vitals } from "../item-facts";
import { baseStructure, type StructureType } from "./base";
import { LOOK_UP_CHOICES, LOOK_UP_DEFAULTS, lookUp, rescored } from "./look-up";

const DEFAULTS = {
  short_capacity: 50,
  mid_capacity: 500,
  /** Which items of a full tier are its overflow: the oldest, or the coldest. */
  migration_policy: "age",
  half_life_days: 30,
  /** `cascade` asks a tier only if those before it had too few hits. */
  tier_mode: "all",
  short_weight: 1,
  mid_weight: 0.9,
  long_weight: 0.9,
  ...LOOK_UP_DEFAULTS,
};

/** Short, mid and long-term tiers. The last has no capacity. */
export const hierarchical: StructureType<typeof DEFAULTS> = {
  defaults: DEFAULTS,
  shaping: ["short_capacity", "mid_capacity", "migration_policy", "half_life_days"],
  choices: { ...LOOK_UP_CHOICES, migration_policy: ["age", "heat"], tier_mode: ["all", "cascade"] },
  create(holdings, options) {
    const staying = (vitals: Vitals, now: number): number =>
      options.migration_policy === "heat" ? heatOf(vitals, now, options.half_life_days) : vitals.touched;
    const inLeavingOrder = (slots: number[], now: number): number[] =>
      slots
        .map((slot) => ({ slot, vitals: base.vitals(slot) }))
        .sort((one, other) => one.vitals.priority - other.vitals.priority || staying(one.vitals, now) - staying(other.vitals, now))
        .map(({ slot }) => slot);
    const capacities = { short: options.short_capacity, mid: options.mid_capacity, long: Infinity };
    const tiers = holdings.attach("tiers", (saved?: [number, Tier][]) => new Tiers({ capacities, inLeavingOrder }, saved));
    const base = baseStructure(holdings);
    return {
      ...base,
      retrieve(query) {
        const weights = query.hints?.tierWeights ?? { short: options.short_weight, mid: options.mid_weight, long: options.long_weight };
        const wanted = TIERS.filter((tier) => weights[tier] > 0).sort((one, other) => weights[other] - weights[one]);
        for (let count = options.tier_mode === "cascade" ? 1 : wanted.length; ; count++) {
          const asked = wanted.slice(0, count);
          const acceptsSlot = (slot: number): boolean => asked.includes(tiers.of(slot) as Tier);
          const found = lookUp(holdings.collection, { ...query, filter: { ...query.filter, acceptsSlot } }, options, base.sorted);
          // Every item has some cosine, so only those near the query count as hits.
          const isHit = ({ slot }: Candidate): boolean => !query.embedding || found.cosineOf(slot) >= query.embedding.relatedCosine;
          if (count < wanted.length && found.candidates.filter(isHit).length < query.limit) continue;
          const scores = new Map(found.candidates.map(({ slot, score }) => [slot, score * weights[tiers.of(slot) as Tier]]));
          return rescored(found, scores, scores.size, base.sorted);
        }
      },
    };
  },
};
