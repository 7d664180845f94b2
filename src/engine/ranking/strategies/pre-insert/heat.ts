import { distinctiveTermsOf } from "../../../language/terms";
import { decay } from "../../item-facts";
import { SHARE } from "../../options";
import type { Strategy } from "../../stages";
import { eachItem } from "./each-item";

const DEFAULTS = {
  visit_weight: 0.2,
  size_weight: 0.5,
  recency_weight: 0.5,
  half_life_days: 30,
  neighbours: 5,
  closeness: 0.3,
  full_terms: 30,
};

/** An item starts hot if its subject has been visited before, and lately, and if it says much. Age then cools it, and recall warms it. */
export const heat: Strategy<"pre-insert", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  ranges: { closeness: SHARE, neighbours: [1, 50], full_terms: [1, 10_000] },
  run: (items, { memory, entry }, options) =>
    eachItem(items, (item, text) => {
      const visits = memory.similar(item, options.neighbours).filter(({ closeness }) => closeness >= options.closeness);
      const recency = Math.max(
        0,
        ...visits.map(({ slot }) => decay(memory.vitals(slot).touched, Date.parse(entry.timestamp), options.half_life_days)),
      );
      const size = Math.min(1, distinctiveTermsOf(text).size / options.full_terms);
      return { ...item, heat: options.visit_weight * visits.length + options.size_weight * size + options.recency_weight * recency };
    }),
};
