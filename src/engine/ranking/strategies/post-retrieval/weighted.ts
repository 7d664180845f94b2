import { keywordText } from "../../../index/item";
import { overlap } from "../../../language/likeness/overlap";
import { distinctiveTermsOf } from "../../../language/terms";
import { decay } from "../../item-facts";
import type { Strategy } from "../../stages";

const DEFAULTS = { similarity: 0.6, topic: 0.3, recency: 0.1, half_life_days: 30 };

/** Adds up the score so far, how far the item's subject is the query's, and how new it is. */
export const weighted: Strategy<"post-retrieval", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  run(candidates, { query, memory }, options) {
    const asked = distinctiveTermsOf(query.keywords?.join(" ") ?? query.text);
    return memory.reweighed(candidates, ({ slot, score }) => {
      const topic = overlap(asked, distinctiveTermsOf(keywordText(memory.item(slot))));
      const recency = decay(memory.summary(slot).time, query.now.getTime(), options.half_life_days);
      return options.similarity * score + options.topic * topic + options.recency * recency;
    });
  },
};
