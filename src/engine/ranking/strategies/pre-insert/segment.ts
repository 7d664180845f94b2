import { bodyOf } from "../../../index/item";
import { overlap } from "../../../language/likeness/overlap";
import { distinctiveTermsOf } from "../../../language/terms";
import { sentencesOf } from "../../../text/sentences";
import { SHARE } from "../../options";
import type { Strategy } from "../../stages";
import { inParts } from "./each-item";

/** Cuts between two sentences where the few before and the few after share the fewest words. */
export const segment: Strategy<"pre-insert", { window: number; threshold: number; min_terms: number }> = {
  defaults: { window: 2, threshold: 0.1, min_terms: 12 },
  ranges: { window: [1, 20], threshold: SHARE, min_terms: [1, 10_000] },
  run: (items, _, { window, threshold, min_terms }) =>
    items.flatMap((item) => {
      const sentences = sentencesOf(bodyOf(item));
      const terms = sentences.map((sentence) => [...distinctiveTermsOf(sentence)]);
      const cohesion = terms.map((_terms, at) =>
        at === 0 ? 1 : overlap(new Set(terms.slice(Math.max(0, at - window), at).flat()), new Set(terms.slice(at, at + window).flat())),
      );
      const parts = [""];
      let [held, left] = [0, terms.flat().length];
      sentences.forEach((sentence, at) => {
        const isValley = cohesion[at] <= Math.min(threshold, cohesion[at + 1] ?? 1);
        if (isValley && held >= min_terms && left >= min_terms) [held, parts[parts.length]] = [0, ""];
        parts[parts.length - 1] += sentence;
        [held, left] = [held + terms[at].length, left - terms[at].length];
      });
      return inParts(item, parts);
    }),
};
