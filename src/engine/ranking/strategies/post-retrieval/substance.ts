import { tokenize } from "../../../text/tokenizer";
import type { Strategy } from "../../stages";

/** Headings, date and file name rarely add more terms than this. */
const MOST_TERMS_OF_A_STUB = 40;
const ASKS_FOR_A_DATE = /\b(when|date)\b/i;

/** "Status: Accepted" matches through its headings alone, and wins for being short. The note's real sections should lead it. */
export const substance: Strategy<"post-retrieval", { characters: number; factor: number }> = {
  defaults: { characters: 30, factor: 0.6 },
  run(candidates, { query, retrieved, memory }, { characters, factor }) {
    const asked = new Set(retrieved.terms.flatMap(({ spellings }) => spellings));
    const isStub = (slot: number): boolean => {
      const { role, terms, substance, previous, next } = memory.summary(slot);
      if (role !== "text" || terms > MOST_TERMS_OF_A_STUB || !(previous || next)) return false;
      if (substance === 0) return !ASKS_FOR_A_DATE.test(query.text);
      if (substance >= characters) return false;
      const { text, title } = memory.item(slot).entry;
      const echoes = (words: string): boolean => tokenize(words).some(({ term }) => asked.has(term));
      return !echoes(text) && echoes(title);
    };
    return memory.reweighed(candidates, ({ slot, score }) => (isStub(slot) ? score * factor : score));
  },
};
