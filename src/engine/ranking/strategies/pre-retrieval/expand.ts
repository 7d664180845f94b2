import { RELATED_WORDS } from "../../../language/claims/lexicon";
import { shareIn } from "../../../language/likeness/overlap";
import { termsOf } from "../../../language/terms";
import { listOf, TEXT } from "../../../models/chat/schemas";
import { SHARE } from "../../options";
import { askFor, textsIn } from "../../prompts";
import type { Strategy } from "../../stages";

/** Adds words that a note may use for the query's own. */
export const expand: Strategy<"pre-retrieval", { max_words: number; weight: number }> = {
  defaults: { max_words: 8, weight: 0.4 },
  ranges: { weight: SHARE },
  async run(query, { ask }, { max_words, weight }) {
    const asked = termsOf(query.text);
    const isAsked = (word: string): boolean => shareIn(termsOf(word), asked) === 1;
    const task = "List other words that a note might use for the key words of this search: synonyms, abbreviations and full forms.";
    const listed = await askFor(ask, { task, input: { search: query.text }, field: "words", schema: listOf(TEXT, max_words) }, (given) =>
      textsIn(given, max_words, (word) => !isAsked(word)),
    );
    const words = listed ?? RELATED_WORDS.filter((group) => group.some(isAsked)).flatMap((group) => group.filter((word) => !isAsked(word)));
    return words.length > 0 ? { ...query, related: { words: words.slice(0, max_words), weight } } : query;
  },
};
