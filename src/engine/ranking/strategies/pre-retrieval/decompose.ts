import { isDrawnFrom } from "../../../language/likeness/retelling";
import { distinctiveTermsOf, LONGEST_TEXT } from "../../../language/terms";
import { listOf, TEXT } from "../../../models/chat/schemas";
import { askFor, textsIn } from "../../prompts";
import type { Strategy } from "../../stages";
import { reworded } from "./reworded";

const JOINT = /[?？;；]\s*|,? (?:and also|and|as well as|versus|vs\.?|compared (?:to|with)) |以及|还有|并且/i;

/** Asks each part of a compound question on its own, so that one part's hits do not crowd out the other's. */
export const decompose: Strategy<"pre-retrieval", { max_sub_queries: number }> = {
  defaults: { max_sub_queries: 5 },
  ranges: { max_sub_queries: [2, 10] },
  async run(query, context, { max_sub_queries: most }) {
    const task = "Split this search into the simple questions that it is made of. Each must stand on its own.";
    const listed = await askFor(
      context.ask,
      { task, input: { search: query.text }, field: "questions", schema: listOf(TEXT, most) },
      (given) => textsIn(given, most, (part) => isDrawnFrom(part, query.text)),
    );
    const parts =
      listed ??
      query.text
        .slice(0, LONGEST_TEXT)
        .split(JOINT)
        .filter((part) => distinctiveTermsOf(part).size > 0);
    if (parts.length < 2) return query;
    const alone = { ...query, subQueries: undefined, related: undefined };
    return { ...query, subQueries: await Promise.all(parts.slice(0, most).map((part) => reworded(alone, part.trim(), context))) };
  },
};
