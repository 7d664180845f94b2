import { tokenize } from "../../../text/tokenizer";
import type { Strategy } from "../../stages";

const NAMES_A_TIME =
  /\b(yesterday|today|tonight|ago|(last|this|past) (\w+ )?(day|week|weekend|month|year|night|morning)s?|(mon|tues|wednes|thurs|fri|satur|sun)day|jan(uary)?|feb(ruary)?|march|april|may|june|july|aug(ust)?|sept?(ember)?|oct(ober)?|nov(ember)?|dec(ember)?|20\d\d-\d\d-\d\d)\b/i;
const ASKS_WHAT_HAPPENED = /^(happen|work|done|go|went|up|note|show|everyth|anyth|dure|last)$/;

/** Finds a day or period in the query, such as "last Tuesday" or "in March". The date parser loads only when there may be one. */
export const period: Strategy<"pre-retrieval"> = {
  defaults: {},
  async run(query) {
    if (query.text.length > 1000 || !NAMES_A_TIME.test(query.text)) return query;
    const { findPeriod } = await import("../../../text/periods");
    const found = findPeriod(query.text, query.now);
    if (!found) return query;
    const alone = tokenize(query.text.replace(found.text, " ")).every(({ term, kind }) => kind === "stop" || ASKS_WHAT_HAPPENED.test(term));
    return { ...query, period: { since: found.since, until: found.until, alone } };
  },
};
