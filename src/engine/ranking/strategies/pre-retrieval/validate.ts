import { isPleasantry } from "../../../language/courtesy";
import { distinctiveTermsOf } from "../../../language/terms";
import type { Strategy } from "../../stages";

const SUM = /^(?:what(?: is|'s)|calculate)?[\d\s.()]+(?:(?:[+*×÷^]| [-/] )[\d\s.()]+)+[=?\s]*$/i;

/** Decides whether memory is needed at all. */
export const validate: Strategy<"pre-retrieval", { min_terms: number }> = {
  defaults: { min_terms: 1 },
  run(query, _, { min_terms }) {
    const text = query.text.trim();
    if (text.length < 100 && isPleasantry(text)) return { ...query, skipped: "it is only a pleasantry" };
    if (text.length < 100 && SUM.test(text)) return { ...query, skipped: "it is only a sum" };
    return distinctiveTermsOf(text).size < min_terms && !query.period ? { ...query, skipped: "it names nothing to look for" } : query;
  },
};
