import { escapeRegExp } from "../../../../platform/strings";
import { keywordText } from "../../../index/item";
import { queryLiterals } from "../../../text/query-terms";
import type { Strategy } from "../../stages";

const MOST_LITERALS = 20;

/** An identifier, path, version or quoted phrase found to the letter leads, by as much as it is of the whole query. */
export const exact: Strategy<"post-retrieval", { bonus: number }> = {
  defaults: { bonus: 2 },
  run(candidates, { query, retrieved, memory }, { bonus }) {
    const literals = queryLiterals(query.text)
      .slice(0, MOST_LITERALS)
      .map((literal) => ({ pattern: patternOf(literal), terms: retrieved.terms.filter(({ word }) => literal.includes(word)) }));
    if (literals.length === 0) return candidates;
    return memory.reweighed(candidates, ({ slot, score }) => {
      const text = keywordText(memory.item(slot)).replaceAll("\\", "/");
      const found = new Set(literals.flatMap(({ pattern, terms }) => (pattern.test(text) ? terms : [])));
      return score + bonus * [...found].reduce((sum, { share }) => sum + share, 0) ** 2;
    });
  },
};

/** `1.0.2` is not in `1.0.21`, but it is in `v1.0.2`. */
function patternOf(literal: string): RegExp {
  const escaped = escapeRegExp(literal.replaceAll("\\", "/")).replace(/\s+/g, "\\s+");
  const before = /^\d/.test(literal) ? String.raw`(?<!\d|\d\.)` : /^\w/.test(literal) ? String.raw`(?<!\w)` : "";
  return new RegExp(before + escaped + (/\w$/.test(literal) ? String.raw`(?!\w|\.\d)` : ""), "i");
}
