import { indexedText } from "../../../index/item";
import { keywordsOf } from "../../../language/keywords";
import { SHARE } from "../../options";
import type { Strategy } from "../../stages";

const DEFAULTS = { queries: 2, words: 4, word_weight: 0.5, weight: 0.3 };

/** Searches again with what each of the best hits names, and merges the answers. */
export const multiQuery: Strategy<"post-retrieval", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  ranges: { queries: [1, 10], word_weight: SHARE, weight: SHARE },
  run(candidates, { query, memory }, options) {
    const leaders = candidates.slice(0, options.queries);
    const scores = new Map(candidates.map(({ slot, score }) => [slot, (1 - options.weight) * score]));
    for (const leader of leaders) {
      const item = memory.item(leader.slot);
      const words = [...new Set([...(item.entities ?? []), ...keywordsOf(indexedText(item), options.words)])].slice(0, options.words);
      for (const { slot, score } of memory.retrieve({ ...query, related: { words, weight: options.word_weight } }).candidates) {
        scores.set(slot, (scores.get(slot) ?? 0) + (options.weight * score) / leaders.length);
      }
    }
    const given = new Map(candidates.map((candidate) => [candidate.slot, candidate]));
    return memory.sorted(Array.from(scores, ([slot, score]) => ({ ...given.get(slot), slot, score })));
  },
};
