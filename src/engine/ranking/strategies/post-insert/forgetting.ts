import { DAY_MS } from "../../../../platform/local-time";
import { TIERS, type Tier } from "../../../index/item";
import { heatOf, NEUTRAL_IMPORTANCE, type Vitals } from "../../item-facts";
import type { Strategy } from "../../stages";

const DEFAULTS = {
  curve: "ebbinghaus",
  threshold: 0.1,
  strength_days: 60,
  half_life_days: 60,
  max_age_days: 180,
  tiers: [...TIERS] as string[],
};

const RETENTION: Record<string, (vitals: Vitals, now: number, options: typeof DEFAULTS) => number> = {
  ebbinghaus: ({ touched, visits, importance }, now, { strength_days }) =>
    Math.exp(-(now - touched) / DAY_MS / (strength_days * (1 + visits) * (1 + importance - NEUTRAL_IMPORTANCE))),
  heat_based: (vitals, now, { half_life_days }) => heatOf(vitals, now, half_life_days),
  time_based: ({ touched }, now, { max_age_days }) => (now - touched > max_age_days * DAY_MS ? -1 : Infinity),
};

/** Drops the items whose retention has fallen under the threshold. Their entries stay in the Markdown, and in other profiles. */
export const forgetting: Strategy<"post-insert", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  choices: { curve: Object.keys(RETENTION), tiers: TIERS },
  needs: "tiers",
  leavesOut: () => "forgets entries as they age",
  run(slots, { memory, now, atPause }, options) {
    if (!atPause) return slots;
    for (const slot of options.tiers.flatMap((tier) => memory.tiers?.members(tier as Tier) ?? [])) {
      const vitals = memory.vitals(slot);
      if (!vitals.force && RETENTION[options.curve](vitals, now, options) < options.threshold) memory.remove(slot);
    }
    return slots.filter((slot) => memory.has(slot));
  },
};
